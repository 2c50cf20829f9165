// Browser tests of how the play page keeps its seat, and of what it says when it cannot have one.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Client } from "../crates/server/web/client/index.js";
import { defer, launchBrowser, launchFirefox, openPage, scratchFolder, waitForText } from "./harness.js";
import { delayingProxy, host, positionOf, start, takeSeat } from "./seats.js";

const browser = await launchBrowser();
after(() => browser.close());

test("in Firefox, the seat outlasts a reload and a dropped connection", async (t) => {
  const [firefox, proxy] = [await launchFirefox(), await delayingProxy(t, await host(t, "dungeon"), 0)];
  defer(t, () => firefox.close());
  const page = await firefox.newPage();
  const waitFor = (id, pattern) =>
    page.waitForFunction(
      (id, pattern) => new RegExp(pattern).test(document.getElementById(id).textContent),
      {},
      id,
      pattern.source,
    );
  await page.goto(proxy.url);
  await page.locator("#seats button::-p-text(mage)").click();
  await page.locator("#ready").click();
  await waitFor("countdown", /\d/);
  await waitFor("countdown", /^$/);
  await page.reload();
  await waitFor("players", /^guest as mage$/);
  assert(await page.$eval("#ready-screen", (card) => card.hidden));
  proxy.cut();
  await waitFor("error", /Reconnecting/);
  await waitFor("error", /^$/);
  await waitFor("players", /^guest as mage$/);
});

test("a silent stall is told, and so is the held seat that blocks a restart", async (t) => {
  const url = await host(t, "dungeon");
  const [proxy, otherProxy] = [await delayingProxy(t, url, 0), await delayingProxy(t, url, 0)];
  const page = await takeSeat(t, browser, `${proxy.url}?room=stall`, "mage");
  const other = await takeSeat(t, browser, `${otherProxy.url}?room=stall`, "tank", "other");
  await start(page, other);
  await other.goto("about:blank");
  await waitForText(page, "#players", "other as tank, away");
  await page.click("#restart");
  await waitForText(page, "#waiting", "other has dropped");
  proxy.frozen = true;
  await waitForText(page, "#error", /server/i);
});

test("a short drop does not hand the tank to the AI, which would pull", async (t) => {
  const proxy = await delayingProxy(t, await host(t, "dungeon"), 200);
  const page = await takeSeat(t, browser, proxy.url, "tank");
  await start(page);
  await page.waitForTimeout(1000);
  const before = await positionOf(page);
  proxy.cut();
  await waitForText(page, "#error", /reconnecting/i);
  await page.waitForSelector("#error:empty", { state: "attached" });
  await page.waitForTimeout(2000);
  assert.deepEqual([await positionOf(page), await page.innerText("#log")], [before, ""]);
});

test("a bad token says what is wrong, and a token for one room leads there alone", async (t) => {
  const [file, key] = [join(scratchFolder(t), "key"), "0123456789abcdef".repeat(2)];
  writeFileSync(file, key);
  const url = await host(t, "warchief", "--jwt-key-file", file, "--jwt-room-claim", "room");
  const sign = (claims, secret = key) => {
    const parts = [{ alg: "HS256" }, { sub: "one", room: "mine", exp: 4e9, ...claims }];
    const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    return `${text}.${createHmac("sha256", secret).update(text).digest("base64url")}`;
  };
  for (const [token, words] of [
    [sign({ exp: 1000 }), /expired/],
    [sign({}, "another key"), /sign/],
  ]) {
    // The browser logs the refusal as an error, which `openPage` would not allow.
    const page = await browser.newPage();
    await page.goto(`${url}#token=${token}`);
    await waitForText(page, "#lobby-error", words);
    await page.close();
  }
  const token = sign({ sub: "two", room: "theirs" });
  const stranger = await new Client(`${url.replace("http", "ws")}ws`, { room: "theirs", token }).connect();
  defer(t, () => stranger.leave());
  const page = await openPage(t, browser, `${url}#token=${sign({})}`);
  await page.waitForSelector("#room:disabled");
  assert(await page.isHidden("#open-rooms"));
  await page.locator("#seats button", { hasText: "mage" }).click();
  await waitForText(page, "#about", "Room mine");
});

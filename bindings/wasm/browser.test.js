// Tests the packed npm package in Chromium: as plain modules, and through Vite. HASHES names the file of native hashes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer, preview } from "vite";
import { defer, launchBrowser, openPage, waitForText } from "../../browser-tests/harness.js";

const [packages, root] = ["../target/packages", "../target/page"].map((path) => join(import.meta.dirname, path));
const installed = join(root, "node_modules/holdthreat");
rmSync(root, { recursive: true, force: true });
cpSync(join(import.meta.dirname, "page"), root, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
mkdirSync(installed, { recursive: true });
const tarball = readdirSync(packages).find((name) => /^holdthreat-[\d.]+\.tgz$/.test(name));
execFileSync("tar", ["-xzf", join(packages, tarball), "-C", installed, "--strip-components=1"]);

const browser = await launchBrowser();
after(() => browser.close());
const settings = { root, logLevel: "error" };

async function playToTheEnd(page) {
  await waitForText(page, "#why", "Target");
  await page.selectOption("#speed", "20");
  await waitForText(page, "#status", "win");
}

test("the page plays under Vite's server", async (t) => {
  const server = await (await createServer({ ...settings, server: { port: 0 } })).listen();
  defer(t, () => server.close());
  await playToTheEnd(await openPage(t, browser, server.resolvedUrls.local[0]));
});

test("the built page plays from a disk, with no server", async (t) => {
  await build(settings);
  await playToTheEnd(await openPage(t, browser, pathToFileURL(join(root, "dist/index.html")).href));
});

test("with no bundler, every bundled encounter ends as it does natively", async (t) => {
  const server = await preview({ ...settings, build: { outDir: installed }, preview: { port: 0 } });
  defer(t, () => server.close());
  const page = await openPage(t, browser, "about:blank");
  await page.route("**/blank", (route) =>
    route.fulfill({ contentType: "text/html", body: "<link rel=icon href=data:,>" }),
  );
  await page.goto(`${server.resolvedUrls.local[0]}blank`);
  const hashes = await page.evaluate(async () => {
    const { default: init, Content, World } = await import("/holdthreat.js");
    await init();
    return Content.bundledNames().flatMap((name) => {
      const content = Content.bundled(name);
      return [1, 2, 3].map((seed) => {
        const world = new World(content, { seed });
        while (!world.outcome) world.step();
        return `${name} ${seed} ${world.stateHash()}\n`;
      });
    });
  });
  assert.equal(hashes.join(""), readFileSync(process.env.HASHES, "utf8"));
});

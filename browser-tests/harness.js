// Helpers for the browser tests, which run a release build of holdthreat and real browsers. Set HOLDTHREAT, CHROMIUM
// or FIREFOX to the path of each, if it is not in the usual place.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";

export const PROGRAM = process.env.HOLDTHREAT ?? join(import.meta.dirname, "../target/release/holdthreat");

/** The path of a browser: what the variable says, or the first of its names on the PATH. */
function findBrowser(variable, names) {
  const found = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? found.find(existsSync);
  assert(path, `${names[0]} is not on the PATH; set ${variable}`);
  return path;
}

export function launchBrowser() {
  return chromium.launch({
    executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
}

/** Starts an ordinary Firefox. Puppeteer drives it, as Playwright needs a build of its own. */
export function launchFirefox() {
  return puppeteer.launch({ browser: "firefox", executablePath: findBrowser("FIREFOX", ["firefox", "firefox-esr"]) });
}

const cleanups = new WeakMap();

/**
 * Runs `cleanup` when the test ends, even if another one throws. Unlike `test.after`, it runs the latest first, so a
 * page is closed before its server is killed, and cannot log that as an error.
 */
export function defer(test, cleanup) {
  if (!cleanups.has(test)) test.after(() => cleanups.get(test)());
  const earlier = cleanups.get(test);
  cleanups.set(test, () =>
    Promise.resolve()
      .then(() => cleanup())
      .finally(earlier),
  );
}

/** Runs a holdthreat command to its end, and returns what it printed. */
export function holdthreat(...args) {
  return execFileSync(PROGRAM, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
}

/** Starts a holdthreat command that serves pages, and returns its URL. The process is killed when the test ends. */
export function serve(test, ...args) {
  const child = spawn(PROGRAM, args, { stdio: ["ignore", "pipe", "ignore"] });
  defer(test, () => child.kill("SIGKILL"));
  return new Promise((resolve, reject) => {
    child.stdout.on("data", (text) => resolve(/http:\S+/.exec(text)?.[0]));
    child.on("exit", (code) => reject(new Error(`holdthreat ${args.join(" ")} ended with ${code}`)));
  });
}

/** Opens a page. The test fails if the page logs an error or a warning, throws, or opens a script dialog. */
export async function openPage(test, browser, url, viewport = { width: 1280, height: 720 }) {
  const [page, errors] = [await browser.newPage({ viewport }), []];
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("dialog", (dialog) => errors.push(`a script opened a dialog: ${dialog.message()}`));
  defer(test, async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "holdthreat-"));
  defer(test, () => rmSync(folder, { recursive: true }));
  return folder;
}

/** Waits until an element's text matches, and returns that text. */
export async function waitForText(page, selector, hasText) {
  try {
    return await page.locator(selector).filter({ hasText, visible: true }).first().innerText();
  } catch (cause) {
    const texts = await page.locator(selector).allInnerTexts();
    throw new Error(`${selector} has ${JSON.stringify(texts)}, and not ${hasText}`, { cause });
  }
}

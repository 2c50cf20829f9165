// Browser tests of the lab's HTML report.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { holdthreat, launchBrowser, openPage, scratchFolder, waitForText } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

test("a report opens with the answer, and a button copies each command", async (t) => {
  const file = join(scratchFolder(t), "report.html");
  holdthreat("batch", "warchief", "--set", "units.warchief.health*=5", "--fights", "20", "--html", file);
  const page = await openPage(t, browser, pathToFileURL(file).href);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  assert.match(await page.innerText(".headline"), /^The party wins 0.0% of fights.*commonest loss/);
  await page.locator("button.copy").first().click();
  await waitForText(page, "button.copy", "Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^holdthreat watch warchief --set 'units.warchief.health\*=5' --seed \d+ --at /);
});

// A browser test of the play page behind a real nginx, under a sub-path and on a port that is not the default.

import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { defer, freePort, launchBrowser, openPage, scratchFolder, serve } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

test("the page plays behind nginx, which forwards its host name without the port", async (t) => {
  const [port, folder] = [await freePort(), scratchFolder(t)];
  // A browser takes any name under `localhost` for this machine, and the server takes it for a stranger's.
  const origin = `http://game.localhost:${port}`;
  const server = await serve(t, "serve", "warchief", "--port", "0", "--allow-origin", origin);
  const drafts = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; proxy_buffering off; ${drafts.join(" ")}
      server {
        listen 127.0.0.1:${port};
        location /raid/ {
          proxy_pass ${server};
          proxy_http_version 1.1;
          proxy_set_header Host $host;
          proxy_set_header Upgrade $http_upgrade;
          proxy_set_header Connection $http_connection;
        }
      }
    }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { env, stdio: "inherit" });
  defer(t, () => nginx.kill("SIGKILL"));
  const isUp = () => fetch(`http://127.0.0.1:${port}/raid/healthz`).catch(() => false);
  while (nginx.exitCode === null && !(await isUp())) await setTimeout(50);

  const page = await openPage(t, browser, `${origin}/raid/`);
  await page.fill("#name", "guest");
  await page.locator("#seats button", { hasText: "mage" }).click();
  await page.click("#ready");
  await page.waitForSelector("#ready-screen", { state: "hidden" });
});

// `clusterdocs serve`, as an author uses it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { useSite } from "./support/harness.js";
import { binary } from "./support/site.js";

const site = useSite();

/** Runs `clusterdocs serve` on a site of one page, until the test ends. */
async function serveOnePage(context, text) {
  const folder = mkdtempSync(join(tmpdir(), "clusterdocs-"));
  mkdirSync(join(folder, "docs"));
  writeFileSync(join(folder, "mkdocs.yml"), "site_name: T");
  writeFileSync(join(folder, "docs/index.md"), text);

  const server = spawn(binary, ["serve", folder, "--port", "0"]);
  context.after(() => {
    server.kill();
    rmSync(folder, { recursive: true });
  });
  const [greeting] = await once(server.stdout, "data");
  const [address] = String(greeting).match(/http\S+/);
  return { folder, url: new URL(address) };
}

/** Sends the path as it is, where a browser would resolve its dots. */
async function statusOf(url, path) {
  const request = get({ host: url.hostname, port: url.port, path });
  const [response] = await once(request, "response");
  response.resume();
  return response.statusCode;
}

test("serve reloads an open page, and serves nothing but the site", async (context) => {
  const { folder, url } = await serveOnePage(context, "before");
  const page = await site.newTab();
  // The harness would block this second server.
  await page.context().unrouteAll();
  const listening = page.waitForResponse(/__reload/);
  await page.goto(url.href);
  await listening;

  writeFileSync(join(folder, "docs/index.md"), "afterwards");
  await page.getByText("afterwards").waitFor();

  const outside = [
    "/../mkdocs.yml",
    "/%2e%2e/mkdocs.yml",
    `/${folder}/mkdocs.yml`,
  ];
  for (const path of outside) {
    assert.equal(await statusOf(url, path), 404);
  }
  await page.close();
});

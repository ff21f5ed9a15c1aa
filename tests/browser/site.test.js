import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { binary, clipboardText, openSite, searchFor, sum } from "./harness.js";

const site = await openSite();
after(() => site.close());
afterEach(() => assert.deepEqual(site.faults.splice(0), []));

// Budgets, in gzipped bytes.
const PAGE_BUDGET = 30_000;
const FIRST_SEARCH_BUDGET = 80_000;
const TOOL_BUDGET = 420_000;

function servedWasmBytes() {
  const sizes = [...site.served]
    .filter(([name]) => /-[0-9a-f]{8}\.wasm$/.test(name))
    .map(([, size]) => size);
  return sum(sizes);
}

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

test("pages, the first search and the checker stay within their gzipped sizes", async () => {
  site.weigh();
  const page = await site.visit("rcc/sharing/");
  assert.ok(![...site.served.keys()].some((name) => name.endsWith(".wasm")));
  assert.ok(site.weigh() <= PAGE_BUDGET);

  await page.keyboard.press("/");
  await searchFor(page, "job");
  assert.ok(site.weigh() <= FIRST_SEARCH_BUDGET);

  for (const tool of ["check/", "fair-share/", "explain/"]) {
    await site.visit(tool);
    assert.ok(servedWasmBytes() > 0, `${tool} loads no WebAssembly`);
    assert.ok(site.weigh() <= TOOL_BUDGET);
  }
});

test("search finds options, survives a typo, and works by keyboard", async () => {
  const searches = [
    { query: "--exclusive", found: "HKUST" },
    { query: "snakmeake", found: "Snakemake" },
    { query: "--rerun-incomplete", found: "Snakemake" },
  ];
  const page = await site.visit("about/");
  await page.keyboard.press("/");
  for (const { query, found } of searches) {
    await page.getByRole("searchbox").fill(query);
    const best = page.locator(".search li:first-child", { hasText: found });
    await best.locator("mark").first().waitFor();
  }

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(/#.*snakemake/);
});

test("code is copied, and the menu opens on a phone", async () => {
  const phone = { viewport: { width: 360, height: 700 } };
  const page = await site.visit("rcc/sharing/", phone);
  await page.getByRole("button", { name: "Copy" }).click();
  assert.match(await clipboardText(page), /^#!\/bin\/bash\n#SBATCH/);

  await page.getByRole("button", { name: "Pages" }).click();
  await page.getByRole("link", { name: "About this site" }).click();
  await page.waitForURL(/about/);
});

test("serve reloads an open page, and serves nothing but the site", async (context) => {
  const { folder, url } = await serveOnePage(context, "before");
  const page = await site.visit("about/");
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

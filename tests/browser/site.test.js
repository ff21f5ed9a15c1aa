import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { binary, openSite } from "./harness.js";

const site = await openSite();
after(() => site.close());
afterEach(() => assert.deepEqual(site.faults.splice(0), []));

test("pages, the first search and the checker stay within their gzipped sizes", async () => {
  site.weigh();
  const page = await site.visit("rcc/sharing/");
  assert.ok(![...site.served.keys()].some((name) => name.endsWith(".wasm")));
  assert.ok(site.weigh() <= 30_000);
  await page.keyboard.press("/");
  await page.getByRole("searchbox").fill("job");
  await page.getByText("Best matches").waitFor();
  assert.ok(site.weigh() <= 80_000);
  for (const tool of ["check/", "fair-share/", "explain/"]) {
    await site.visit(tool);
    const wasm = [...site.served]
      .filter(([name]) => /-[0-9a-f]{8}\.wasm$/.test(name))
      .reduce((sum, [, size]) => sum + size, 0);
    assert.ok(wasm > 0, `${tool} loads no WebAssembly`);
    assert.ok(site.weigh() <= 420_000);
  }
});

test("search finds options, survives a typo, and works by keyboard", async () => {
  const page = await site.visit("about/");
  await page.keyboard.press("/");
  for (const [query, found] of [
    ["--exclusive", "HKUST"],
    ["snakmeake", "Snakemake"],
    ["--rerun-incomplete", "Snakemake"],
  ]) {
    await page.getByRole("searchbox").fill(query);
    await page
      .locator(".search li:first-child")
      .filter({ hasText: found })
      .locator("mark")
      .first()
      .waitFor();
  }
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(/#.*snakemake/);
});

test("code is copied, and the menu opens on a phone", async () => {
  const page = await site.visit("rcc/sharing/", {
    viewport: { width: 360, height: 700 },
  });
  await page.getByRole("button", { name: "Copy" }).click();
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /^#!\/bin\/bash\n#SBATCH/,
  );
  await page.getByRole("button", { name: "Pages" }).click();
  await page.getByRole("link", { name: "About this site" }).click();
  await page.waitForURL(/about/);
});

test("serve reloads an open page, and serves nothing but the site", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "clusterdocs-"));
  mkdirSync(join(folder, "docs"));
  writeFileSync(join(folder, "mkdocs.yml"), "site_name: T");
  writeFileSync(join(folder, "docs/index.md"), "before");
  const server = spawn(binary, ["serve", folder, "--port", "0"]);
  context.after(() => (server.kill(), rmSync(folder, { recursive: true })));
  const url = new URL(
    String(await once(server.stdout, "data")).match(/http\S+/)[0],
  );
  const page = await site.visit("about/");
  await page.context().unrouteAll();
  const listening = page.waitForResponse(/__reload/);
  await page.goto(url.href);
  await listening;
  writeFileSync(join(folder, "docs/index.md"), "afterwards");
  await page.getByText("afterwards").waitFor();
  for (const path of [
    "/../mkdocs.yml",
    "/%2e%2e/mkdocs.yml",
    `/${folder}/mkdocs.yml`,
  ]) {
    const [response] = await once(
      get({ host: url.hostname, port: url.port, path }),
      "response",
    );
    assert.equal(response.resume().statusCode, 404);
  }
  await page.close();
});

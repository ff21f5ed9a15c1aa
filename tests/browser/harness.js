// Builds a site, serves it under a sub-path on loopback, and opens it in Chromium.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

export const repository = fileURLToPath(new URL("../../", import.meta.url));
export const binary = join(
  process.env.CARGO_TARGET_DIR ?? join(repository, "target"),
  "release/clusterdocs",
);
const PREFIX = "/some/where/";
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

export async function openSite(source = join(repository, "content")) {
  const scratch = mkdtempSync(join(tmpdir(), "clusterdocs-"));
  execFileSync(binary, ["build", source, "--out", join(scratch, "site")], {
    stdio: "pipe",
  });
  /** What has been served, with each file's gzipped size. @type {Map<string, number>} */
  const served = new Map();
  const server = createServer((request, response) => {
    const name = decodeURIComponent(
      new URL(request.url ?? "", "http://localhost").pathname.slice(
        PREFIX.length - 1,
      ),
    ).replace(/\/$/, "/index.html");
    try {
      const bytes = readFileSync(join(scratch, "site", name));
      served.set(name, served.get(name) ?? gzipSync(bytes).length);
      response
        .writeHead(200, {
          "content-type": TYPES[extname(name)] ?? "text/plain",
        })
        .end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) =>
    server.listen(0, "127.0.0.1", () => listening(undefined)),
  );
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${PREFIX}`;
  const executablePath =
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
  /** Script errors, failed loads and requests to other origins. @type {string[]} */
  const faults = [];
  return {
    url,
    served,
    faults,
    /** The gzipped bytes served since the last call. */
    weigh() {
      const total = [...served.values()].reduce((sum, size) => sum + size, 0);
      served.clear();
      return total;
    },
    /**
     * Opens a page in a fresh profile, and waits for its widgets.
     * @param {string} path
     * @param {import("playwright-core").BrowserContextOptions} [options]
     */
    async visit(path, options = {}) {
      const context = await browser.newContext({
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      await context.route(
        (target) => !target.href.startsWith(url),
        (route) => (faults.push(route.request().url()), route.abort()),
      );
      const page = await context.newPage();
      page.setDefaultTimeout(20_000);
      page.on("pageerror", (error) => faults.push(String(error)));
      page.on(
        "response",
        (response) => response.ok() || faults.push(response.url()),
      );
      await page.goto(new URL(path, url).href);
      if (options.javaScriptEnabled !== false)
        await page
          .locator(".widget:not(.live)")
          .first()
          .waitFor({ state: "detached" });
      return page;
    },
    async close() {
      await browser.close();
      server.close();
      rmSync(scratch, { recursive: true });
    },
  };
}

/**
 * Waits until the first widget announces this, and returns all that it says.
 * @param {import("playwright-core").Page} page
 * @param {string | RegExp} part
 */
export async function announces(page, part) {
  return page
    .locator(".widget [role=status]")
    .first()
    .filter({ hasText: part })
    .textContent();
}

/** @param {import("playwright-core").Page} page */
export async function copiedLink(page) {
  await page.getByRole("button", { name: "Copy link" }).first().click();
  await page.getByText("Copied.").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** @param {string} name */
export function sample(name) {
  return readFileSync(join(repository, "tests/data/slurm-22.05", name), "utf8");
}

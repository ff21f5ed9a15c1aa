// Builds a site, serves it under a sub-path on loopback, and opens it in
// Chromium.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

/** @import { AddressInfo } from "node:net" */
/** @import { BrowserContext, BrowserContextOptions, Page } from "playwright-core" */

export const repository = fileURLToPath(new URL("../../", import.meta.url));
const targetFolder = process.env.CARGO_TARGET_DIR ?? join(repository, "target");
export const binary = join(targetFolder, "release/clusterdocs");

const PREFIX = "/some/where/";
const TIMEOUT_MS = 20_000;

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/**
 * The file that a request asks for, from the site's root.
 * @param {string} requestUrl
 */
function requestedFile(requestUrl) {
  const { pathname } = new URL(requestUrl, "http://localhost");
  const path = decodeURIComponent(pathname.slice(PREFIX.length - 1));
  return path.endsWith("/") ? `${path}index.html` : path;
}

/**
 * @param {string} folder
 * @param {Map<string, number>} served Gets each served file's gzipped size.
 */
async function serveFolder(folder, served) {
  const server = createServer((request, response) => {
    const name = requestedFile(request.url ?? "");
    try {
      const bytes = readFileSync(join(folder, name));
      if (!served.has(name)) {
        served.set(name, gzipSync(bytes).length);
      }
      const type = CONTENT_TYPES[extname(name)] ?? "text/plain";
      response.writeHead(200, { "content-type": type }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  server.listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

function launchChromium() {
  const executablePath =
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/**
 * Opens a tab that can reach nothing outside the site.
 * @param {BrowserContext} context
 * @param {string} siteUrl
 * @param {string[]} faults Gets script errors, failed loads and requests that leave the site.
 */
async function openWatchedPage(context, siteUrl, faults) {
  await context.route(
    (target) => !target.href.startsWith(siteUrl),
    (route) => {
      faults.push(route.request().url());
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("response", (response) => {
    if (!response.ok()) {
      faults.push(response.url());
    }
  });
  return page;
}

export async function openSite(source = join(repository, "content")) {
  const scratch = mkdtempSync(join(tmpdir(), "clusterdocs-"));
  const folder = join(scratch, "site");
  execFileSync(binary, ["build", source, "--out", folder], { stdio: "pipe" });

  /** @type {Map<string, number>} */
  const served = new Map();
  /** @type {string[]} */
  const faults = [];
  const server = await serveFolder(folder, served);
  const { port } = /** @type {AddressInfo} */ (server.address());
  const url = `http://127.0.0.1:${port}${PREFIX}`;
  const browser = await launchChromium();

  return {
    url,
    served,
    faults,

    /** The gzipped bytes served since the last call. */
    weigh() {
      const total = sum([...served.values()]);
      served.clear();
      return total;
    },

    /**
     * Opens a page in a fresh profile, and waits for its widgets.
     * @param {string} path
     * @param {BrowserContextOptions} [options]
     */
    async visit(path, options = {}) {
      const context = await browser.newContext({
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      const page = await openWatchedPage(context, url, faults);
      await page.goto(new URL(path, url).href);
      if (options.javaScriptEnabled !== false) {
        const inertWidget = page.locator(".widget:not(.live)").first();
        await inertWidget.waitFor({ state: "detached" });
      }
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
 * @param {Page} page
 * @param {string | RegExp} part
 */
export async function announces(page, part) {
  const status = page.locator(".widget [role=status]").first();
  return status.filter({ hasText: part }).textContent();
}

/** @param {Page} page */
export function clipboardText(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}

/** @param {Page} page */
export async function copiedLink(page) {
  await page.getByRole("button", { name: "Copy link" }).first().click();
  await page.getByText("Copied.").waitFor();
  return clipboardText(page);
}

/**
 * Types into the open search dialog, and waits for results.
 * @param {Page} page
 * @param {string} query
 */
export async function searchFor(page, query) {
  await page.getByRole("searchbox").fill(query);
  await page.getByText("Best matches").waitFor();
}

/**
 * Output that was recorded on a real Slurm.
 * @param {string} name
 */
export function sample(name) {
  return readFileSync(join(repository, "tests/data/slurm-22.05", name), "utf8");
}

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

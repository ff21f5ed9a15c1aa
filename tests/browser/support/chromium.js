// A site, opened in a Chromium that can reach nothing else.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { Site } from "./site.js";
import { nearWidgetsStart } from "./widgets.js";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
/** @import { Source } from "./site.js" */

const TIMEOUT_MS = 20_000;
/** Chromium may drop any page from that cache, and now and then does. */
const EVICTIONS_ALLOWED = 1;

/** Runs in each page, before its own scripts. */
function noteRestoring() {
  addEventListener("pageshow", ({ persisted }) => {
    Object.assign(globalThis, { wasRestored: persisted });
  });
  addEventListener("pagehide", () => {
    Object.assign(globalThis, { wasRestored: undefined });
  });
}

export class SiteInChromium extends Site {
  /**
   * Script errors, failed loads and requests that leave the site.
   * @type {string[]}
   */
  faults = [];
  /** @type {Browser | undefined} */
  #browser;
  #evictions = 0;

  constructor({ hasBackForwardCache = false } = {}) {
    super();
    this.hasBackForwardCache = hasBackForwardCache;
  }

  /** @param {Source} [source] */
  async open(source) {
    await super.open(source);
    const executablePath =
      process.env.CHROMIUM ??
      execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
    this.#browser = await chromium.launch({
      executablePath,
      args: ["--disable-gpu", "--disable-quic"],
      ignoreDefaultArgs: this.hasBackForwardCache
        ? ["--disable-back-forward-cache"]
        : [],
    });
  }

  async close() {
    await this.#browser?.close();
    super.close();
  }

  /**
   * An empty tab in a fresh profile.
   * @param {BrowserContextOptions} [options]
   */
  async newTab(options = {}) {
    const context = await /** @type {Browser} */ (this.#browser).newContext({
      baseURL: this.url,
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    context.setDefaultTimeout(TIMEOUT_MS);
    await context.addInitScript(noteRestoring);
    await context.route(
      (target) => !target.href.startsWith(this.url),
      (route) => {
        this.faults.push(route.request().url());
        return route.abort();
      },
    );
    context.on("weberror", (error) => this.faults.push(String(error.error())));
    context.on("response", (response) => {
      if (!response.ok()) {
        this.faults.push(response.url());
      }
    });
    return context.newPage();
  }

  /**
   * Opens a page in a fresh profile, and waits for the widgets on its screen.
   * @param {string} path
   * @param {BrowserContextOptions} [options]
   */
  async visit(path, options) {
    const page = await this.newTab(options);
    await page.goto(new URL(path, this.url).href);
    await nearWidgetsStart(page);
    return page;
  }

  async closeTabs() {
    for (const context of this.#browser?.contexts() ?? []) {
      await context.close();
    }
  }

  /**
   * Goes back to another document. Fails if the back/forward cache is used
   * although it is off, or is on and has missed too often.
   * @param {Page} page
   */
  async goBack(page) {
    // A restored page fires no load event.
    await page.goBack({ waitUntil: "commit" });
    await page.waitForFunction(
      () => Reflect.get(globalThis, "wasRestored") !== undefined,
    );
    const wasRestored = await page.evaluate("globalThis.wasRestored");
    if (this.hasBackForwardCache && !wasRestored) {
      this.#evictions += 1;
    }
    const isUnexpected = wasRestored && !this.hasBackForwardCache;
    if (isUnexpected || this.#evictions > EVICTIONS_ALLOWED) {
      throw new Error(`restored from the back/forward cache: ${wasRestored}`);
    }
    await nearWidgetsStart(page);
  }

  /**
   * Follows a link to a page of prose, and presses Back.
   * @param {Page} page
   */
  async leaveAndReturn(page) {
    await page.getByRole("link", { name: "About this site" }).first().click();
    await page.waitForURL(/about\/$/);
    await this.goBack(page);
  }
}

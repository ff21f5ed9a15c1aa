// Ties a site and its browser to the tests of one file or suite.
import assert from "node:assert/strict";
import { after, afterEach, before, describe } from "node:test";
import { SiteInChromium } from "./chromium.js";

/** @import { Source } from "./site.js" */

/**
 * A test also fails on a script error, a failed load or a request elsewhere.
 * @param {{ source?: Source, hasBackForwardCache?: boolean }} [options]
 */
export function useSite({ source, hasBackForwardCache } = {}) {
  const site = new SiteInChromium({ hasBackForwardCache });
  before(() => site.open(source));
  after(() => site.close());
  afterEach(async () => {
    await site.closeTabs();
    assert.deepEqual(site.faults.splice(0), []);
  });
  return site;
}

/** @param {(site: SiteInChromium) => void} defineTests */
export function withCacheOffAndOn(defineTests) {
  describe("back/forward cache off", () => defineTests(useSite()));
  describe("back/forward cache on", () => {
    defineTests(useSite({ hasBackForwardCache: true }));
  });
}

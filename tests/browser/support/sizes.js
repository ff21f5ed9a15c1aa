// What a visit downloads, and what it may. All sizes are gzipped bytes.
import { check } from "./checker.js";
import { BORROWING_SCRIPT } from "./samples.js";
import { TOOLS, copiedLink, startAllWidgets } from "./widgets.js";

/** @import { SiteInChromium } from "./chromium.js" */

/** What the tests allow, so that growth is noticed. */
export const BUDGETS = {
  page: 15_000,
  pageWithWidgets: 20_000,
  firstSearch: 80_000,
  "check/": 515_000,
  "plan/": 795_000,
  "fair-share/": 625_000,
  "explain/": 615_000,
  allTools: 1_055_000,
};

/** What the benchmark compares with. Neither is met. */
export const AIMS = { checker: 420_000, allTools: 650_000 };

/**
 * Whether a file is part of the widgets' program, or the policies that it reads.
 * @param {string} name
 */
export function isOfProgram(name) {
  return /\/program-\w+\/|\/policies-\w+\.bin$/.test(name);
}

/**
 * Makes the checker load the part that reads a script's body.
 * @param {SiteInChromium} site
 */
export async function checkScript(site) {
  // The link waits for that part.
  await copiedLink(await check(site, BORROWING_SCRIPT));
}

/** @param {SiteInChromium} site */
export async function useAllTools(site) {
  for (const tool of TOOLS) {
    await site.visit(`${tool}/`);
  }
  await startAllWidgets(await site.visit("centres/yale/"));
  await checkScript(site);
}

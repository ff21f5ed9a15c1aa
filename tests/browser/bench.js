// Measures the widgets in Chromium. Given a site's folder, it weighs that
// site's page and first search instead.
import assert from "node:assert/strict";
import { check, jobBox } from "./support/checker.js";
import { SiteInChromium } from "./support/chromium.js";
import { longScript, shareTree } from "./support/large-samples.js";
import { medianPasteTime, medianTimes, slowCpu } from "./support/latency.js";
import { timeDragging, timeKeys, timeNewMap } from "./support/map-timing.js";
import { searchFor } from "./support/search.js";
import { AIMS, BUDGETS, checkScript, useAllTools } from "./support/sizes.js";
import { copiedLink } from "./support/widgets.js";

/** Each changes the time limit, and with it the cost in the answer. */
const DIGITS = "123456789012345";

const JOBS = [
  { name: "a 200-line script", text: longScript(), aim: 50 },
  {
    name: "a command line",
    text: "sbatch -c 8 --mem=24G -t 10 job.sh",
    aim: 16,
  },
];

const site = new SiteInChromium();

/**
 * @param {string} name
 * @param {number} [aim]
 */
function reportSize(name, aim) {
  const allowed = aim ? ` (aim ${aim})` : "";
  console.log(`${name}: ${site.weigh()} bytes gzipped${allowed}`);
}

/**
 * @param {string} path
 * @param {string} query
 */
async function weighPageAndSearch(path, query) {
  const page = await site.visit(path);
  reportSize("A page without widgets", BUDGETS.page);

  await page.keyboard.press("/");
  await searchFor(page, query);
  reportSize("The first search", BUDGETS.firstSearch);
  const title = await page.locator(".search b").first().textContent();
  console.log(`Its first result is "${title}"`);
}

async function weighTools() {
  await site.visit("check/");
  reportSize("The checker's first visit", AIMS.checker);
  await checkScript(site);
  reportSize("The same, with a script pasted");
  await site.visit("plan/");
  reportSize("The planner's first visit");
  await useAllTools(site);
  reportSize("All tools together", AIMS.allTools);
  await site.closeTabs();
}

async function timeChecker() {
  for (const { name, text, aim } of JOBS) {
    const page = await check(site, text);
    // The link waits until the whole program has arrived.
    await copiedLink(page);
    await slowCpu(page, 4);
    const lastDigit = text.indexOf("-t 10") + "-t 1".length;
    const { keystroke, pause } = await medianTimes(
      jobBox(page),
      lastDigit,
      DIGITS,
    );
    console.log(
      `A keystroke in ${name}, CPU slowed four times: ${keystroke} ms (aim ${aim}), and ${pause} ms at the pause`,
    );
    await site.closeTabs();
  }
}

async function timeMap() {
  for (const cluster of ["essen", "yale", "bonn-marvin"]) {
    const page = await site.visit(`plan/#cluster=${cluster}`);
    console.log(`The map of ${cluster} (aim 16 ms for a move):`);
    console.log(`  dragging the point: ${await timeDragging(page)}`);
    console.log(`  a key, with a new plan: ${await timeKeys(page)}`);
    console.log(`  a new map: ${await timeNewMap(page)} ms`);
    await site.closeTabs();
  }
}

async function timeCalculator() {
  const heaviestUsages = [21e6, 22e6, 23e6, 24e6, 25e6];
  for (const users of [1000, 10_000, 100_000]) {
    const page = await site.visit("fair-share/");
    await page.getByRole("radio", { name: "A paste of sshare" }).check();
    const box = page.getByRole("textbox", { name: "The output of sshare" });
    const trees = heaviestUsages.map((usage) => shareTree(users, usage));
    const ms = await medianPasteTime(box, trees);
    console.log(`A 60-day forecast for ${users} users: ${ms} ms`);
    await site.closeTabs();
  }
}

const [source, path = "", query = "job"] = process.argv.slice(2);
await site.open(source);
try {
  if (source) {
    await weighPageAndSearch(path, query);
  } else {
    await weighPageAndSearch("rcc/sharing/", query);
    await weighTools();
    await timeChecker();
    await timeMap();
    await timeCalculator();
    assert.deepEqual(site.faults, []);
  }
} finally {
  await site.close();
}

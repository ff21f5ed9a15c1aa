// Measures the widgets in Chromium. Given a site's folder, it weighs that
// site's page and first search instead.
import { openSite, searchFor, sum } from "./harness.js";

/** @import { Page } from "playwright-core" */
/** @typedef {Awaited<ReturnType<typeof openSite>>} Site */

/** With four lines a step and four above them, a script has 200 lines. */
const SCRIPT_STEPS = 49;
const KEYSTROKES = 15;
const GROUP_SIZE = 20;

/**
 * @template Item
 * @param {number} length
 * @param {(index: number) => Item} make
 */
function listOf(length, make) {
  return Array.from({ length }, (_, index) => make(index));
}

/**
 * The milliseconds from each edit of the box to the updated and laid-out
 * answer. This runs in the page, so it can use nothing else from this file.
 * @param {HTMLTextAreaElement} box
 * @param {string[]} texts
 */
async function timeEdits(box, texts) {
  const SETTLING_MS = 700;
  const times = [];
  for (const text of texts) {
    box.value = text;
    await new Promise((settled) => setTimeout(settled, SETTLING_MS));
    const parts = /** @type {Element} */ (document.querySelector(".parts"));
    const changed = new Promise((seen) => {
      const observer = new MutationObserver(seen);
      observer.observe(parts, { childList: true, subtree: true });
    });
    const start = performance.now();
    box.dispatchEvent(new Event("input", { bubbles: true }));
    await changed;
    await new Promise((drawn) => setTimeout(drawn));
    // Asking for a size forces the layout.
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}

/**
 * @param {Page} page
 * @param {string[]} texts
 */
async function medianLatency(page, texts) {
  const times = await page.locator("textarea").evaluate(timeEdits, texts);
  times.sort((one, other) => one - other);
  return times[Math.floor(times.length / 2)].toFixed(0);
}

/** @param {number} n */
function scriptStep(n) {
  return `if [ ! -f results/s${n}.bam ]; then
  bwa mem ref.fa reads/s${n}.fq > results/s${n}.tmp
  mv results/s${n}.tmp results/s${n}.bam
fi
`;
}

/** @param {number} minutes */
function jobScript(minutes) {
  return `#!/bin/bash
#SBATCH -p group_borrow
#SBATCH -t ${minutes} --requeue
set -e
${listOf(SCRIPT_STEPS, scriptStep).join("")}`;
}

/**
 * Output of sshare, in which the first user has used the most.
 * @param {number} users
 * @param {number} heaviestUsage
 */
function shareTree(users, heaviestUsage) {
  let rows = "";
  let total = 0;
  for (let group = 0; group < users / GROUP_SIZE; group++) {
    const usage = listOf(GROUP_SIZE, (member) => {
      const user = group * GROUP_SIZE + member;
      // A prime scatters the others' usage, the same way on every run.
      return user === 0 ? heaviestUsage : (user * 7919) % 100_000;
    });
    rows += ` g${group}||1|${sum(usage)}\n`;
    for (const [member, used] of usage.entries()) {
      rows += `  g${group}|u${group}x${member}|1|${used}\n`;
    }
    total += sum(usage);
  }
  return `Account|User|RawShares|RawUsage
root|||${total}
 root|root|1|0
${rows}`;
}

/**
 * @param {Site} site
 * @param {string} path
 * @param {string} query
 */
async function weighPageAndSearch(site, path, query) {
  const page = await site.visit(path);
  console.log(`A page without widgets: ${site.weigh()} bytes gzipped`);

  await page.keyboard.press("/");
  await searchFor(page, query);
  const bytes = site.weigh();
  const title = await page.locator(".search b").first().textContent();
  console.log(`The first search adds ${bytes}; its first result is "${title}"`);
}

/** @param {Site} site */
async function measureChecker(site) {
  const page = await site.visit("check/");
  const wasmName = [...site.served.keys()].find((name) =>
    name.endsWith(".wasm"),
  );
  const wasmBytes = wasmName && site.served.get(wasmName);
  console.log(
    `The checker's WebAssembly: ${wasmBytes}; the checker's first visit: ${site.weigh()}`,
  );

  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  const scripts = listOf(KEYSTROKES, (edit) => jobScript(10 + edit));
  const ms = await medianLatency(page, scripts);
  console.log(`A keystroke in 200 lines, CPU slowed four times: ${ms} ms`);
}

/** @param {Site} site */
async function measureCalculator(site) {
  const heaviestUsages = [21e6, 22e6, 23e6, 24e6, 25e6];
  for (const users of [1000, 10_000, 100_000]) {
    const page = await site.visit("fair-share/");
    const trees = heaviestUsages.map((usage) => shareTree(users, usage));
    const ms = await medianLatency(page, trees);
    console.log(`A 60-day forecast for ${users} users: ${ms} ms`);
  }
}

const [source, path = "", query = "job"] = process.argv.slice(2);
const site = await openSite(source);
if (source) {
  await weighPageAndSearch(site, path, query);
} else {
  await weighPageAndSearch(site, "rcc/sharing/", query);
  await measureChecker(site);
  await measureCalculator(site);
}
await site.close();

import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { openSite, sample, searchFor } from "./harness.js";

const site = await openSite();
after(() => site.close());

const WCAG_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

const SCREENS = [
  { width: 1280, colorScheme: "light" },
  { width: 360, colorScheme: "dark" },
];

const FAULTY_SCRIPT = `#!/bin/bash
#SBATCH --mem=1.5G -t 24:00
ls
#SBATCH -c 2`;

const APPENDING_SCRIPT = `#!/bin/bash
#SBATCH -p group_borrow -t 5 --requeue
fit >> a.csv`;

function paste(text) {
  return `#paste=${encodeURIComponent(text)}`;
}

/** What is checked beside the pages in the menu. */
const STATES = [
  "check/",
  `check/${paste(FAULTY_SCRIPT)}&policy=0`,
  `check/${paste(APPENDING_SCRIPT)}&whole=on`,
  `check/${paste(sample("commands/squeue.txt"))}`,
  "fair-share/#cluster=bonn-marvin",
  `fair-share/${paste(sample("preempt-default/sshare-a.txt"))}&added=2`,
  "fair-share/#groups=many",
  "explain/",
  `explain/${paste(sample("commands/sacct-fields-D-P.txt"))}`,
  `explain/${paste(sample("commands/squeue.txt"))}`,
  "findings/late-directive/",
];

function openFolds(page) {
  return page.evaluate(() => {
    for (const fold of document.querySelectorAll("details")) {
      fold.open = true;
    }
  });
}

async function axeViolations(page) {
  await page.evaluate(axe.source);
  return page.evaluate(async (runOnly) => {
    const { violations } = await globalThis.axe.run({ runOnly });
    return violations.map(({ id, nodes: [first] }) => {
      return `${id}: ${first.target} ${first.failureSummary}`;
    });
  }, WCAG_TAGS);
}

function scrollsSideways(page) {
  return page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
}

async function violations(page) {
  await openFolds(page);
  const found = await axeViolations(page);
  if (await scrollsSideways(page)) {
    found.unshift("the page scrolls sideways");
  }
  const shortUrl = page.url().slice(0, 80);
  return found.map((text) => `${shortUrl}: ${text}`);
}

for (const { width, colorScheme } of SCREENS) {
  test(`no page or widget state breaks WCAG 2.2 AA at ${width} pixels, ${colorScheme}`, async () => {
    const options = { viewport: { width, height: 800 }, colorScheme };
    const home = await site.visit("", options);
    const menuPages = await home
      .locator(".pages a")
      .evaluateAll((links) => links.map((link) => link.href));

    await home.getByRole("button", { name: "Search" }).click();
    await searchFor(home, "requeue");
    const found = await violations(home);

    for (const path of [...menuPages, ...STATES]) {
      const page = await site.visit(path, options);
      found.push(...(await violations(page)));
      await page.context().close();
    }
    assert.deepEqual([...found, ...site.faults], []);
  });
}

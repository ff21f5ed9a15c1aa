// WCAG 2.2 AA, as far as axe can tell.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { check, unfold, wholeTextTick } from "./support/checker.js";
import { useSite } from "./support/harness.js";
import {
  ASSOCIATIONS,
  BORROWING_SCRIPT,
  PLAIN_SCRIPT,
  recorded,
  withPaste,
} from "./support/samples.js";
import { searchFor } from "./support/search.js";
import {
  TOOLS,
  announces,
  button,
  copiedLink,
  pasteOver,
  startAllWidgets,
} from "./support/widgets.js";

const site = useSite();

const WCAG_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

const SCREENS_FOR_PROSE = [
  { width: 1280, colorScheme: "light" },
  { width: 360, colorScheme: "dark" },
];
const ALL_SCREENS = [
  ...SCREENS_FOR_PROSE,
  { width: 360, colorScheme: "light" },
  { width: 1280, colorScheme: "dark" },
];

const FAULTY_SCRIPT = `#!/bin/bash
#SBATCH --mem=1.5G -t 24:00
ls
#SBATCH -c 2`;

const APPENDING_SCRIPT = `#!/bin/bash
#SBATCH -p group_borrow -t 5 --requeue
fit >> a.csv`;

const SQUEUE = withPaste(recorded("commands/squeue.txt"));
const SACCT = withPaste(recorded("commands/sacct-fields-D-P.txt"));
const SSHARE = withPaste(recorded("preempt-default/sshare-a.txt"));

/** The states that a link opens. */
const STATES = {
  ...Object.fromEntries(
    TOOLS.map((tool) => [`${tool}, as it opens`, `${tool}/`]),
  ),
  "the checker, with a job that runs": `check/${withPaste(PLAIN_SCRIPT)}`,
  "the checker, with faults and a notice": `check/${withPaste(FAULTY_SCRIPT)}&policy=0`,
  "the checker, with a no": `check/${withPaste(BORROWING_SCRIPT)}&answers=yn--`,
  "the checker, with Slurm's output": `check/${SQUEUE}`,
  "the planner, with a choice that can be stopped":
    "plan/#cluster=yale&work=array&choice=scavenge",
  "the planner, where nothing fits": "plan/#cluster=yale&cpus=999&axis=mem",
  "the planner, with many choices": "plan/#cluster=bonn-marvin&time=1",
  "the planner, with a wrong value": "plan/#work=dancing&mem=lots",
  "the calculator, on another cluster": "fair-share/#cluster=bonn-marvin",
  "the calculator, with a paste": `fair-share/${SSHARE}&added=2`,
  "the calculator, with a wrong value": "fair-share/#groups=many",
  "the explainer, with finished jobs": `explain/${SACCT}`,
  "the explainer, with waiting jobs": `explain/${SQUEUE}`,
  "the interruption, with a wrong value": "interruption/#every=often",
  "the queue, with an owner": "queue/#example=owner",
};

/** Runs in the page. A widget fills a fold when it hears that it is open. */
async function openFolds() {
  for (const fold of document.querySelectorAll("details:not([open])")) {
    await new Promise((opened) => {
      fold.addEventListener("toggle", opened);
      fold.open = true;
    });
  }
}

/** Runs in the page, once axe is there. */
async function violationsOnScreen(runOnly) {
  const options = { runOnly, resultTypes: ["violations"] };
  const { violations } = await globalThis.axe.run(options);
  const found = violations.map(({ id, nodes: [first] }) => {
    return `${id}: ${first.target} ${first.failureSummary}`;
  });
  if (document.documentElement.scrollWidth > innerWidth) {
    found.unshift("the page scrolls sideways");
  }
  return found;
}

async function violations(page, screens) {
  await startAllWidgets(page);
  await page.evaluate(openFolds);
  await page.evaluate(axe.source);
  const found = [];
  for (const { width, colorScheme } of screens) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() => scrollTo(0, 0));
    const place = `${page.url().slice(0, 80)}, ${width}, ${colorScheme}`;
    for (const text of await page.evaluate(violationsOnScreen, WCAG_TAGS)) {
      found.push(`${place}: ${text}`);
    }
  }
  return found;
}

/** A word that is fading has no settled contrast. */
async function copiedHasFaded(page) {
  await page.getByText(/^(Copied|Not ready)\.$/).waitFor({ state: "detached" });
}

test("the search, the pages in the menu and a finding's page", async () => {
  const page = await site.visit("");
  const menuPages = await page
    .getByRole("navigation", { name: "Pages" })
    .locator("a")
    .evaluateAll((links) => links.map((link) => link.href));
  const isTool = (address) =>
    TOOLS.some((tool) => address.endsWith(`/${tool}/`));
  const prose = menuPages.filter((address) => !isTool(address));
  assert.ok(prose.length > 0);

  await button(page, "Search").click();
  await searchFor(page, "requeue");
  const found = await violations(page, SCREENS_FOR_PROSE);
  for (const path of [...prose, "findings/late-directive/"]) {
    await page.goto(path);
    found.push(...(await violations(page, SCREENS_FOR_PROSE)));
  }
  assert.deepEqual(found, []);
});

for (const [name, path] of Object.entries(STATES)) {
  test(name, async () => {
    const page = await site.visit(path);
    // A script makes the checker load more of its program.
    await page.waitForLoadState("networkidle");
    assert.deepEqual(await violations(page, ALL_SCREENS), []);
  });
}

test("the checker, with a hazard, associations and its whole text; and from its link", async () => {
  const page = await check(site, APPENDING_SCRIPT);
  const reopened = await site.visit(await copiedLink(page));
  await announces(reopened, "group_borrow");
  assert.deepEqual(await violations(reopened, ALL_SCREENS), []);

  await wholeTextTick(page).check();
  await unfold(page, "Your accounts and limits");
  await pasteOver(page.getByLabel("Your associations"), ASSOCIATIONS);
  await page.getByText("now follows your accounts").waitFor();
  await copiedHasFaded(page);
  assert.deepEqual(await violations(page, ALL_SCREENS), []);
});

import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { openSite, sample } from "./harness.js";

const site = await openSite();
after(() => site.close());

const paste = (text) => `#paste=${encodeURIComponent(text)}`;
const STATES = [
  "check/",
  `check/${paste("#!/bin/bash\n#SBATCH --mem=1.5G -t 24:00\nls\n#SBATCH -c 2")}&policy=0`,
  `check/${paste("#!/bin/bash\n#SBATCH -p group_borrow -t 5 --requeue\nfit >> a.csv")}&whole=on`,
  `check/${paste(sample("commands/squeue.txt"))}`,
  "fair-share/#cluster=bonn-marvin",
  `fair-share/${paste(sample("preempt-default/sshare-a.txt"))}&added=2`,
  "fair-share/#groups=many",
  "explain/",
  `explain/${paste(sample("commands/sacct-fields-D-P.txt"))}`,
  `explain/${paste(sample("commands/squeue.txt"))}`,
  "findings/late-directive/",
];

async function violations(page) {
  await page.evaluate(() =>
    document.querySelectorAll("details").forEach((fold) => (fold.open = true)),
  );
  await page.evaluate(axe.source);
  const found = await page.evaluate(async () => {
    const { violations } = await globalThis.axe.run({
      runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    });
    const overflow =
      document.documentElement.scrollWidth > innerWidth
        ? ["the page scrolls sideways"]
        : [];
    return [
      ...overflow,
      ...violations.map(
        ({ id, nodes }) =>
          `${id}: ${nodes[0].target} ${nodes[0].failureSummary}`,
      ),
    ];
  });
  return found.map((text) => `${page.url().slice(0, 80)}: ${text}`);
}

for (const [width, colorScheme] of [
  [1280, "light"],
  [360, "dark"],
]) {
  test(`no page or widget state breaks WCAG 2.2 AA at ${width} pixels, ${colorScheme}`, async () => {
    const options = { viewport: { width, height: 800 }, colorScheme };
    const start = await site.visit("", options);
    const pages = await start
      .locator(".pages a")
      .evaluateAll((links) => links.map((link) => link.href));
    await start.getByRole("button", { name: "Search" }).click();
    await start.getByRole("searchbox").fill("requeue");
    await start.getByText("Best matches").waitFor();
    const found = await violations(start);
    for (const path of [...pages, ...STATES]) {
      const page = await site.visit(path, options);
      found.push(...(await violations(page)));
      await page.context().close();
    }
    assert.deepEqual([...found, ...site.faults], []);
  });
}

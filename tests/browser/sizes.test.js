// What each kind of visit downloads.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { jobBox } from "./support/checker.js";
import { useSite } from "./support/harness.js";
import { searchFor } from "./support/search.js";
import { BUDGETS, isOfProgram, useAllTools } from "./support/sizes.js";
import { announces, startAllWidgets } from "./support/widgets.js";

const site = useSite();
beforeEach(() => site.served.clear());

function servedWithin(budget) {
  const bytes = site.weigh();
  assert.ok(bytes <= budget, `${bytes} bytes, of ${budget} allowed`);
}

function servedWasm() {
  return [...site.served].filter((name) => name.endsWith(".wasm"));
}

test("a page and the first search stay within their budgets", async () => {
  const page = await site.visit("rcc/sharing/");
  assert.deepEqual(servedWasm(), []);
  servedWithin(BUDGETS.page);

  await page.keyboard.press("/");
  await searchFor(page, "job");
  servedWithin(BUDGETS.firstSearch);
});

for (const tool of ["check/", "plan/", "fair-share/", "explain/"]) {
  test(`the first visit of ${tool} stays within its budget`, async () => {
    await site.visit(tool);
    assert.notDeepEqual(servedWasm(), []);
    servedWithin(BUDGETS[tool]);
  });
}

test("all tools together stay within their budget", async () => {
  await useAllTools(site);
  const files = readdirSync(site.folder, { recursive: true });
  const program = files.map((name) => `/${name}`).filter(isOfProgram);
  const uncounted = program.filter((name) => !site.served.has(name));
  assert.deepEqual(uncounted, []);
  servedWithin(BUDGETS.allTools);
});

test("a page of prose loads none of the program until a widget comes near", async () => {
  const page = await site.newTab({ viewport: { width: 360, height: 400 } });
  await page.goto("rcc/suitable/", { waitUntil: "networkidle" });
  assert.deepEqual([...site.served].filter(isOfProgram), []);
  servedWithin(BUDGETS.pageWithWidgets);
  await announces(page, "group_borrow");

  await startAllWidgets(page);
  assert.notDeepEqual([...site.served].filter(isOfProgram), []);
  await jobBox(page).fill("sbatch --mem=1.5G job.sh");
  await announces(page, "Slurm refuses this job");
});

// Findings, and the buttons that mend them.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  RESTART_QUESTIONS,
  check,
  choice,
  findingCodes,
  jobBox,
  result,
  verdictIs,
} from "./support/checker.js";
import { withCacheOffAndOn } from "./support/harness.js";
import {
  PHONE,
  announces,
  button,
  copied,
  holds,
  isInView,
  pasteOver,
} from "./support/widgets.js";

function script(...lines) {
  return ["#!/bin/bash", ...lines, ""].join("\n");
}

withCacheOffAndOn((site) => {
  test("an en dash is named first", async () => {
    const page = await check(site, script("#SBATCH –time=03:00:00", "ls"));
    await site.leaveAndReturn(page);
    await announces(page, "Slurm refuses this job. This dash");
    const [first] = await findingCodes(page);
    assert.equal(first, "typographic-character");
    assert.doesNotMatch(await result(page).innerText(), /Quote a value/);

    await button(page, "Use plain characters").click();
    await holds(jobBox(page), script("#SBATCH --time=03:00:00", "ls"));
  });

  test("a decimal comma in --mem gets a fix", async () => {
    const page = await check(site, "sbatch --mem=1,5G job.sh");
    await site.leaveAndReturn(page);
    await button(page, "Write 1536M").click();
    await holds(jobBox(page), "sbatch --mem=1536M job.sh");
    await announces(page, "Runs on");
  });

  test("on a phone, the fixed script can be copied at once, and Ctrl+Z undoes the fixes", async () => {
    const body = Array.from({ length: 30 }, (_, step) => `echo ${step}`);
    const faulty = script(
      "#SBATCH --mem=1.5G",
      "#SBATCH –time=03:00:00",
      ...body,
    );
    const fixed = script(
      "#SBATCH --mem=1536M",
      "#SBATCH --time=03:00:00",
      ...body,
    );
    const page = await check(site, faulty, { ...PHONE, hasTouch: true });

    await button(page, "Apply all safe fixes").tap();
    await holds(jobBox(page), fixed);
    assert.ok(await isInView(button(page, "Copy script")));
    await page.keyboard.press("ControlOrMeta+z");
    await holds(jobBox(page), faulty);

    await button(page, "Apply all safe fixes").tap();
    await holds(jobBox(page), fixed);
    assert.equal(await copied(page, "Copy script"), fixed);
    await button(page, "Undo the fix").tap();
    await holds(jobBox(page), faulty);
  });

  test("fixes work by keyboard, and Back and Forward undo and redo them", async () => {
    const page = await check(site, script("#SBATCH --mem=1.5G"));
    await button(page, "Write 1536M").press("Enter");
    await announces(page, "Runs on");
    await jobBox(page).and(page.locator(":focus")).waitFor();

    await page.goBack();
    await announces(page, "refuses");
    await holds(jobBox(page), script("#SBATCH --mem=1.5G"));

    await page.goForward();
    await holds(jobBox(page), script("#SBATCH --mem=1536M"));
    await page.getByText("Is it safe to restart?").press("Enter");
    const [rerun] = RESTART_QUESTIONS;
    await choice(page, rerun, "Yes").press("Space");
    await page.keyboard.press("ArrowRight");
    await button(page, "Add --no-requeue").waitFor();
    await choice(page, rerun, "No")
      .and(page.locator(":focus:checked"))
      .waitFor();
  });

  test("a green answer says what was not checked, and a fix that would do harm is not applied", async () => {
    const page = await check(site, "sbatch -c 48 -t 12:00:00 fit.sh");
    await verdictIs(page, "Runs");
    const greenAnswer = page.locator(".answer.yes");
    await greenAnswer.getByText(/Not checked: .*node sizes.*fit\.sh/).waitFor();

    const clashing = script(
      "#SBATCH --mem=4G",
      "ls",
      "#SBATCH --mem-per-cpu=2G",
    );
    await pasteOver(jobBox(page), clashing);
    await button(page, "Move it above").waitFor();
    // The explanation waits for the proof of fixes.
    await copied(page, "Copy explanation");
    assert.equal(await button(page, "Apply all safe fixes").count(), 0);
  });
});

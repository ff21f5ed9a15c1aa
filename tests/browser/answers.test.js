// The checker's questions, and whose answers they are.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BORROWING,
  RESTART_QUESTIONS,
  answerYesToAll,
  check,
  choice,
  clusterPicker,
  jobBox,
  restartRepliesAre,
  result,
  unfold,
  verdictIs,
  wholeTextTick,
} from "./support/checker.js";
import { withCacheOffAndOn } from "./support/harness.js";
import {
  ASSOCIATIONS,
  BORROWING_ANSWER,
  BORROWING_SCRIPT,
  SECRET,
} from "./support/samples.js";
import {
  announces,
  button,
  copied,
  copiedLink,
  holds,
  paste,
  pasteOver,
} from "./support/widgets.js";

/** As long as the first script, and with the same options. */
const OTHER_SCRIPT = BORROWING_SCRIPT.replaceAll(SECRET, "tok3n42");

const NOES = [
  { number: 2, reason: /own disk is wiped/, remedy: /Keep inputs on project/ },
  { number: 3, reason: /cut a file short/, remedy: /temporary name/ },
];

withCacheOffAndOn((site) => {
  async function checkWithYeses(script) {
    const page = await check(site, script);
    await answerYesToAll(page);
    await announces(page, BORROWING_ANSWER);
    return page;
  }

  test("a no gets its reason, its remedy, and where the job can run", async () => {
    const page = await checkWithYeses(BORROWING_SCRIPT);
    for (const { number, reason, remedy } of NOES) {
      const question = RESTART_QUESTIONS[number - 1];
      await choice(page, question, "No").check();
      await site.leaveAndReturn(page);
      await verdictIs(page, "Against policy");
      const shown = await result(page).innerText();
      assert.match(shown, reason);
      assert.match(shown, remedy);
      assert.match(shown, /can run in cpu_\w+/);
      await choice(page, question, "Yes").check();
    }
  });

  test("another script gets fresh answers", async () => {
    const page = await checkWithYeses(BORROWING_SCRIPT);
    await site.leaveAndReturn(page);
    await restartRepliesAre(page, "Yes");

    await pasteOver(jobBox(page), OTHER_SCRIPT);
    await restartRepliesAre(page, "Not sure");
    await verdictIs(page, "It depends");
    assert.equal(await page.getByText(/^Suitable (for|by)/).count(), 0);
  });

  test("another script does not enter the link unasked", async () => {
    const page = await check(site, BORROWING_SCRIPT);
    await wholeTextTick(page).check();
    await site.leaveAndReturn(page);

    await pasteOver(jobBox(page), OTHER_SCRIPT);
    assert.equal(await wholeTextTick(page).isChecked(), false);
    // A whole text is compressed, so only opening the link shows what it holds.
    const reopened = await site.visit(await copiedLink(page));
    await announces(reopened, "group_borrow");
    assert.doesNotMatch(await jobBox(reopened).inputValue(), /tok3n42/);
  });

  test("answers stay with a job through edits of any length", async () => {
    const page = await checkWithYeses(BORROWING_SCRIPT);
    const comment = `# ${"long ".repeat(200)}`;
    await jobBox(page).press("ControlOrMeta+End");
    await paste(page, comment);
    await holds(jobBox(page), BORROWING_SCRIPT + comment);
    await restartRepliesAre(page, "Yes");

    await jobBox(page).evaluate((box, start) => {
      box.setSelectionRange(start, box.value.length);
    }, BORROWING_SCRIPT.length);
    await page.keyboard.press("Backspace");
    await holds(jobBox(page), BORROWING_SCRIPT);
    await restartRepliesAre(page, "Yes");
    await announces(page, BORROWING_ANSWER);
  });

  test("the copied explanation lists the answers", async () => {
    const page = await check(site, BORROWING_SCRIPT);
    await choice(page, BORROWING, "Yes").check();
    await choice(page, RESTART_QUESTIONS[0], "Yes").check();
    await choice(page, RESTART_QUESTIONS[1], "No").check();
    await site.leaveAndReturn(page);

    const explanation = await copied(page, "Copy explanation");
    assert.match(explanation, /^- Is borrowing enabled.*\? Yes\.$/m);
    assert.match(explanation, /^- 1\. .*\? Yes\.$/m);
    assert.match(explanation, /^- 2\. .*\? No\.$/m);
    assert.match(explanation, /^- 3\. .*\? Not answered\.$/m);
  });

  test("answers go with the last of the commands that they were given for", async () => {
    const script = BORROWING_SCRIPT.replace("./", "module load R\n./");
    const page = await checkWithYeses(script);
    await wholeTextTick(page).check();
    await jobBox(page).press("ControlOrMeta+End");
    await page.keyboard.type("./another");
    await restartRepliesAre(page, "Yes");

    for (const key of ["ArrowUp", "Home", "Shift+End", "Delete"]) {
      await page.keyboard.press(key);
    }
    await restartRepliesAre(page, "Not sure");
    assert.ok(!(await wholeTextTick(page).isChecked()));
  });

  test("an example can be taken back, with the answers", async () => {
    const page = await checkWithYeses(BORROWING_SCRIPT);
    await button(page, "A GPU").click();
    await button(page, "Back to the job before").click();
    await holds(jobBox(page), BORROWING_SCRIPT);
    await announces(page, BORROWING_ANSWER);
  });

  test("associations count on another cluster only if the reader says so", async () => {
    const page = await check(site, "sbatch -c 8 -t 12:00:00 job.sh");
    await unfold(page, "Your accounts and limits");
    const box = page.getByRole("textbox", { name: "Your associations" });
    await pasteOver(box, ASSOCIATIONS);
    await verdictIs(page, "Never starts");

    await clusterPicker(page).selectOption("yale");
    await verdictIs(page, "Runs");
    await holds(box, ASSOCIATIONS);
    await clusterPicker(page).selectOption("essen");
    await verdictIs(page, "Never starts");

    await clusterPicker(page).selectOption("yale");
    await button(page, "Use them here").click();
    await verdictIs(page, "Never starts");
  });

  test("the reader's associations count, and stay out of links", async () => {
    const page = await check(site, "sbatch -c 8 -t 12:00:00 job.sh");
    await verdictIs(page, "Runs");
    const fold = await unfold(page, "Your accounts and limits");
    await button(fold, "Copy command").waitFor();
    assert.match(await copied(page, "Copy command"), /^sacctmgr .*withassoc/);

    const box = page.getByRole("textbox", { name: "Your associations" });
    await pasteOver(box, ASSOCIATIONS);
    await verdictIs(page, "Never starts");
    await site.leaveAndReturn(page);
    await holds(box, ASSOCIATIONS);
    await verdictIs(page, "Never starts");

    const addresses = [await copiedLink(page), page.url()];
    await wholeTextTick(page).check();
    addresses.push(await copiedLink(page));
    for (const address of new Set(addresses)) {
      assert.doesNotMatch(address, /\bann\b|geology/);
      const reopened = await site.visit(address);
      await reopened
        .getByRole("alert")
        .getByText(/own associations/)
        .waitFor();
      await verdictIs(reopened, "Runs");
    }
  });
});

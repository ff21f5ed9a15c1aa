// What a link to the checker carries, and what it leaves out.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answerYesToAll,
  check,
  clusterPicker,
  findingCodes,
  jobBox,
  result,
  unfold,
  verdict,
  verdictIs,
  wholeTextTick,
} from "./support/checker.js";
import { withCacheOffAndOn } from "./support/harness.js";
import {
  BORROWING_ANSWER,
  BORROWING_SCRIPT,
  PLAIN_SCRIPT,
  SECRET,
} from "./support/samples.js";
import {
  announces,
  copiedLink,
  eventually,
  follow,
  holds,
  link,
  pasteOver,
  reload,
  reopens,
} from "./support/widgets.js";

/** Each has a finding that only its own text shows. */
const SCRIPTS = {
  "late-directive": `${PLAIN_SCRIPT}#SBATCH --gpus=1\n`,
  "stray-word": `#!/bin/bash\n#SBATCH -t 12:00:00 -J my ${SECRET}\nls\n`,
  "append-to-result": `${BORROWING_SCRIPT}./fit >> ${SECRET}.csv\n`,
};

async function shownAnswer(page) {
  return { verdict: await verdict(page), codes: await findingCodes(page) };
}

async function reasons(page) {
  const fold = await unfold(page, "Why");
  return fold.getByRole("listitem").allInnerTexts();
}

withCacheOffAndOn((site) => {
  test("a job is pasted, answered and shared without its text", async () => {
    const page = await check(site, BORROWING_SCRIPT);
    await announces(page, "Is borrowing enabled");
    await answerYesToAll(page);
    const address = await reopens(site, page, BORROWING_ANSWER);
    await eventually(() => assert.equal(page.url(), address));
    assert.ok(!address.includes(SECRET));
  });

  for (const [code, script] of Object.entries(SCRIPTS)) {
    test(`a link keeps the verdict, warnings and reasons, with ${code} in general words`, async () => {
      const page = await check(site, script);
      const address = await copiedLink(page);
      const answer = await shownAnswer(page);
      assert.ok(answer.codes.includes(code), answer.codes.join());

      const reopened = await site.visit(address);
      await site.leaveAndReturn(reopened);
      await eventually(async () => {
        assert.deepEqual(await shownAnswer(reopened), answer);
      });
      assert.deepEqual(await reasons(reopened), await reasons(page));
      const findings = result(reopened).getByRole("listitem");
      const carried = findings.filter({ has: link(reopened, code) });
      await carried.getByText("From the original script").waitFor();
      assert.ok(!(await reopened.content()).includes(SECRET));
    });
  }

  test("a good job, pasted over a link's finding, runs", async () => {
    const page = await check(site, SCRIPTS["stray-word"]);
    const reopened = await site.visit(await copiedLink(page));
    await site.leaveAndReturn(reopened);
    await verdictIs(reopened, "Refused");

    await pasteOver(jobBox(reopened), PLAIN_SCRIPT);
    await verdictIs(reopened, "Runs");
    await reload(reopened);
    await holds(jobBox(reopened), PLAIN_SCRIPT);
    await verdictIs(reopened, "Runs");
  });

  test("undoing a paste brings a link's finding back", async () => {
    const page = await check(site, SCRIPTS["stray-word"]);
    const reopened = await site.visit(await copiedLink(page));
    await pasteOver(jobBox(reopened), PLAIN_SCRIPT);
    await verdictIs(reopened, "Runs");
    await reopened.keyboard.press("ControlOrMeta+Z");
    await verdictIs(reopened, "Refused");
  });

  test("a whole script opens from its link, and is never in the address bar", async () => {
    const page = await check(site, BORROWING_SCRIPT);
    const withoutText = await copiedLink(page);
    await wholeTextTick(page).check();
    const reopened = await site.visit(await copiedLink(page));
    await holds(jobBox(reopened), BORROWING_SCRIPT);
    await eventually(() => assert.equal(reopened.url(), withoutText));
    assert.equal(page.url(), withoutText);
    assert.ok(!withoutText.includes(SECRET));

    await site.leaveAndReturn(reopened);
    await holds(jobBox(reopened), BORROWING_SCRIPT);
    assert.equal(reopened.url(), withoutText);
  });

  test('"Check a job" on a cluster\'s page opens that cluster', async () => {
    const page = await site.visit("centres/yale/");
    await follow(link(page.getByRole("banner"), "Check a job"));
    await holds(clusterPicker(page), "yale");

    await site.goBack(page);
    await follow(link(page.getByRole("navigation"), "Check a job"));
    await holds(clusterPicker(page), "yale");
  });

  test("a hand-written link opens, and a damaged one says so", async () => {
    const written = await site.visit(
      "check/#paste=-p+group_borrow+-t+30+--requeue&answers=yyn-&borrowing=yes&cluster=essen",
    );
    await announces(written, "breaks a rule");

    const damaged = await site.visit("check/#z=AAAA");
    await damaged.getByRole("alert").getByText("damaged").waitFor();
  });
});

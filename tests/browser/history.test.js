// What the reader typed stays in its tab, and nowhere else.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answerYesToAll,
  check,
  clusterPicker,
  jobBox,
  restartRepliesAre,
} from "./support/checker.js";
import { withCacheOffAndOn } from "./support/harness.js";
import { BORROWING_SCRIPT, PLAIN_SCRIPT, SECRET } from "./support/samples.js";
import {
  announces,
  copiedLink,
  eventually,
  follow,
  holds,
  link,
  nearWidgetsStart,
  pasteOver,
  reload,
  startAllWidgets,
} from "./support/widgets.js";

const PROSE = "rcc/kinds-of-use/";
/** The first example on that page. */
const EXAMPLE =
  "sbatch --partition=group_borrow --time=04:00:00 --requeue job.sh";

withCacheOffAndOn((site) => {
  async function pasteIntoEmbeddedChecker() {
    const page = await site.visit(PROSE);
    await startAllWidgets(page);
    await pasteOver(jobBox(page), PLAIN_SCRIPT);
    await announces(page, "Runs on cpu_nodes");
    return page;
  }

  test("a script follows from an embedded checker, and survives reload and Back", async () => {
    const page = await pasteIntoEmbeddedChecker();
    await follow(link(page, "Open in the checker").first());
    await holds(jobBox(page), PLAIN_SCRIPT);
    await reload(page);
    await holds(jobBox(page), PLAIN_SCRIPT);
    assert.ok(!page.url().includes(SECRET));

    await site.goBack(page);
    await startAllWidgets(page);
    await holds(jobBox(page), PLAIN_SCRIPT);
  });

  test("the skip link and a reload leave the script in the box", async () => {
    const page = await check(site, PLAIN_SCRIPT);
    await link(page, "Skip to the content").press("Enter");
    await holds(jobBox(page), PLAIN_SCRIPT);
    await reload(page);
    await holds(jobBox(page), PLAIN_SCRIPT);
    await site.leaveAndReturn(page);
    await holds(jobBox(page), PLAIN_SCRIPT);
  });

  test("a script that was opened in another tab does not stand in for the next job", async () => {
    const page = await pasteIntoEmbeddedChecker();
    const opener = link(page, "Open in the checker").first();
    const [otherTab] = await Promise.all([
      page.context().waitForEvent("page"),
      opener.click({ modifiers: ["ControlOrMeta"] }),
    ]);
    await otherTab.close();

    await follow(link(page, "Check this job").first());
    await holds(jobBox(page), EXAMPLE);

    await site.goBack(page);
    await follow(link(page, "Check this job").last());
    await announces(page, "interactive");
    assert.match(await jobBox(page).inputValue(), /^salloc /);
  });

  test("a script and its answers survive reload, Back and a change of cluster", async () => {
    const page = await check(site, BORROWING_SCRIPT);
    await answerYesToAll(page);
    for (const upset of [reload, (tab) => site.leaveAndReturn(tab)]) {
      await upset(page);
      await holds(jobBox(page), BORROWING_SCRIPT);
      await restartRepliesAre(page, "Yes");
    }

    await clusterPicker(page).selectOption("yale");
    await eventually(() => assert.match(page.url(), /cluster=yale/));
    await holds(jobBox(page), BORROWING_SCRIPT);
    await restartRepliesAre(page, "Yes");

    await page.goBack({ waitUntil: "commit" });
    await holds(clusterPicker(page), "essen");
    await holds(jobBox(page), BORROWING_SCRIPT);
  });

  test("the last keystroke before leaving is kept", async () => {
    const page = await check(site, PLAIN_SCRIPT);
    await page.keyboard.type("#");
    await page.goto("about/");
    await site.goBack(page);
    await holds(jobBox(page), `${PLAIN_SCRIPT}#`);
  });

  test("the last keystroke before a reload is kept", async () => {
    const page = await check(site, PLAIN_SCRIPT);
    await page.keyboard.type("#");
    await reload(page);
    await holds(jobBox(page), `${PLAIN_SCRIPT}#`);
  });

  test("another tab of the same profile never sees the script", async () => {
    const page = await check(site, PLAIN_SCRIPT);
    const address = await copiedLink(page);
    await eventually(() => assert.equal(page.url(), address));

    const otherTab = await page.context().newPage();
    await otherTab.goto("check/");
    await nearWidgetsStart(otherTab);
    await holds(jobBox(otherTab), "");
    await otherTab.goto(address);
    await announces(otherTab, "Runs on cpu_nodes");
    assert.ok(!(await jobBox(otherTab).inputValue()).includes(SECRET));

    const stored = await page.context().storageState({ indexedDB: true });
    assert.deepEqual(stored, { cookies: [], origins: [] });
  });
});

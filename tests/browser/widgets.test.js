import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { announces, copiedLink, openSite, sample } from "./harness.js";

const site = await openSite();
after(() => site.close());
afterEach(() => assert.deepEqual(site.faults.splice(0), []));

const SCRIPT =
  "#!/bin/bash\n#SBATCH -p group_borrow -t 30 --requeue -J hunter2\n./hunter2 > out.csv\n";

/** Opens the copied link in a fresh profile, where it must give the same answer. */
async function reopens(page, part) {
  const said = await announces(page, part);
  const link = await copiedLink(page);
  assert.equal(await announces(await site.visit(link), part), said);
  return link;
}

test("a job is pasted, answered and shared without its text", async () => {
  const page = await site.visit("check/");
  await page.locator("textarea").fill(SCRIPT);
  await announces(page, "Is borrowing enabled");
  for (let question = 0; question < 4; question++)
    await page.getByLabel("Yes", { exact: true }).nth(question).click();
  const link = await reopens(
    page,
    "Runs on group_borrow with QOS borrow. It may be restarted.",
  );
  await page.waitForURL(link);
  assert.doesNotMatch(link, /hunter2/);
  await page.getByLabel("Put my whole text").click();
  assert.equal(
    await (
      await site.visit(await copiedLink(page))
    )
      .locator("textarea")
      .inputValue(),
    SCRIPT,
  );
  assert.doesNotMatch(page.url(), /hunter2/);
});

test("a green answer says what was not checked, and a fix that would do harm is not applied", async () => {
  const page = await site.visit("check/");
  await page.locator("textarea").fill("sbatch -c 48 -t 12:00:00 fit.sh");
  await page
    .locator(".answer.yes")
    .getByText(/Not checked: .*node sizes.*fit\.sh/)
    .waitFor();
  await page
    .locator("textarea")
    .fill("#!/bin/bash\n#SBATCH --mem=4G\nls\n#SBATCH --mem-per-cpu=2G\n");
  await page.getByRole("button", { name: "Move it above" }).waitFor();
  assert.equal(
    await page.getByRole("button", { name: "Apply all safe fixes" }).count(),
    0,
  );
});

test("a hand-written link opens, and its markup stays text", async () => {
  await announces(
    await site.visit(
      "check/#paste=-p+group_borrow+-t+30+--requeue&answers=yyn-&borrowing=yes&cluster=essen",
    ),
    "breaks a rule",
  );
  const markup = encodeURIComponent(
    `'"></textarea><img src=x onerror=alert(1)>'`,
  );
  for (const tool of [
    "check",
    "fair-share",
    "explain",
    "interruption",
    "queue",
  ]) {
    const page = await site.visit(
      `${tool}/#paste=-p+${markup}&cluster=${markup}&hours=${markup}&groups=${markup}&${markup}=1`,
    );
    assert.equal(await page.locator(".widget img").count(), 0);
  }
  await (await site.visit("check/#z=AAAA")).getByText("damaged").waitFor();
});

test("fixes work by keyboard, and back and forward undo and redo them", async () => {
  const page = await site.visit("check/");
  await page.locator("textarea").fill("#!/bin/bash\n#SBATCH --mem=1.5G\n");
  await page.getByRole("button", { name: "Write 1536M" }).press("Enter");
  await announces(page, "Runs on");
  await page.locator("textarea:focus").waitFor();
  await page.goBack();
  await announces(page, "refuses");
  assert.match(await page.locator("textarea").inputValue(), /1\.5G/);
  await page.goForward();
  await page.getByLabel("Yes", { exact: true }).first().press("Space");
  await page.keyboard.press("ArrowRight");
  await page.getByRole("button", { name: "Add --no-requeue" }).waitFor();
  await page.locator("input:focus:checked").waitFor();
});

test("the marks under the box follow each edit", async () => {
  const page = await site.visit("check/");
  for (const text of [
    "a\nb\nc",
    "a\nx\ny\nc",
    "a\na\nc",
    "a\nc",
    "z\na\nc\nc",
    "#SBATCH --mem=16",
  ]) {
    await page.locator("textarea").fill(text);
    await page.waitForFunction(
      (text) => document.querySelector(".lines")?.textContent === `${text}\n`,
      text,
    );
  }
  assert.equal(await page.locator(".lines > .warning").count(), 1);
});

test("a dropped file keeps the bytes that sbatch would refuse", async () => {
  const page = await site.visit("check/");
  await page.locator("textarea").evaluate((box) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["#!/bin/bash\r\nls\r\n"], "job.sh"));
    box.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await announces(page, "Windows line ends");
});

test("the picker changes the cluster", async () => {
  const page = await site.visit("check/#paste=sbatch+job.sh");
  await page.getByLabel("Cluster").selectOption("yale");
  await reopens(page, "Runs on day");
  await announces(
    await site.visit("fair-share/#cluster=hkust"),
    "nothing to recover",
  );
});

test("the calculator follows its numbers, and its link reopens", async () => {
  const page = await site.visit("fair-share/");
  const before = await announces(page, "back at its share");
  await page.getByLabel("Cores that you used").fill("900");
  await page.getByLabel("Half-life, in days").fill("14");
  await page
    .getByLabel("We run this job")
    .fill("-c 500 -t 5-0 /home/hunter2/job.sh");
  await page.getByText("We run the job, then stop:").waitFor();
  assert.notEqual(await announces(page, "back at its share"), before);
  assert.doesNotMatch(await reopens(page, "back at its share"), /hunter2/);
});

test("Slurm's output in the checker leads to the right tool", async () => {
  for (const [file, part] of [
    ["preempt-default/sshare-a.txt", "group-beta is at"],
    ["commands/sacct-fields-D-P.txt", "13 jobs"],
    ["commands/squeue.txt", "next in line"],
  ]) {
    const page = await site.visit("check/");
    await page.locator("textarea").fill(sample(file));
    await page.getByRole("link", { name: "Open it in" }).click();
    await announces(page, part);
    assert.doesNotMatch(await copiedLink(page), /carol|beta/);
  }
});

test("the explainer, the interruption and the queue reopen from their links", async () => {
  const explainer = await site.visit("explain/");
  await explainer.getByRole("button", { name: "A pending reason" }).click();
  await reopens(explainer, "maintenance");
  await explainer.getByRole("button", { name: "Finished jobs" }).click();
  await reopens(explainer, "2 jobs");
  await explainer.getByRole("link", { name: "--time=02:00:00" }).click();
  await announces(explainer, "Runs on");
  const interruption = await site.visit("rcc/requeue/");
  await interruption.getByLabel("Minutes between").fill("60");
  await reopens(interruption, "it loses 30 minutes");
  const queue = await site.visit("centres/oldenburg/");
  await queue.getByLabel("Your time limit").fill("6");
  await reopens(queue, "at hour 6");
});

test("without JavaScript or WebAssembly the first answer reads, and says why it is fixed", async () => {
  const plain = await site.visit("", { javaScriptEnabled: false });
  const broken = await site.visit("about/");
  await broken.addInitScript(() => delete globalThis.WebAssembly);
  await broken.goto(site.url);
  for (const page of [plain, broken]) {
    await page.getByText("needs JavaScript and WebAssembly").waitFor();
    assert.match(
      await page.locator(".sentence").textContent(),
      /Runs on cpu_nodes/,
    );
  }
  site.faults.length = 0;
});

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { announces, copiedLink, openSite, sample } from "./harness.js";

const site = await openSite();
after(() => site.close());
afterEach(() => assert.deepEqual(site.faults.splice(0), []));

/** `hunter2` stands for whatever a link must not give away. */
const SCRIPT = `#!/bin/bash
#SBATCH -p group_borrow -t 30 --requeue -J hunter2
./hunter2 > out.csv
`;

function box(page) {
  return page.locator("textarea");
}

function button(page, name) {
  return page.getByRole("button", { name });
}

function yesChoices(page) {
  return page.getByLabel("Yes", { exact: true });
}

/** Opens the checker, and pastes this. */
async function check(text) {
  const page = await site.visit("check/");
  await box(page).fill(text);
  return page;
}

/** Opens the copied link in a fresh profile, where it must give the same answer. */
async function reopens(page, part) {
  const said = await announces(page, part);
  const link = await copiedLink(page);
  const reopened = await site.visit(link);
  assert.equal(await announces(reopened, part), said);
  return link;
}

test("a job is pasted, answered and shared without its text", async () => {
  const page = await check(SCRIPT);
  await announces(page, "Is borrowing enabled");
  for (let question = 0; question < 4; question++) {
    await yesChoices(page).nth(question).click();
  }
  const answer = "Runs on group_borrow with QOS borrow. It may be restarted.";
  const link = await reopens(page, answer);
  await page.waitForURL(link);
  assert.doesNotMatch(link, /hunter2/);

  await page.getByLabel("Put my whole text").click();
  const reopened = await site.visit(await copiedLink(page));
  assert.equal(await box(reopened).inputValue(), SCRIPT);
  assert.doesNotMatch(page.url(), /hunter2/);
});

test("a green answer says what was not checked, and a fix that would do harm is not applied", async () => {
  const page = await check("sbatch -c 48 -t 12:00:00 fit.sh");
  const greenAnswer = page.locator(".answer.yes");
  await greenAnswer.getByText(/Not checked: .*node sizes.*fit\.sh/).waitFor();

  await box(page).fill(
    "#!/bin/bash\n#SBATCH --mem=4G\nls\n#SBATCH --mem-per-cpu=2G\n",
  );
  await button(page, "Move it above").waitFor();
  assert.equal(await button(page, "Apply all safe fixes").count(), 0);
});

test("a hand-written link opens, and its markup stays text", async () => {
  const written = await site.visit(
    "check/#paste=-p+group_borrow+-t+30+--requeue&answers=yyn-&borrowing=yes&cluster=essen",
  );
  await announces(written, "breaks a rule");

  const markup = encodeURIComponent(
    `'"></textarea><img src=x onerror=alert(1)>'`,
  );
  const state = [
    `paste=-p+${markup}`,
    `cluster=${markup}`,
    `hours=${markup}`,
    `groups=${markup}`,
    `${markup}=1`,
  ].join("&");
  const tools = ["check", "fair-share", "explain", "interruption", "queue"];
  for (const tool of tools) {
    const page = await site.visit(`${tool}/#${state}`);
    assert.equal(await page.locator(".widget img").count(), 0);
  }

  const damaged = await site.visit("check/#z=AAAA");
  await damaged.getByText("damaged").waitFor();
});

test("fixes work by keyboard, and back and forward undo and redo them", async () => {
  const page = await check("#!/bin/bash\n#SBATCH --mem=1.5G\n");
  await button(page, "Write 1536M").press("Enter");
  await announces(page, "Runs on");
  await page.locator("textarea:focus").waitFor();

  await page.goBack();
  await announces(page, "refuses");
  assert.match(await box(page).inputValue(), /1\.5G/);

  await page.goForward();
  await yesChoices(page).first().press("Space");
  await page.keyboard.press("ArrowRight");
  await button(page, "Add --no-requeue").waitFor();
  await page.locator("input:focus:checked").waitFor();
});

test("the marks under the box follow each edit", async () => {
  const edits = [
    "a\nb\nc",
    "a\nx\ny\nc",
    "a\na\nc",
    "a\nc",
    "z\na\nc\nc",
    "#SBATCH --mem=16",
  ];
  const page = await site.visit("check/");
  for (const text of edits) {
    await box(page).fill(text);
    await page.waitForFunction(
      (lines) => document.querySelector(".lines")?.textContent === lines,
      `${text}\n`,
    );
  }
  assert.equal(await page.locator(".lines > .warning").count(), 1);
});

test("a dropped file keeps the bytes that sbatch would refuse", async () => {
  const page = await site.visit("check/");
  await box(page).evaluate((target) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["#!/bin/bash\r\nls\r\n"], "job.sh"));
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true });
    target.dispatchEvent(drop);
  });
  await announces(page, "Windows line ends");
});

test("the picker changes the cluster", async () => {
  const checker = await site.visit("check/#paste=sbatch+job.sh");
  await checker.getByLabel("Cluster").selectOption("yale");
  await reopens(checker, "Runs on day");

  const calculator = await site.visit("fair-share/#cluster=hkust");
  await announces(calculator, "nothing to recover");
});

test("the calculator follows its numbers, and its link reopens", async () => {
  const page = await site.visit("fair-share/");
  const before = await announces(page, "back at its share");

  const job = "-c 500 -t 5-0 /home/hunter2/job.sh";
  await page.getByLabel("Cores that you used").fill("900");
  await page.getByLabel("Half-life, in days").fill("14");
  await page.getByLabel("We run this job").fill(job);
  await page.getByText("We run the job, then stop:").waitFor();
  assert.notEqual(await announces(page, "back at its share"), before);

  const link = await reopens(page, "back at its share");
  assert.doesNotMatch(link, /hunter2/);
});

test("Slurm's output in the checker leads to the right tool", async () => {
  const outputs = [
    { file: "preempt-default/sshare-a.txt", answer: "group-beta is at" },
    { file: "commands/sacct-fields-D-P.txt", answer: "13 jobs" },
    { file: "commands/squeue.txt", answer: "next in line" },
  ];
  for (const { file, answer } of outputs) {
    const page = await check(sample(file));
    await page.getByRole("link", { name: "Open it in" }).click();
    await announces(page, answer);
    assert.doesNotMatch(await copiedLink(page), /carol|beta/);
  }
});

test("the explainer, the interruption and the queue reopen from their links", async () => {
  const explainer = await site.visit("explain/");
  await button(explainer, "A pending reason").click();
  await reopens(explainer, "maintenance");
  await button(explainer, "Finished jobs").click();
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
  const withoutScripts = await site.visit("", { javaScriptEnabled: false });
  const withoutWasm = await site.visit("about/");
  await withoutWasm.addInitScript(() => delete globalThis.WebAssembly);
  await withoutWasm.goto(site.url);

  for (const page of [withoutScripts, withoutWasm]) {
    await page.getByText("needs JavaScript and WebAssembly").waitFor();
    const sentence = await page.locator(".sentence").textContent();
    assert.match(sentence, /Runs on cpu_nodes/);
  }
  // The missing WebAssembly has caused a script error, as it should.
  site.faults.length = 0;
});

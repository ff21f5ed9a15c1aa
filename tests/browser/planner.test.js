// The planner: its form, its scripts and its link.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { check, jobBox } from "./support/checker.js";
import { useSite } from "./support/harness.js";
import {
  PHONE,
  announces,
  button,
  copied,
  copiedLink,
  eventually,
  follow,
  holds,
  isInView,
  link,
  pasteOver,
  reload,
  reopens,
  startAllWidgets,
} from "./support/widgets.js";

const site = useSite();

const COMMAND = `./fit --token='s3cret <b>' "$HOME/data.csv"`;

function command(page) {
  return page.getByLabel("Your command");
}

function radio(within, name) {
  return within.getByRole("radio", { name });
}

test("the form gives a script to copy, download and open in the checker", async () => {
  const page = await site.visit("plan/");
  await radio(page, "GPU training").check();
  await holds(page.getByRole("textbox", { name: "GPUs" }), "1");
  await page.getByRole("textbox", { name: "Cores" }).fill("8");
  await page.getByLabel("Memory (GB)").fill("64");
  await page.getByLabel("Time (hours)").fill("10");
  await command(page).fill(COMMAND);
  await announces(
    page,
    "Use gpu_nodes for 8 cores, 64 GiB and 1 GPU for 10 hours",
  );

  const script = await copied(page, "Copy script");
  assert.match(script, /^#!\/bin\/bash\n[^]*--mem=64G\n#SBATCH --gres=gpu:1\n/);
  assert.ok(script.endsWith(`\n${COMMAND}\n`), script);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download job.sh").click(),
  ]);
  assert.equal(download.suggestedFilename(), "job.sh");
  assert.equal(readFileSync(await download.path(), "utf8"), script);

  await follow(link(page, "Open in the checker"));
  await holds(jobBox(page), script);
  await announces(page, "Runs on gpu_nodes");
  assert.doesNotMatch(page.url(), /s3cret|data\.csv/);
});

test("the link reopens the same choice, and the command stays in the tab", async () => {
  const page = await site.visit("plan/#cluster=yale&cpus=8&time=10");
  await command(page).fill(COMMAND);
  await radio(page, "scavenge").check();
  assert.match(await copied(page, "Copy script"), /--requeue\n/);

  const address = await reopens(site, page, "Use day for 8 cores");
  assert.doesNotMatch(address + page.url(), /s3cret|fit/);
  const reopened = await site.visit(address);
  await eventually(async () =>
    assert.ok(await radio(reopened, "scavenge").isChecked()),
  );
  await holds(command(reopened), "");

  await reload(page);
  await holds(command(page), COMMAND);
});

test("a question is asked only while it would change the plan", async () => {
  const page = await site.visit("plan/#time=1");
  const borrowing = page.getByRole("group", { name: "Is borrowing enabled" });
  await radio(borrowing, /^No$/).check();
  await radio(page, "group_borrow").waitFor({ state: "detached" });
  await borrowing.waitFor();

  await page.getByLabel("Time (hours)").fill("5");
  await borrowing.waitFor({ state: "detached" });
  assert.equal(
    await page.getByText("Is it safe to restart?").isVisible(),
    false,
  );
});

test("answers about restarting go with the command that they were for", async () => {
  const page = await site.visit("plan/#cluster=yale&answers=yyy-");
  await command(page).fill("gmx mdrun");
  assert.match(await copiedLink(page), /answers=yyy/);
  await pasteOver(command(page), "python other.py");
  assert.doesNotMatch(await copiedLink(page), /answers/);
});

test("what cannot be read is named at its field, and no script stays", async () => {
  const page = await site.visit("plan/");
  const time = page.getByLabel("Time (hours)");
  await time.fill("24:00");
  await page.getByText("could be hours or minutes").waitFor();
  assert.equal(await time.getAttribute("aria-invalid"), "true");
  assert.equal(await button(page, "Copy script").count(), 0);
  await time.fill("90 min");
  await announces(page, "for 1 hour 30 minutes");
});

test("where nothing fits, the nearest change can be taken, and Back undoes it", async () => {
  const page = await site.visit("plan/#cluster=yale&time=240");
  await announces(page, "No partition");
  await button(page, "Plan that").click();
  await announces(page, "Use week for 4 cores and 16 GiB for 7 days");
  await page.goBack();
  await announces(page, "No partition");
});

test("the whole form works by keyboard", async () => {
  const page = await site.visit("plan/#cluster=yale");
  await radio(page, "One program").focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Tab");
  await page.keyboard.type("256");
  await announces(page, "Use day for 256 cores");
  await radio(page, "1. day").focus();
  await page.keyboard.press("ArrowDown");
  await page.getByText("--partition=mpi").waitFor();
  await page.keyboard.press("ArrowDown");
  await page.getByText("--partition=scavenge").waitFor();
});

test("the checker hands a list of needs to the planner", async () => {
  const page = await check(site, "8 cores, 64 GB, 10 hours, one GPU");
  await follow(link(page, /Open it in/));
  await announces(
    page,
    "Use gpu_nodes for 8 cores, 64 GiB and 1 GPU for 10 hours",
  );
});

test("the front page plans a job, and carries it to the planner", async () => {
  const page = await site.visit("");
  await startAllWidgets(page);
  await command(page).fill(COMMAND);
  await page.getByLabel("Time (hours)").fill("1");
  await follow(link(page, "Compare all places"));
  await announces(page, "8 cores and 64 GiB for 1 hour");
  await holds(command(page), COMMAND);
});

test("on a phone the answer stays in view while the reader types", async () => {
  const page = await site.visit("plan/", PHONE);
  await page.getByRole("textbox", { name: "GPUs" }).fill("1");
  await command(page).focus();
  const brief = page.locator(".brief", { hasText: "gpu_nodes" });
  await eventually(async () => assert.ok(await isInView(brief)));
});

// The checker's box, and the cluster that it is checked for.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, clusterPicker, jobBox } from "./support/checker.js";
import { useSite } from "./support/harness.js";
import { announces, eventually, reopens } from "./support/widgets.js";

const site = useSite();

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
  const lines = page.locator(".lines");
  for (const text of edits) {
    await jobBox(page).fill(text);
    await eventually(async () => {
      assert.equal(await lines.textContent(), `${text}\n`);
    });
  }
  assert.equal(await lines.locator("> .warning").count(), 1);
});

test("a dropped file keeps the bytes that sbatch would refuse", async () => {
  const page = await site.visit("check/");
  await jobBox(page).evaluate((target) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["#!/bin/bash\r\nls\r\n"], "job.sh"));
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true });
    target.dispatchEvent(drop);
  });
  await announces(page, "Windows line ends");
});

test("the picker changes the cluster", async () => {
  const page = await check(site, "sbatch job.sh");
  await clusterPicker(page).selectOption("yale");
  await reopens(site, page, "Runs on day");
});

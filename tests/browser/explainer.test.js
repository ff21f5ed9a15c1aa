// The explainer of Slurm's output.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "./support/checker.js";
import { useSite } from "./support/harness.js";
import { recorded } from "./support/samples.js";
import {
  announces,
  button,
  copiedLink,
  follow,
  link,
  reopens,
} from "./support/widgets.js";

const site = useSite();

test("the explainer's examples reopen from their links, and lead to the checker", async () => {
  const page = await site.visit("explain/");
  await button(page, "A pending reason").click();
  await reopens(site, page, "maintenance");
  await button(page, "Finished jobs").click();
  await reopens(site, page, "2 jobs");
  await follow(link(page, "--time=02:00:00"));
  await announces(page, "Runs on");
});

test("sacct's and squeue's output in the checker leads to the explainer", async () => {
  const outputs = [
    { file: "commands/sacct-fields-D-P.txt", answer: "13 jobs" },
    { file: "commands/squeue.txt", answer: "next in line" },
  ];
  for (const { file, answer } of outputs) {
    const page = await check(site, recorded(file));
    await follow(link(page, "Open it in"));
    await announces(page, answer);
    assert.doesNotMatch(await copiedLink(page), /carol|beta/);
  }
});

// The fair-share calculator.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "./support/checker.js";
import { useSite } from "./support/harness.js";
import { SECRET, recorded } from "./support/samples.js";
import {
  announces,
  copiedLink,
  follow,
  link,
  reopens,
} from "./support/widgets.js";

const site = useSite();

function field(page, name) {
  return page.getByRole("textbox", { name });
}

test("the calculator follows its numbers, and its link reopens", async () => {
  const page = await site.visit("fair-share/");
  const before = await announces(page, "back at its share");

  await field(page, "Cores that you used").fill("900");
  await field(page, "Half-life, in days").fill("14");
  await field(page, "We run this job").fill(
    `-c 500 -t 5-0 /home/${SECRET}/job.sh`,
  );
  await page.getByText("We run the job, then stop:").waitFor();
  assert.notEqual(await announces(page, "back at its share"), before);

  const address = await reopens(site, page, "back at its share");
  assert.ok(!address.includes(SECRET));
});

test("a cluster without fair-share has nothing to recover", async () => {
  const page = await site.visit("fair-share/#cluster=hkust");
  await announces(page, "nothing to recover");
});

test("sshare's output in the checker leads to the calculator", async () => {
  const page = await check(site, recorded("preempt-default/sshare-a.txt"));
  await follow(link(page, "Open it in"));
  await announces(page, "group-beta is at");
  assert.doesNotMatch(await copiedLink(page), /carol|beta/);
});

test("the answer that stays in view ends above the notes", async () => {
  const page = await site.visit("fair-share/");
  await announces(page, "back at its share");
  await page.setViewportSize({ width: 1280, height: 860 });
  await page
    .getByRole("button", { name: "Copy link" })
    .scrollIntoViewIfNeeded();
  const answer = await page.locator(".bench .outlook").boundingBox();
  const notes = await page.locator(".bench .more").boundingBox();
  assert.ok(answer.y + answer.height <= notes.y);
});

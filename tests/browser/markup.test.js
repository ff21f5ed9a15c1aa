// Markup in a job stays text, however the job arrives.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { check, jobBox, wholeTextTick } from "./support/checker.js";
import { useSite } from "./support/harness.js";
import { withPaste } from "./support/samples.js";
import { repository } from "./support/site.js";
import {
  TOOLS,
  announces,
  copiedLink,
  holds,
  reload,
} from "./support/widgets.js";

const MARKUP = `'"></textarea><img src=x onerror=alert(1)>'`;
const JOB = `#!/bin/bash
#SBATCH -p '</textarea><img src=x>'
echo ${MARKUP} &amp; &lt;`;

/** The shipped site, with a page that has the job in a fence. */
const source = mkdtempSync(join(tmpdir(), "clusterdocs-"));
cpSync(join(repository, "content"), source, { recursive: true });
writeFileSync(
  join(source, "docs/fence.md"),
  ["# Fence", "", "```clusterdocs-check", JOB, "```"].join("\n"),
);
const site = useSite({ source });
after(() => rmSync(source, { recursive: true }));

async function hasNoImage(page) {
  assert.equal(await page.getByRole("main").locator("img").count(), 0);
}

async function showsJobAsText(page) {
  await holds(jobBox(page), JOB);
  await announces(page, "</textarea><img src=x>");
  await hasNoImage(page);
}

test("markup stays text in a pasted job, after a reload and in its link", async () => {
  const page = await check(site, JOB);
  await wholeTextTick(page).check();
  await showsJobAsText(page);
  await reload(page);
  await showsJobAsText(page);
  await showsJobAsText(await site.visit(await copiedLink(page)));
});

test("markup stays text in a fence, before and after hydration", async () => {
  const inert = await site.newTab({ javaScriptEnabled: false });
  await inert.goto("fence/");
  await showsJobAsText(inert);
  await showsJobAsText(await site.visit("fence/"));
});

test("markup stays text in each field of a hand-written link", async () => {
  await showsJobAsText(await site.visit(`check/${withPaste(JOB)}`));

  const markup = encodeURIComponent(MARKUP);
  const state = [
    `paste=-p+${markup}`,
    `cluster=${markup}`,
    `hours=${markup}`,
    `groups=${markup}`,
    `${markup}=1`,
  ].join("&");
  for (const tool of TOOLS) {
    const page = await site.visit(`${tool}/#${state}`);
    await page.getByRole("alert").getByText("does not have").waitFor();
    await hasNoImage(page);
  }
});

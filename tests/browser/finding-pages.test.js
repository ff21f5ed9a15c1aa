// The page that each finding links to.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check, jobBox } from "./support/checker.js";
import { withCacheOffAndOn } from "./support/harness.js";
import { repository } from "./support/site.js";
import { follow, holds, link } from "./support/widgets.js";

const CODES = readdirSync(join(repository, "tests/findings"))
  .filter((name) => name.endsWith(".toml"))
  .map((name) => name.replace(".toml", ""));

/** Runs in the page, since opening each of these pages would take minutes. */
async function withoutTwoExamples(addresses) {
  const lacking = [];
  for (const address of addresses) {
    const markup = await (await fetch(address)).text();
    const page = new DOMParser().parseFromString(markup, "text/html");
    const parts = [...page.querySelectorAll("main :is(h2, pre)")];
    const outline = parts.map((part) => part.id || part.localName).join(" ");
    if (!/wrong( pre)+ right pre/.test(outline)) {
      lacking.push(`${address}: ${outline}`);
    }
  }
  return lacking;
}

withCacheOffAndOn((site) => {
  test("a finding leads to what to do, and Back returns to the job", async () => {
    const script = "#!/bin/bash\nls\n#SBATCH --gpus=1\n";
    const page = await check(site, script);
    await follow(link(page, "late-directive"));
    const text = await page.getByRole("main").innerText();
    assert.match(
      text,
      /Put all directives first.*Wrong.*#SBATCH.*Right.*#SBATCH/s,
    );

    await site.goBack(page);
    await holds(jobBox(page), script);
  });

  test("every finding's page shows a wrong and a right example", async () => {
    const page = await site.visit("findings/");
    const addresses = CODES.map((code) => `${site.url}findings/${code}/`);
    assert.ok(addresses.length > 0);
    assert.deepEqual(await page.evaluate(withoutTwoExamples, addresses), []);
  });
});

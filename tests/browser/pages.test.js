// What every page has: the search, copy buttons and the menu.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./support/harness.js";
import { searchFor } from "./support/search.js";
import { PHONE, button, clipboardText, link } from "./support/widgets.js";

const site = useSite();

test("search finds options, survives a typo, and works by keyboard", async () => {
  const searches = [
    { query: "--exclusive", found: "HKUST" },
    { query: "snakmeake", found: "Snakemake" },
    { query: "--rerun-incomplete", found: "Snakemake" },
  ];
  const page = await site.visit("about/");
  await page.keyboard.press("/");
  for (const { query, found } of searches) {
    await page.getByRole("searchbox").fill(query);
    const best = page.locator(".search li:first-child", { hasText: found });
    await best.locator("mark").first().waitFor();
  }

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(/#.*snakemake/);
});

test("the search leads with the page that a code or an option is about", async () => {
  const searches = [
    { query: "late-directive", url: /findings\/late-directive\/$/ },
    { query: "time-limit", url: /findings\/time-limit\/$/ },
    { query: "--requeue", url: /rcc\/requeue\/$/ },
    { query: "--time-min", url: /findings\// },
    { query: "fairshare", url: /rcc\/accounting\/$/ },
  ];
  for (const { query, url } of searches) {
    const page = await site.visit("about/");
    await page.keyboard.press("/");
    await searchFor(page, query);
    const best = page.getByRole("dialog").getByRole("link").first();
    assert.match(await best.getAttribute("href"), url);
  }
});

test("code is copied, and the menu opens on a phone", async () => {
  const page = await site.visit("rcc/sharing/", PHONE);
  await button(page, "Copy").click();
  assert.match(await clipboardText(page), /^#!\/bin\/bash\n#SBATCH/);

  await button(page, "Pages").click();
  await link(page, "About this site").click();
  await page.waitForURL(/about/);
});

/** Runs in the page. Code scrolls, so its whole first line must be clear of the button. */
function coversCode(copier) {
  const pre = copier.parentElement.querySelector("pre");
  const code = pre.querySelector("code").getBoundingClientRect();
  const { left, bottom } = copier.getBoundingClientRect();
  return left < pre.getBoundingClientRect().right && bottom > code.top;
}

test("the copy button covers no code, on a phone or a desk", async () => {
  for (const screen of [PHONE, undefined]) {
    const page = await site.visit("rcc/sharing/", screen);
    const copier = button(page, "Copy");
    assert.equal(await copier.evaluate(coversCode), false);
    await copier.evaluate((it) => (it.textContent = "Selected"));
    assert.equal(await button(page, "Selected").evaluate(coversCode), false);
  }
});

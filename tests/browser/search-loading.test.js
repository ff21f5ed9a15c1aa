// The search on a slow or failing connection.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./support/harness.js";
import { searchFor } from "./support/search.js";
import { eventually } from "./support/widgets.js";

const site = useSite();

const SCRIPT = /search[^/]*\.js/;

/** Fails the next such request, and no later one. */
function failOnce(page, url) {
  return page.route(url, (route) => route.abort(), { times: 1 });
}

test("what is typed while the search loads is searched for", async () => {
  const page = await site.visit("about/");
  const held = [];
  await page.route(SCRIPT, (route) => held.push(route));
  await page.keyboard.type("/snakx");
  await page.keyboard.press("Backspace");
  await eventually(async () => assert.equal(held.length, 1));
  await held[0].continue();

  await page.getByRole("searchbox").waitFor();
  await page.keyboard.type("emake");
  assert.equal(await page.getByRole("searchbox").inputValue(), "snakemake");
  await page.getByText("Best matches").waitFor();
});

test("the search opens at the next try after its script failed", async () => {
  const page = await site.visit("about/");
  await failOnce(page, SCRIPT);
  await page.keyboard.press("Control+k");
  await page.getByRole("alert").getByText("could not be loaded").waitFor();
  await page.keyboard.press("Control+k");
  await searchFor(page, "snakemake");
});

test("the search recovers once its index can be fetched", async () => {
  const page = await site.visit("about/");
  await page.route(/index\.json/, (route) => route.abort());
  await page.keyboard.press("/");
  await page.getByRole("searchbox").fill("snakemake");
  await page.getByText("could not be loaded").waitFor();

  await page.unrouteAll();
  await searchFor(page, "requeue");
});

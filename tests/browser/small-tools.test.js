// "What an interruption costs" and "Who starts first", inside pages of prose.
import { test } from "node:test";
import { useSite } from "./support/harness.js";
import { reopens, startAllWidgets } from "./support/widgets.js";

const site = useSite();

test("the interruption follows its field, and its link reopens", async () => {
  const page = await site.visit("rcc/requeue/");
  await startAllWidgets(page);
  await page.getByLabel("Minutes between").fill("60");
  await reopens(site, page, "it loses 30 minutes");
});

test("the queue follows its slider, and its link reopens", async () => {
  const page = await site.visit("centres/oldenburg/");
  await startAllWidgets(page);
  await page.getByRole("slider", { name: "Your time limit" }).fill("6");
  await reopens(site, page, "at hour 6");
});

// The map: its point, its keys and its table.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./support/harness.js";
import { grabPoint, placeOnMap, point } from "./support/planner.js";
import {
  PHONE,
  announces,
  eventually,
  follow,
  holds,
  link,
  startAllWidgets,
} from "./support/widgets.js";

const site = useSite();

function pointSays(page, text) {
  return eventually(async () => {
    assert.equal(await point(page).getAttribute("aria-valuetext"), text);
  });
}

test("the keys take the point across an edge, and the form follows", async () => {
  const page = await site.visit("plan/#cluster=yale&cpus=96&time=24");
  await pointSays(page, "96 cores and 16 GiB for 1 day: day.");
  await point(page).press("ArrowRight");
  await pointSays(page, "96 cores and 16 GiB for 2 days: week.");
  await holds(page.getByLabel("Time (hours)"), "48");
  await announces(page, "Use week");
  await page.keyboard.press("ArrowUp");
  await pointSays(
    page,
    "No partition takes and suits 128 cores and 16 GiB for 2 days.",
  );
});

test("the map stays still while the questions above it come and go", async () => {
  const page = await site.visit("plan/#time=4");
  const top = async () =>
    Math.round((await page.locator(".plot").boundingBox()).y);
  await point(page).focus();
  const before = await top();
  await page.keyboard.press("ArrowRight");
  await page
    .getByText("Is borrowing enabled")
    .first()
    .waitFor({ state: "detached" });
  await eventually(async () =>
    assert.ok(Math.abs((await top()) - before) <= 1),
  );
});

test("a dragged point says where it is, and changes the plan once it is let go", async () => {
  const page = await site.visit("plan/#cluster=yale&cpus=4&time=3");
  await grabPoint(page);
  const { x, y } = await placeOnMap(page, 0.9, 0);
  await page.mouse.move(x, y + 30);
  await pointSays(page, "1 core and 16 GiB for 7 days: week.");
  await holds(page.getByLabel("Time (hours)"), "3");
  await page.mouse.up();
  await announces(page, "Use week for 1 core and 16 GiB for 7 days");
});

test("a tap on a phone moves the point, and the planner takes it over", async () => {
  const page = await site.visit("rcc/choosing/", { ...PHONE, hasTouch: true });
  await startAllWidgets(page);
  await page.locator(".plot").tap({ position: { x: 2, y: 220 } });
  await pointSays(page, "1 core and 16 GiB for 5 minutes: cpu_nodes.");
  await follow(link(page, "Plan this job"));
  await announces(page, "1 core and 16 GiB for 5 minutes");
});

test("another axis and another amount each give a new map", async () => {
  const page = await site.visit("plan/#cluster=yale");
  const names = page.locator(".plot .name");
  await page.getByRole("radio", { name: "Memory" }).check();
  await page.locator(".key").getByText("bigmem").waitFor();
  await page.getByRole("textbox", { name: "GPUs" }).fill("1");
  await eventually(async () => {
    assert.ok((await names.allTextContents()).includes("gpu"));
  });
});

test("without JavaScript, Essen's map shows its edges and paths, and so does its table", async () => {
  const page = await site.newTab({ ...PHONE, javaScriptEnabled: false });
  await page.goto("rcc/choosing/");
  assert.deepEqual(await page.locator(".time.edge").allTextContents(), [
    "2h",
    "4h",
  ]);
  await page.getByText(/group_owned_<account>, for owners/).waitFor();
  await page.getByText(/group_borrow, borrowed: up to 4 hours/).waitFor();
  await page.getByText("The map as a table").click();
  await page
    .getByRole("row", { name: /over 2 hours, up to 4 hours.*group_borrow/ })
    .waitFor();
});

test("each centre's page has its map", async () => {
  for (const centre of ["bonn", "oldenburg", "hkust", "yale"]) {
    const page = await site.visit(`centres/${centre}/`);
    assert.equal(await point(page).count(), 1, centre);
  }
});

// What a reader does with the planner and the map.

/** @import { Locator, Page } from "playwright-core" */

/** @param {Page | Locator} within */
export function point(within) {
  return within.getByRole("slider", { name: "Your job on the map" });
}

/**
 * The place on the screen that is this far across and up the map.
 * @param {Page} page
 * @param {number} across From 0 to 1.
 * @param {number} up
 */
export async function placeOnMap(page, across, up) {
  const box = await page.locator(".plot").boundingBox();
  if (!box) {
    throw new Error("The map is not shown.");
  }
  return { x: box.x + across * box.width, y: box.y + (1 - up) * box.height };
}

/**
 * Presses the mouse on the point, and keeps it down.
 * @param {Page} page
 */
export async function grabPoint(page) {
  await page
    .locator(".plot")
    .evaluate((plot) =>
      plot.scrollIntoView({ block: "center", behavior: "instant" }),
    );
  await point(page).hover();
  await page.mouse.down();
}

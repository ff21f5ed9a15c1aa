// Times the map's answer to a moving point, from inside the page.
import { median } from "./latency.js";
import { grabPoint, placeOnMap, point } from "./planner.js";

/** @import { Page } from "playwright-core" */

const MOVES = 40;

/**
 * Runs in the page. An event that moves the point counts, until the page is laid out.
 * @param {string} type
 */
function watch(type) {
  /** @type {number[]} */
  const times = [];
  const place = () => document.querySelector(".place")?.textContent;
  let start = 0;
  let earlier = place();
  addEventListener(type, () => (start = performance.now()), { capture: true });
  // The window hears it last, when the widget's effects have run.
  addEventListener(type, () => {
    document.body.getBoundingClientRect();
    const elapsed = performance.now() - start;
    if (place() !== earlier) {
      times.push(elapsed);
    }
    earlier = place();
  });
  return times;
}

/** @param {number[]} times */
function summary(times) {
  if (times.length < MOVES / 4) {
    throw new Error("The map has not followed the point.");
  }
  return `${median(times)} ms, and ${Math.round(Math.max(...times))} at most`;
}

/**
 * Up the diagonal and down again.
 * @param {Page} page
 */
export async function timeDragging(page) {
  await grabPoint(page);
  const times = await page.evaluateHandle(watch, "pointermove");
  for (let move = 0; move < MOVES; move++) {
    const along = 1 - Math.abs((2 * move) / MOVES - 1);
    const { x, y } = await placeOnMap(page, along, along);
    await page.mouse.move(x, y);
  }
  await page.mouse.up();
  return summary(await times.jsonValue());
}

/**
 * The same way by keys. In the planner, each also makes a new plan.
 * @param {Page} page
 */
export async function timeKeys(page) {
  await point(page).focus();
  const times = await page.evaluateHandle(watch, "keydown");
  for (let move = 0; move < MOVES; move++) {
    const keys = move < MOVES / 2 ? ["Right", "Up"] : ["Left", "Down"];
    await page.keyboard.press(`Arrow${keys[move % 2]}`);
  }
  return summary(await times.jsonValue());
}

/**
 * Another axis needs a whole new map.
 * @param {Page} page
 */
export function timeNewMap(page) {
  const memory = page.getByRole("radio", { name: "Memory" });
  return memory.evaluate(async (/** @type {HTMLElement} */ radio) => {
    const start = performance.now();
    radio.click();
    await new Promise((drawn) => setTimeout(drawn));
    document.body.getBoundingClientRect();
    return Math.round(performance.now() - start);
  });
}

// Times a widget's answer to keystrokes and pastes, from inside the page.

/** @import { Locator, Page } from "playwright-core" */
/** @typedef {{ keystroke: number[], pause: number[] }} Times In milliseconds. */

/** Longer than the pauses after which a widget finishes its answer, and saves. */
const SETTLING_MS = 700;

/**
 * Runs in the page, so it can use nothing else from this file.
 * @returns {Times} These lists grow with each keystroke.
 */
function watchKeystrokes() {
  /** @type {Times} */
  const times = { keystroke: [], pause: [] };
  const answer = () => document.querySelector(".answer")?.textContent;
  let earlierAnswer = answer();
  let pressedAt = 0;
  let isPauseDue = false;

  const notePress = () => {
    earlierAnswer = answer();
    pressedAt = performance.now();
  };
  addEventListener("keydown", notePress, { capture: true });

  // The window hears it last, when the widget's effects have run.
  addEventListener("input", () => {
    // Asking for a size forces the layout.
    document.body.getBoundingClientRect();
    const elapsed = performance.now() - pressedAt;
    if (answer() === earlierAnswer) {
      throw new Error("The answer has not followed the keystroke.");
    }
    times.keystroke.push(elapsed);
    isPauseDue = true;
  });

  /** Until the page is free for another task, and laid out. */
  function timePause() {
    const start = performance.now();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      document.body.getBoundingClientRect();
      times.pause.push(performance.now() - start);
    };
    port2.postMessage(null);
  }

  // The first timer to fire after a keystroke is that of the pause.
  const startTimer = window.setTimeout.bind(window);
  /** @type {(task: () => void, delay: number) => number} */
  const startWatchedTimer = (task, delay) =>
    startTimer(() => {
      if (isPauseDue) {
        isPauseDue = false;
        timePause();
      }
      task();
    }, delay);
  Object.assign(window, { setTimeout: startWatchedTimer });
  return times;
}

/** @param {number[]} numbers */
export function median(numbers) {
  const sorted = numbers.toSorted((one, other) => one - other);
  return Math.round(sorted[Math.floor(sorted.length / 2)]);
}

/**
 * Types each key over one character of the box, which must change the answer.
 * @param {Locator} box
 * @param {number} position
 * @param {string} keys
 */
export async function medianTimes(box, position, keys) {
  const page = box.page();
  await box.focus();
  await page.waitForTimeout(SETTLING_MS);
  const watched = await page.evaluateHandle(watchKeystrokes);
  for (const key of keys) {
    await box.evaluate((/** @type {HTMLTextAreaElement} */ area, start) => {
      area.setSelectionRange(start, start + 1);
    }, position);
    await page.keyboard.press(key);
    await page.waitForTimeout(SETTLING_MS);
  }
  const { keystroke, pause } = await watched.jsonValue();
  return { keystroke: median(keystroke), pause: median(pause) };
}

/**
 * Runs in the page: from an edit of the box to the laid-out answer.
 * @param {HTMLTextAreaElement} box
 */
async function timeEdit(box) {
  const answer = /** @type {Element} */ (document.querySelector(".parts"));
  const changed = new Promise((seen) => {
    const changes = { childList: true, characterData: true, subtree: true };
    new MutationObserver(seen).observe(answer, changes);
  });
  const start = performance.now();
  box.dispatchEvent(new Event("input", { bubbles: true }));
  await changed;
  await new Promise((drawn) => setTimeout(drawn));
  document.body.getBoundingClientRect();
  return performance.now() - start;
}

/**
 * Leaves out the time in which the browser lays out the pasted text itself.
 * @param {Locator} box
 * @param {string[]} texts
 */
export async function medianPasteTime(box, texts) {
  const times = [];
  for (const text of texts) {
    await box.evaluate((/** @type {HTMLTextAreaElement} */ area, value) => {
      area.value = value;
    }, text);
    await box.page().waitForTimeout(SETTLING_MS);
    times.push(await box.evaluate(timeEdit));
  }
  return median(times);
}

/**
 * @param {Page} page
 * @param {number} rate
 */
export async function slowCpu(page, rate) {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Emulation.setCPUThrottlingRate", { rate });
}

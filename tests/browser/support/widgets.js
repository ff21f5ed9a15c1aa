// What a reader does with any widget, and sees of it.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

/** @import { Locator, Page } from "playwright-core" */

const PATIENCE_MS = 15_000;
const RETRY_MS = 50;

export const TOOLS = [
  "plan",
  "check",
  "fair-share",
  "explain",
  "interruption",
  "queue",
];
export const PHONE = { viewport: { width: 360, height: 700 } };

/**
 * Tries until the assertions hold, and otherwise throws their last error.
 * @template Result
 * @param {() => Result | Promise<Result>} attempt
 */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    try {
      return await attempt();
    } catch {
      await sleep(RETRY_MS);
    }
  }
  return attempt();
}

/**
 * Waits for a tool's own widget, and for embedded ones on the screen.
 * @param {Page} page
 */
export async function nearWidgetsStart(page) {
  await page.waitForFunction(() =>
    [...document.querySelectorAll(".widget:not(.live)")].every((widget) => {
      const { top, bottom } = widget.getBoundingClientRect();
      const isOffScreen = top >= innerHeight || bottom <= 0;
      return widget.hasAttribute("data-embedded") && isOffScreen;
    }),
  );
}

/**
 * Scrolls to each widget in turn, so that it starts.
 * @param {Page} page
 */
export async function startAllWidgets(page) {
  for (const widget of await page.locator(".widget").all()) {
    await widget.evaluate((element) => element.scrollIntoView());
    await widget.and(page.locator(".live")).waitFor({ state: "attached" });
  }
}

/** @param {Page} page */
export async function reload(page) {
  await page.reload();
  await nearWidgetsStart(page);
}

/**
 * Follows a link to a tool's page.
 * @param {Locator} link
 */
export async function follow(link) {
  const page = link.page();
  await Promise.all([page.waitForEvent("load"), link.click()]);
  await nearWidgetsStart(page);
}

/**
 * @param {Page | Locator} within
 * @param {string | RegExp} name
 */
export function button(within, name) {
  return within.getByRole("button", { name });
}

/**
 * @param {Page | Locator} within
 * @param {string | RegExp} name
 */
export function link(within, name) {
  return within.getByRole("link", { name });
}

/**
 * Waits until the first widget announces this, and returns all that it says.
 * @param {Page} page
 * @param {string | RegExp} part
 */
export function announces(page, part) {
  const status = page.getByRole("main").getByRole("status").first();
  return eventually(async () => {
    const said = (await status.textContent()) ?? "";
    const isSaid =
      typeof part === "string" ? said.includes(part) : part.test(said);
    assert.ok(isSaid, `"${part}" is not in "${said}"`);
    return said;
  });
}

/**
 * Waits until a field holds exactly this.
 * @param {Locator} field
 * @param {string} text
 */
export function holds(field, text) {
  return eventually(async () => assert.equal(await field.inputValue(), text));
}

/**
 * Pastes from the clipboard, at the caret.
 * @param {Page} page
 * @param {string} text
 */
export async function paste(page, text) {
  await page.evaluate((copy) => navigator.clipboard.writeText(copy), text);
  await page.keyboard.press("ControlOrMeta+V");
}

/**
 * Selects all that a field holds, and pastes this over it.
 * @param {Locator} field
 * @param {string} text
 */
export async function pasteOver(field, text) {
  await field.press("ControlOrMeta+A");
  await paste(field.page(), text);
  await holds(field, text);
}

/** @param {Page} page */
export function clipboardText(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}

/**
 * Presses the first button of this name, and returns what it has copied.
 * @param {Page | Locator} within
 * @param {string} name
 */
export async function copied(within, name) {
  const copier = button(within, name).first();
  const page = copier.page();
  await page.evaluate(() => navigator.clipboard.writeText(""));
  // It is not ready while part of the program is on its way.
  return eventually(async () => {
    await copier.click();
    const text = await clipboardText(page);
    assert.notEqual(text, "", `"${name}" has copied nothing`);
    return text;
  });
}

/** @param {Page | Locator} within */
export function copiedLink(within) {
  return copied(within, "Copy link");
}

/**
 * Opens the copied link in a fresh profile, where it must give the same answer.
 * @param {{ visit(address: string): Promise<Page> }} site
 * @param {Page} page
 * @param {string | RegExp} part
 */
export async function reopens(site, page, part) {
  const address = await copiedLink(page);
  const said = await announces(page, part);
  const reopened = await site.visit(address);
  await eventually(async () => {
    assert.equal(await announces(reopened, part), said);
  });
  await reopened.context().close();
  return address;
}

/**
 * Whether all of it is on the screen, with nothing on top of it.
 * @param {Locator} locator
 */
export function isInView(locator) {
  return locator.evaluate((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const hit = document.elementFromPoint(
      (left + right) / 2,
      (top + bottom) / 2,
    );
    const isInside =
      left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    return isInside && element.contains(hit);
  });
}

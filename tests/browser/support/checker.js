// What a reader does with the checker, and sees of it.
import assert from "node:assert/strict";
import { eventually, pasteOver } from "./widgets.js";

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { SiteInChromium } from "./chromium.js" */

export const BORROWING = /Is borrowing enabled/;
export const RESTART_QUESTIONS = [/^1\. /, /^2\. /, /^3\. /];

/** @param {Page} page */
export function jobBox(page) {
  return page.getByRole("textbox", { name: /^Your job/ }).first();
}

/** @param {Page} page */
export function clusterPicker(page) {
  return page.getByRole("combobox", { name: "Cluster" });
}

/** @param {Page} page */
export function wholeTextTick(page) {
  return page.getByRole("checkbox", { name: "Put my whole text" });
}

/**
 * Opens the checker, and pastes this.
 * @param {SiteInChromium} site
 * @param {string} text
 * @param {BrowserContextOptions} [options]
 */
export async function check(site, text, options) {
  const page = await site.visit("check/", options);
  await pasteOver(jobBox(page), text);
  return page;
}

/**
 * @param {Page} page
 * @param {RegExp} question
 * @param {"Yes" | "No" | "Not sure"} reply
 */
export function choice(page, question, reply) {
  const group = page.getByRole("group", { name: question });
  return group.getByRole("radio", { name: reply, exact: true });
}

/**
 * Says that borrowing is enabled, and that the job is safe to restart.
 * @param {Page} page
 */
export async function answerYesToAll(page) {
  for (const question of [BORROWING, ...RESTART_QUESTIONS]) {
    await choice(page, question, "Yes").check();
  }
}

/**
 * Waits until each restart question has this reply.
 * @param {Page} page
 * @param {"Yes" | "Not sure"} reply
 */
export async function restartRepliesAre(page, reply) {
  for (const question of RESTART_QUESTIONS) {
    const radio = choice(page, question, reply);
    await eventually(async () => {
      assert.ok(await radio.isChecked(), `${question} is not "${reply}"`);
    });
  }
}

/**
 * The verdict, with the findings and their fixes.
 * @param {Page} page
 */
export function result(page) {
  return page.locator(".result").first();
}

/**
 * The words that head the answer, such as "Runs, with 1 warning".
 * @param {Page} page
 */
export function verdict(page) {
  return result(page).locator(".answer > .label").innerText();
}

/**
 * @param {Page} page
 * @param {string} words
 */
export function verdictIs(page, words) {
  return eventually(async () => assert.equal(await verdict(page), words));
}

/**
 * Each is the name of a link to its finding's page.
 * @param {Page} page
 */
export function findingCodes(page) {
  const links = result(page).getByRole("link", { name: /^[a-z-]+$/ });
  return links.allInnerTexts();
}

/**
 * Opens a fold that is shut, and returns it once it is filled.
 * @param {Page} page
 * @param {string} title
 */
export async function unfold(page, title) {
  const summary = page.getByText(title, { exact: true });
  const fold = page.getByRole("group").filter({ has: summary });
  await summary.click();
  await fold.locator("summary + *").waitFor();
  return fold;
}

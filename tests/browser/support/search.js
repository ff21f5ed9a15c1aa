/** @import { Page } from "playwright-core" */

/**
 * Types into the open search dialog, and waits for results.
 * @param {Page} page
 * @param {string} query
 */
export async function searchFor(page, query) {
  await page.getByRole("searchbox").fill(query);
  await page.getByText("Best matches").waitFor();
}

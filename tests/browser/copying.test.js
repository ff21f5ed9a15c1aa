// What a button says once it has copied.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "./support/checker.js";
import { withCacheOffAndOn } from "./support/harness.js";
import { PHONE, button, eventually } from "./support/widgets.js";

/** Runs in the page, and looks as soon as the button says something. */
function pressAndLook(copier) {
  const frame = copier.getBoundingClientRect();
  const look = () => {
    const said = copier.querySelector("[aria-live]");
    const { left, top, right, bottom } = said.getBoundingClientRect();
    const frames = said.getAnimations()[0]?.effect.getKeyframes();
    return {
      text: said.textContent,
      lastOpacity: frames?.at(-1).opacity,
      staysInButton:
        left >= frame.left &&
        right <= frame.right &&
        top >= frame.top &&
        bottom <= frame.bottom,
    };
  };
  return new Promise((seen) => {
    const observer = new MutationObserver(() => seen(look()));
    observer.observe(copier, { childList: true, subtree: true });
    copier.click();
  });
}

withCacheOffAndOn((site) => {
  test('"Copied." covers nothing, and fades', async () => {
    const page = await check(site, "sbatch -t 12:00:00 job.sh", PHONE);
    for (const name of ["Copy script", "Copy link", "Copy explanation"]) {
      assert.deepEqual(await button(page, name).evaluate(pressAndLook), {
        text: "Copied.",
        lastOpacity: "0",
        staysInButton: true,
      });
    }
    await page.goto("about/");
    await site.goBack(page);
    await eventually(async () => {
      assert.equal(await page.getByText("Copied.").count(), 0);
    });
  });
});

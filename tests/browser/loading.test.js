// A widget before its program has arrived, or when it never does.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  RESTART_QUESTIONS,
  choice,
  clusterPicker,
  jobBox,
  verdictIs,
} from "./support/checker.js";
import { useSite } from "./support/harness.js";
import {
  BORROWING_ANSWER,
  BORROWING_SCRIPT,
  withPaste,
} from "./support/samples.js";
import {
  announces,
  holds,
  nearWidgetsStart,
  startAllWidgets,
} from "./support/widgets.js";

const site = useSite();

/** Opens a page, and holds back the files that match until `release`. */
async function visitWithout(files, path) {
  const page = await site.newTab();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(files, (route) => released.then(() => route.continue()));
  await page.goto(path, { waitUntil: "domcontentloaded" });
  return { page, release };
}

test("text that is typed before the WebAssembly arrives is kept, with its caret", async () => {
  const { page, release } = await visitWithout(/\.wasm$/, "check/");
  await clusterPicker(page).selectOption("yale");
  await jobBox(page).pressSequentially("sbatch job.sh");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.locator(".widget.live").count(), 0);

  release();
  await announces(page, "Runs on day");
  await page.keyboard.type("_");
  await holds(jobBox(page), "sbatch job.s_h");
});

test("a radio button that is clicked before the WebAssembly arrives is kept", async () => {
  const { page, release } = await visitWithout(/\.wasm$/, "rcc/suitable/");
  const no = choice(page, RESTART_QUESTIONS[1], "No");
  await no.check();
  assert.equal(await page.locator(".widget.live").count(), 0);

  release();
  await startAllWidgets(page);
  await announces(page, "no to question 2");
  assert.ok(await no.isChecked());
});

test("a script whose body is not yet read is never called suitable", async () => {
  const answered = `check/${withPaste(BORROWING_SCRIPT)}&answers=yyy-&borrowing=yes`;
  const { page, release } = await visitWithout(/analyser\.wasm$/, answered);
  await nearWidgetsStart(page);
  await verdictIs(page, "Reading the script…");
  await announces(page, "still being read");
  const suitable = page.getByText(/^Suitable (for|by)/);
  assert.equal(await suitable.count(), 0);

  release();
  await announces(page, BORROWING_ANSWER);
  await suitable.waitFor();
});

test("without JavaScript or WebAssembly the first answer reads, and says why it is fixed", async () => {
  const withoutScripts = await site.newTab({ javaScriptEnabled: false });
  const withoutWasm = await site.newTab();
  await withoutWasm.addInitScript(() => delete globalThis.WebAssembly);

  for (const page of [withoutScripts, withoutWasm]) {
    await page.goto(site.url);
    await page.getByText("needs JavaScript and WebAssembly").first().waitFor();
    const sentence = await page.locator(".sentence").first().textContent();
    assert.match(sentence, /Runs on cpu_nodes/);
    await page.close();
  }
  // The missing WebAssembly has caused a script error, as it should.
  site.faults.length = 0;
});

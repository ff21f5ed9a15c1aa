// Measures the widgets in Chromium. Given a site's folder, it weighs that site's page and first search instead.
import { openSite } from "./harness.js";

/**
 * The median milliseconds from an edit of the box to the updated and laid-out answer.
 * @param {import("playwright-core").Page} page
 * @param {string[]} texts
 */
async function latency(page, texts) {
  const times = await page
    .locator("textarea")
    .evaluate(async (element, texts) => {
      const box = /** @type {HTMLTextAreaElement} */ (element);
      const times = [];
      for (const text of texts) {
        box.value = text;
        await new Promise((settled) => setTimeout(settled, 700));
        const changed = new Promise((seen) =>
          new MutationObserver(seen).observe(
            /** @type {Element} */ (document.querySelector(".parts")),
            { childList: true, subtree: true },
          ),
        );
        const start = performance.now();
        box.dispatchEvent(new Event("input", { bubbles: true }));
        await changed;
        await new Promise((drawn) => setTimeout(drawn));
        document.body.getBoundingClientRect();
        times.push(performance.now() - start);
      }
      return times;
    }, texts);
  return times.sort((one, other) => one - other)[times.length >> 1].toFixed(0);
}

/** @param {number} minutes */
function script(minutes) {
  const step = (/** @type {number} */ n) =>
    `if [ ! -f results/s${n}.bam ]; then\n  bwa mem ref.fa reads/s${n}.fq > results/s${n}.tmp\n  mv results/s${n}.tmp results/s${n}.bam\nfi\n`;
  return `#!/bin/bash\n#SBATCH -p group_borrow\n#SBATCH -t ${minutes} --requeue\nset -e\n${Array.from({ length: 49 }, (_, n) => step(n)).join("")}`;
}

/**
 * Groups of twenty users each.
 * @param {number} users
 * @param {number} heaviest
 */
function tree(users, heaviest) {
  let [rows, total] = ["", 0];
  for (let group = 0; group < users / 20; group++) {
    const usage = Array.from({ length: 20 }, (_, user) =>
      group + user ? ((group * 20 + user) * 7919) % 100_000 : heaviest,
    );
    const sum = usage.reduce((one, other) => one + other);
    rows += ` g${group}||1|${sum}\n${usage.map((used, user) => `  g${group}|u${group}x${user}|1|${used}\n`).join("")}`;
    total += sum;
  }
  return `Account|User|RawShares|RawUsage\nroot|||${total}\n root|root|1|0\n${rows}`;
}

const [source, path = "", query = "job"] = process.argv.slice(2);
const site = await openSite(source);
const plain = await site.visit(source ? path : "rcc/sharing/");
console.log(`A page without widgets: ${site.weigh()} bytes gzipped`);
await plain.keyboard.press("/");
await plain.getByRole("searchbox").fill(query);
await plain.getByText("Best matches").waitFor();
console.log(
  `The first search adds ${site.weigh()}; its first result is "${await plain.locator(".search b").first().textContent()}"`,
);
if (!source) {
  const checker = await site.visit("check/");
  console.log(
    `The checker's WebAssembly: ${[...site.served].find(([name]) => name.endsWith(".wasm"))?.[1]}; the checker's first visit: ${site.weigh()}`,
  );
  await (
    await checker.context().newCDPSession(checker)
  ).send("Emulation.setCPUThrottlingRate", { rate: 4 });
  console.log(
    `A keystroke in 200 lines, CPU slowed four times: ${await latency(
      checker,
      Array.from({ length: 15 }, (_, n) => script(10 + n)),
    )} ms`,
  );
  for (const users of [1000, 10_000, 100_000]) {
    const calculator = await site.visit("fair-share/");
    console.log(
      `A 60-day forecast for ${users} users: ${await latency(
        calculator,
        [1, 2, 3, 4, 5].map((n) => tree(users, 20e6 + n * 1e6)),
      )} ms`,
    );
  }
}
await site.close();

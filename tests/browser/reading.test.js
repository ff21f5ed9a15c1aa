// A made-up site, with each form on which readers have stumbled.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { useSite } from "./support/harness.js";
import { searchFor } from "./support/search.js";
import { Sources } from "./support/sources.js";
import { PHONE, button, copied, link } from "./support/widgets.js";

const FENCE = "```";
const TOUCH_PHONE = { ...PHONE, hasTouch: true, isMobile: true };
const NUMBERS = Array.from({ length: 40 }, (_, index) => index + 1);
const SENTENCE = "It is for long jobs that need much memory on one node.";

const sources = new Sources({
  "mkdocs.yml": `site_name: T
theme: {features: [navigation.tabs, content.code.annotate]}
markdown_extensions: [pymdownx.tabbed, pymdownx.details]
extra_javascript: [first.js, second.js]
nav:
  - index.md
  - Guides: [forms.md, diagram.md, r.md]
  - Packaging: [forms.md, containers.md]
  - Many: [${NUMBERS.map((number) => `many/${number}.md`)}]
`,
  "policies/c.toml": `format = 1
cluster.name = "C"
[[partition]]
name = "batch"`,
  "docs/first.js":
    "document$.subscribe(({ body }) => (body.dataset.ready = second));",
  "docs/second.js": "var second = 'yes';",
  "docs/index.md": "# Home\n\nYour fair share falls as you compute.",
  "docs/containers.md":
    "# Containers\n\nRun `ls -R`, or rather read it in C++.",
  "docs/r.md": "# R\n\nLoad the module. It calls C, C and C.",
  "docs/diagram.md": `# Diagram\n\n${FENCE}mermaid\ngraph LR\nLaptop --> Login\n${FENCE}`,
  "docs/forms.md": `# Forms

## Tabs

=== "Linux"
    Use a terminal.

=== "Windows"
    ??? tip "More"
        Install MobaXterm.

## Tables

| Name | Use | Cost | Limit |
|---|---|---|---|
| big | ${SENTENCE} | ${SENTENCE} | ${SENTENCE} |

<table><tr><td><code>${"wide".repeat(30)}</code></td></tr></table>

## Code

${FENCE}bash
sbatch \\ # (1)!
  overnight.sh
${FENCE}

1. It goes on below.
`,
  ...Object.fromEntries(
    NUMBERS.map((number) => [`docs/many/${number}.md`, `# Page ${number}`]),
  ),
});
const site = useSite({ source: sources.folder });
after(() => sources.remove());

async function hits(query) {
  const page = await site.visit("");
  await page.keyboard.press("/");
  await searchFor(page, query);
  return page.getByRole("dialog").getByRole("link");
}

test("the search finds a name of one letter, and two words run together", async () => {
  const ofLetter = await hits("r");
  assert.equal(await ofLetter.locator("b").first().innerText(), "R");
  assert.doesNotMatch(String(await ofLetter.allInnerTexts()), /Containers/);
  assert.match(await (await hits("fairshare")).first().innerText(), /Home/);
});

test("the search passes over a question's filler, and tells C++ from C", async () => {
  const hit = (await hits("how do I load the modules")).first();
  const marks = await hit.locator("mark").allInnerTexts();
  assert.deepEqual(marks, ["Load", "module"]);
  assert.match(await (await hits("c++")).first().innerText(), /^Containers/);
});

test("a hit opens the tab and the fold that hide it", async () => {
  const hit = (await hits("mobaxterm")).first();
  assert.match(await hit.innerText(), /^Forms › Tabs › Windows › More/);
  await hit.click();
  await hit.page().getByRole("article").getByText("MobaXterm").waitFor();
});

test("a hit quotes no button", async () => {
  const quoted = await (await hits("overnight")).first().innerText();
  assert.match(quoted, /overnight\.sh/);
  assert.doesNotMatch(quoted, /Check this job|Copy/);
});

test("the outline is there at every width", async () => {
  for (const width of [360, 900, 1215, 1216]) {
    const viewport = { width, height: 700 };
    const page = await site.visit("forms/", { viewport });
    await page.getByText("On this page").filter({ visible: true }).click();
    await link(page, "Tables").click();
    await page.waitForURL(/#tables$/);
  }
});

test("on a phone a table keeps its sentences, and shows that it scrolls", async () => {
  const page = await site.visit("forms/", PHONE);
  const cell = await page.getByRole("cell").nth(1).boundingBox();
  assert.ok(cell.width > 200, `${cell.width}`);
  assert.equal(await page.evaluate("document.body.scrollWidth"), 360);

  const frame = page.locator(".scroll");
  await frame.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await frame.boundingBox();
  // The cell's padding at the foot of the right edge, which holds no text.
  const clip = { x: x + width - 3, y: y + height - 6, width: 2, height: 2 };
  const withMore = await page.screenshot({ clip });
  await frame.evaluate((it) => it.scrollTo(it.scrollWidth, 0));
  assert.ok(!withMore.equals(await page.screenshot({ clip })));
});

test("the phone's menu shows the current page, and keeps focus and taps", async () => {
  const page = await site.visit("many/35/", TOUCH_PHONE);
  const menu = page.getByRole("dialog", { name: "Pages" });
  await button(page, "Pages").tap();
  const { y } = await link(menu, "Page 35").boundingBox();
  assert.ok(y > 0 && y < PHONE.viewport.height);
  for (let step = 0; step < 20; step++) {
    await page.keyboard.press("Tab");
    assert.equal(await page.locator(":is(main, header) :focus").count(), 0);
  }
  await button(menu, "Close").tap();
  await menu.waitFor({ state: "detached" });

  // The link to the checker lies under the backdrop.
  const covered = await link(page, "Check a job").boundingBox();
  await button(page, "Pages").tap();
  await page.touchscreen.tap(covered.x + covered.width - 5, covered.y + 10);
  await menu.waitFor({ state: "detached" });
  await button(page, "Pages").tap();
  await link(menu, "Page 35").waitFor();
  assert.match(page.url(), /many\/35\/$/);
});

test("a section opens although its first page is listed twice", async () => {
  const page = await site.visit("");
  await link(page.getByLabel("Sections"), "Packaging").click();
  const menu = page.getByRole("navigation", { name: "Pages" });
  await link(menu, "Containers").click();
  await page.waitForURL(/containers/);
  assert.equal(await link(menu, "Many").count(), 0);
});

test("the 404 page finds a site that lives under a path, and its search", async () => {
  const page = await site.visit("no/such/page/");
  await page.locator("html.js").waitFor();
  await button(page, "Search").click();
  await searchFor(page, "module");
  await page.keyboard.press("Enter");
  await page.waitForURL(`${site.url}r/`);

  await page.goto(`${site.url}gone`);
  await page.locator("html.js").waitFor();
  await link(page, "start page").click();
  await page.waitForURL(site.url);
  // It has asked for files where there are none, but never of another host.
  const { origin } = new URL(site.url);
  site.faults = site.faults.filter((url) => !url.startsWith(origin));
});

test("annotated code is copied without its marks", async () => {
  const page = await site.visit("forms/");
  assert.equal(await copied(page, "Copy"), "sbatch \\\n  overnight.sh\n");
  await link(page, "Note 1").click();
  assert.match(await page.locator(":target").innerText(), /goes on below/);
});

test("a diagram is drawn without a script", async () => {
  const page = await site.newTab({ javaScriptEnabled: false });
  await page.goto("diagram/");
  await page.locator(".diagram svg").getByText("Laptop").waitFor();
});

test("a site's script can wait on document$ for the scripts after it", async () => {
  const page = await site.visit("");
  await page.locator("body[data-ready=yes]").waitFor();
});

// The tools as custom elements, in pages that other generators have built.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { jobBox, verdictIs } from "./support/checker.js";
import { useSite } from "./support/harness.js";
import { binary, repository } from "./support/site.js";
import { Sources } from "./support/sources.js";
import {
  TOOLS,
  button,
  copiedLink,
  eventually,
  holds,
  link,
  pasteOver,
} from "./support/widgets.js";

const SITE_URL = "http://127.0.0.1/some/where/";
const RIGHT = "sbatch -p cpu_nodes --time=30 job.sh";
const WRONG = "sbatch --mem=1.5G job.sh";
const TWO_CHECKERS = `<clusterdocs-check cluster="essen">${RIGHT}</clusterdocs-check>
<clusterdocs-check>${WRONG}</clusterdocs-check>`;
const POLICY = readFileSync(
  join(repository, "content/policies/essen.toml"),
  "utf8",
).replaceAll(/^docs = ".*"/gm, 'docs = "https://docs.example/guide"');

/** Writes the files and the tools, and then has `build` make a site of them. */
function hostSite(files, tools, build) {
  const source = (out) => {
    const sources = new Sources({ "essen.toml": POLICY, ...files });
    const run = (program, ...words) =>
      execFileSync(program, words, { cwd: sources.folder, stdio: "pipe" });
    run(binary, "embed", "--policy", "essen.toml", "--out", tools);
    build(run, out, sources);
    sources.remove();
  };
  return useSite({ source });
}

/** An element starts once it is near the screen. */
async function started(page, tool, index = 0) {
  const host = page.locator(`clusterdocs-${tool}`).nth(index);
  await host.scrollIntoViewIfNeeded();
  await host.locator(".widget.live").waitFor();
  return host;
}

function styleOf(part, property) {
  return part.evaluate((it, name) => getComputedStyle(it)[name], property);
}

/** What must hold on any page that has `TWO_CHECKERS`. */
function behavesAsGuest(site, path) {
  test("two checkers answer apart, and a link reopens the right one", async () => {
    const page = await site.visit(path);
    const first = await started(page, "check");
    const second = await started(page, "check", 1);
    await verdictIs(second, "Refused");
    await pasteOver(jobBox(second), "sbatch -p gpu_nodes --gpus=1 -t 45 a.sh");
    await holds(jobBox(first), RIGHT);
    assert.equal(page.url(), site.url + path);

    const copied = new URL(await copiedLink(second));
    assert.equal(copied.href.split("#")[0], site.url + path);
    const other = await site.visit(copied.href);
    const reopened = other.locator("clusterdocs-check").nth(1);
    await eventually(async () =>
      assert.match(await jobBox(reopened).inputValue(), /gpu_nodes/),
    );
    await holds(jobBox(await started(other, "check")), RIGHT);
  });

  test("the page's shortcuts take no letter, and a reload loses none", async () => {
    const page = await site.visit(path);
    const box = jobBox(await started(page, "check"));
    await box.fill("");
    await box.pressSequentially("sbatch -n 2 ./fsp.sh");
    await box.blur();
    await page.reload();
    await holds(jobBox(await started(page, "check")), "sbatch -n 2 ./fsp.sh");
  });

  test("a finding explains itself on the spot", async () => {
    const page = await site.visit(path);
    await button(await started(page, "check", 1), "invalid-value").click();
    const dialog = page.getByRole("dialog", { name: "invalid-value" });
    await dialog.getByText("Slurm is strict about values").waitFor();
    await button(dialog, "Close").click();
    await dialog.waitFor({ state: "detached" });
  });
}

describe("in Material for MkDocs", () => {
  const files = {
    "mkdocs.yml": `site_name: T
site_url: ${SITE_URL}
extra_javascript: [{path: tools/clusterdocs.js, type: module}]
markdown_extensions: [pymdownx.details, pymdownx.tabbed: {alternate_style: true}]
theme:
  name: material
  font: false
  features: [navigation.instant, navigation.tracking, content.tabs.link]
  palette:
    - {scheme: default, toggle: {icon: material/eye, name: Go dark}}
    - {scheme: slate, toggle: {icon: material/eye, name: Go light}}
`,
    "docs/index.md": "# Home\n\n[To the jobs](deep/jobs.md)",
    "docs/tabs.md": `## Tabs

??? note

    === "One"

        Text

    === "Two"

        <clusterdocs-check paste="#!/bin/sh&#10;#SBATCH -t 5&#10;cd &#96;pwd&#96;"></clusterdocs-check>`,
    "docs/deep/jobs.md": `# Jobs\n\n## Check\n\n<div>\n${TWO_CHECKERS}\n</div>`,
  };
  const site = hostSite(files, "docs/tools", (run, out) =>
    run("mkdocs", "build", "--site-dir", out),
  );
  behavesAsGuest(site, "deep/jobs/");

  test("it starts after navigation without a load, and after Back", async () => {
    const page = await site.visit("");
    // The theme goes by the sitemap, which was made before the port was known.
    await page.route("**/sitemap.xml", async (route) => {
      const response = await route.fetch();
      const body = (await response.text()).replaceAll(SITE_URL, site.url);
      await route.fulfill({ response, body });
    });
    await page.reload();
    await page.waitForLoadState("networkidle");
    await page.evaluate("globalThis.isSameDocument = true");
    await link(page, "To the jobs").click();
    await pasteOver(jobBox(await started(page, "check")), WRONG);
    await page.locator("header .md-logo").click();
    await link(page, "To the jobs").waitFor();
    await page.goBack();
    await holds(jobBox(await started(page, "check")), WRONG);
    assert.equal(await page.evaluate("globalThis.isSameDocument"), true);
  });

  test("a link opens the tab and the fold that hide its element", async () => {
    const page = await site.visit("tabs/#element=check&paste=-t+7");
    await jobBox(page).waitFor({ state: "visible" });
    await holds(jobBox(page), "-t 7");
  });

  test("a link works on its own page too, whose theme tracks headings", async () => {
    const page = await site.visit("tabs/");
    await page.waitForLoadState("networkidle");
    await page.evaluate("location.hash = 'element=check&paste=-t+8'");
    await jobBox(page).waitFor({ state: "visible" });
    await holds(jobBox(page), "-t 8");
  });

  test("an attribute keeps a script from Markdown, inside a fold too", async () => {
    const page = await site.visit("tabs/");
    await page.locator("article summary").click();
    await page.locator(".tabbed-labels").getByText("Two").click();
    await holds(
      jobBox(await started(page, "check")),
      "#!/bin/sh\n#SBATCH -t 5\ncd `pwd`",
    );
  });

  test("it follows the theme's font, and its switch to dark", async () => {
    const page = await site.visit("deep/jobs/");
    const widget = (await started(page, "check")).locator(".widget");
    const font = await styleOf(page.locator("h1"), "fontFamily");
    assert.equal(await styleOf(widget, "fontFamily"), font);
    assert.equal(await styleOf(widget, "colorScheme"), "light");
    await page.getByTitle("Go dark").click();
    await eventually(async () =>
      assert.equal(await styleOf(widget, "colorScheme"), "dark"),
    );
  });
});

describe("in Sphinx", () => {
  const files = {
    "conf.py": `html_static_path = ["_static"]
html_js_files = [("tools/clusterdocs.js", {"type": "module"})]`,
    "index.rst": "Home\n====\n\n.. toctree::\n\n   deep/jobs",
    "deep/jobs.rst": `Jobs\n====\n\n.. raw:: html\n\n${TWO_CHECKERS.replaceAll(/^/gm, "   ")}`,
  };
  const site = hostSite(files, "_static/tools", (run, out) =>
    run("sphinx-build", "--fail-on-warning", ".", out),
  );
  behavesAsGuest(site, "deep/jobs.html");
});

describe("under hostile styles and a strict content security policy", () => {
  const tags = [...TOOLS, "map"].map((tool) => `clusterdocs-${tool}`);
  const head = `<!doctype html><html lang="en"><title>T</title>
<script type="module" src="tools/clusterdocs.js"></script>`;
  const hostile = `${head}<link rel="stylesheet" href="hostile.css">`;
  const files = {
    "site/hostile.css": `html { font-size: 5px; --ink: lime; --paper: red; }
* { font: 40px/4 Georgia !important; letter-spacing: 9px !important;
  color: lime !important; text-transform: uppercase; white-space: nowrap; }
button, textarea, .widget { display: none !important; }
body { --clusterdocs-accent: rgb(1, 2, 3); }`,
    "site/index.html": `${hostile}<p class="answer">Own</p>${TWO_CHECKERS}`,
    "site/plain.html": `${head}<p class="answer">Own</p>${TWO_CHECKERS}`,
    "site/all.html": hostile + tags.map((it) => `<${it}></${it}>`).join(""),
  };
  const site = hostSite(files, "site/tools", (_, out, sources) =>
    cpSync(sources.path("site"), out, { recursive: true }),
  );
  site.headers = {
    "content-security-policy":
      "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
  };
  behavesAsGuest(site, "index.html");

  test("no style comes in but the font and the variables, and none goes out", async () => {
    const looks = async (path) => {
      const page = await site.visit(path);
      const sentence = (await started(page, "check")).locator(".sentence");
      const names = ["fontSize", "lineHeight", "color", "letterSpacing"];
      const styles = names.map((name) => styleOf(sentence.first(), name));
      return { page, styles: await Promise.all(styles) };
    };
    const plain = await looks("plain.html");
    const { page, styles } = await looks("index.html");
    assert.deepEqual(styles, plain.styles);
    assert.equal(
      await styleOf(page.getByText("Own", { exact: true }), "borderTopWidth"),
      "0px",
    );
    const tick = page.getByRole("checkbox").first();
    assert.equal(await styleOf(tick, "accentColor"), "rgb(1, 2, 3)");
  });

  test("every tool starts, breaks no rule, and links only to this page or the docs", async () => {
    const page = await site.newTab();
    page.on("console", (message) => site.faults.push(message.text()));
    await page.goto("all.html");
    for (const tool of [...TOOLS, "map"]) {
      await started(page, tool);
    }
    await pasteOver(jobBox(await started(page, "check")), RIGHT);
    const links = await page
      .locator("a")
      .evaluateAll((all) => all.map((it) => it.href));
    const targets = new Set(links.map((href) => href.split("#")[0]));
    targets.delete("https://docs.example/guide");
    assert.deepEqual([...targets], [`${site.url}all.html`]);

    await link(page.locator("clusterdocs-plan"), /check/i).first().click();
    await eventually(async () => {
      const box = jobBox(page.locator("clusterdocs-check"));
      assert.match(await box.inputValue(), /^#!\/bin\/bash/);
    });
  });

  test("a link that cannot be read says so, and an anchor is left alone", async () => {
    const page = await site.visit("plain.html#v=99&paste=sbatch");
    await page.getByRole("alert").getByText(/link/).waitFor();
    await page.goto("plain.html#chapter=2");
    await started(page, "check");
    assert.match(page.url(), /#chapter=2$/);
  });
});

// `clusterdocs serve`, as an author uses it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { get } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { useSite } from "./support/harness.js";
import { searchFor } from "./support/search.js";
import { binary } from "./support/site.js";
import { Sources } from "./support/sources.js";
import { eventually, link } from "./support/widgets.js";

const site = useSite({ hasBackForwardCache: true });

/** A rebuild of these sites, and its reload, would be over long before. */
const STILLNESS_MS = 700;

/** Runs `clusterdocs serve`, with its messages going to a log in the site's folder. */
async function serve(context, files = {}, logName = "serve.log") {
  const sources = new Sources({
    "mkdocs.yml": "site_name: T",
    "docs/index.md": "before",
    "docs/other.md": "# Other",
    ...files,
  });
  const logFile = sources.path(logName);
  const server = spawn(binary, ["serve", sources.folder, "--port", "0"], {
    stdio: ["ignore", "pipe", openSync(logFile, "w")],
  });
  context.after(() => {
    server.kill();
    sources.remove();
  });
  const [greeting] = await once(server.stdout, "data");
  const url = new URL(String(greeting).match(/http\S+/)[0]);

  const page = await site.newTab();
  // The harness would block this second server.
  await page.context().unrouteAll();
  await page.goto(url.href);
  return { sources, url, page, log: () => readFileSync(logFile, "utf8") };
}

/** Sends the path as it is, where a browser would resolve its dots. */
async function statusOf(url, path, headers = {}) {
  const request = get({ host: url.hostname, port: url.port, path, headers });
  const [response] = await once(request, "response");
  response.resume();
  return response.statusCode;
}

function shows(page, text) {
  return page.getByRole("article").getByText(text).waitFor();
}

test("serve reloads an open page, and serves nothing but the site", async (context) => {
  const { sources, url, page } = await serve(context);
  sources.write("docs/index.md", "afterwards");
  await shows(page, "afterwards");

  const outside = [
    "/../mkdocs.yml",
    "/%2e%2e/mkdocs.yml",
    `/${sources.folder}/mkdocs.yml`,
  ];
  for (const path of outside) {
    assert.equal(await statusOf(url, path), 404);
  }
  const fromAnotherSite = {
    connection: "Upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
    origin: "http://a.example",
  };
  assert.equal(await statusOf(url, "/__reload", fromAnotherSite), 403);
});

test("eight tabs load, and all follow an edit", async (context) => {
  const { sources, url, page } = await serve(context);
  while (page.context().pages().length < 8) {
    await (await page.context().newPage()).goto(url.href);
  }
  sources.write("docs/index.md", "afterwards");
  for (const tab of page.context().pages()) {
    await shows(tab, "afterwards");
  }
});

test("a page catches up after Back, and goes on reloading", async (context) => {
  const { sources, page } = await serve(context);
  await link(page, "Other").first().click();
  await page.waitForURL(/other/);
  sources.write("docs/index.md", "meanwhile");
  await sleep(STILLNESS_MS);
  await page.goBack({ waitUntil: "commit" });
  await shows(page, "meanwhile");

  sources.write("docs/index.md", "afterwards");
  await shows(page, "afterwards");
});

test("a page that an open tag cuts short goes on reloading", async (context) => {
  const cut = '<div>before</div>\n<div title="never closed>';
  const { sources, page } = await serve(context, {
    "docs/index.md": cut,
    "docs/own.html": "<!doctype html><article>before</article><script>",
  });
  sources.write("docs/index.md", "mended");
  await shows(page, "mended");

  await page.goto(new URL("own.html", page.url()).href);
  sources.write("docs/own.html", "<article>mended</article>");
  await shows(page, "mended");
});

test("logs and editors' files cause no reload, and no loop", async (context) => {
  const { sources, page, log } = await serve(context, {}, "docs/serve.log");
  // As editors save: into a new file, which then takes the old one's place.
  sources.write("docs/index.md~", "afterwards");
  renameSync(sources.path("docs/index.md~"), sources.path("docs/index.md"));
  await shows(page, "afterwards");
  await sleep(STILLNESS_MS);

  const logBefore = log();
  await page.evaluate("globalThis.isSamePage = true");
  for (const name of ["docs/.index.md.swp", "docs/#index.md#", "other.log"]) {
    sources.write(name, "noise");
  }
  await sleep(STILLNESS_MS);
  assert.equal(await page.evaluate("globalThis.isSamePage"), true);
  assert.equal(log(), logBefore);
});

test("a warning shows until it is mended", async (context) => {
  const { sources, page, log } = await serve(context, {
    "docs/other.md": "# Other\n\n[Gone](gone.md)",
  });
  sources.write("docs/index.md", "afterwards");
  await shows(page, "afterwards");
  await page.getByText("1 warning on this site").click();
  await page.getByText("other.md:3").waitFor();
  await eventually(() => assert.match(log(), /still: \S*other\.md:3/));

  sources.write("docs/other.md", "# Other");
  await page.getByText("1 warning").waitFor({ state: "detached" });
});

test("an error shows over the last good page, as text", async (context) => {
  const { sources, page } = await serve(context, {
    "policies/c.toml": `format = 1
cluster.name = "C"
private.patterns = ["compute-*"]
[[partition]]
name = "batch"`,
  });
  sources.write("docs/index.md", "compute-7 {{ policy.<b>x</b> }}");
  const alert = page.getByRole("alert");
  await alert.getByText("{{ policy.<b>x</b> }}").waitFor();
  await page.reload();
  await alert.getByText("matches a private pattern").waitFor();
  await shows(page, "before");

  sources.write("docs/index.md", "mended");
  await shows(page, "mended");
  assert.equal(await alert.count(), 0);
});

test("the menu and the search follow pages that come, change and go", async (context) => {
  const { sources, page } = await serve(context);
  const menu = page.getByRole("navigation", { name: "Pages" });
  sources.write("docs/deep/new.md", "# Fresh");
  await link(menu, "Fresh").waitFor();
  sources.write("docs/other.md", "# Renamed");
  await link(menu, "Renamed").waitFor();
  rmSync(sources.path("docs/deep"), { recursive: true });
  await link(menu, "Fresh").waitFor({ state: "detached" });

  sources.write("docs/index.md", "zebras");
  await shows(page, "zebras");
  await sleep(STILLNESS_MS);
  await page.keyboard.press("/");
  await searchFor(page, "zebras");
});

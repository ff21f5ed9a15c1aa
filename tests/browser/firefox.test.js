// The main path in Firefox. Playwright drives only its own build of that, so
// Puppeteer drives the system's, over WebDriver BiDi.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { launch } from "puppeteer-core";
import {
  BORROWING_ANSWER,
  BORROWING_SCRIPT,
  SECRET,
} from "./support/samples.js";
import { Site } from "./support/site.js";
import { eventually } from "./support/widgets.js";

const site = new Site();
const faults = [];
let browser;

/** Firefox's own requests end at the site's server, which has no such files. */
function staysOnLoopback() {
  const { hostname, port } = new URL(site.url);
  return {
    "network.proxy.type": 1,
    "network.proxy.http": hostname,
    "network.proxy.http_port": Number(port),
    "network.proxy.ssl": hostname,
    "network.proxy.ssl_port": Number(port),
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
  };
}

before(async () => {
  await site.open();
  const executablePath =
    process.env.FIREFOX ??
    execFileSync("sh", ["-c", "command -v firefox-esr"]).toString().trim();
  browser = await launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1280, height: 900 },
    extraPrefsFirefox: {
      ...staysOnLoopback(),
      // Lets the test read the clipboard without a prompt.
      "dom.events.testing.asyncClipboard": true,
    },
  });
});

after(async () => {
  await browser?.close();
  site.close();
});

async function visit(path) {
  const page = await browser.newPage();
  page.on("pageerror", (error) => faults.push(String(error)));
  await page.goto(new URL(path, site.url).href);
  await page.waitForSelector(".widget.live");
  return page;
}

function find(within, role, name) {
  return within.waitForSelector(`::-p-aria([role="${role}"][name="${name}"])`);
}

function jobBox(page) {
  return find(
    page,
    "textbox",
    "Your job: options, a command or a whole script",
  );
}

async function press(page, name) {
  await (await find(page, "button", name)).click();
}

async function boxText(page) {
  return (await jobBox(page)).evaluate((box) => box.value);
}

function announces(page, part) {
  return eventually(async () => {
    const said = await page.$eval(
      "main [role=status]",
      (its) => its.textContent,
    );
    assert.ok(said.includes(part), said);
  });
}

test("in Firefox, a job is typed, fixed, answered, reloaded and shared", async () => {
  const faulty = BORROWING_SCRIPT.replace("-t 30", "-t 30 --mem=1.5G");
  const fixed = faulty.replace("1.5G", "1536M");
  const page = await visit("check/");
  await (await jobBox(page)).type(faulty);
  await announces(page, "Slurm refuses this job");
  await find(page, "button", "Apply all safe fixes");
  await press(page, "Write 1536M");
  await announces(page, "Is borrowing enabled");

  for (const question of await page.$$("fieldset")) {
    await (await find(question, "radio", "Yes")).click();
  }
  await announces(page, BORROWING_ANSWER);

  await page.reload();
  await announces(page, BORROWING_ANSWER);
  assert.equal(await boxText(page), fixed);

  await press(page, "Copy link");
  const address = await eventually(async () => {
    const text = await page.evaluate(() => navigator.clipboard.readText());
    assert.ok(text.startsWith(site.url), text);
    return text;
  });
  const reopened = await visit(address);
  await announces(reopened, BORROWING_ANSWER);
  assert.ok(!(await boxText(reopened)).includes(SECRET));
  assert.deepEqual(faults, []);
});

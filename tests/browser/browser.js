// Writes pages with the real binary, and opens them in a headless browser.
// ROOKERY names the binary, if it is not target/debug/rookery. ROOKERY_BROWSER is chromium, the default, or firefox.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const IS_FIREFOX = process.env.ROOKERY_BROWSER === "firefox";
export const DESKTOP = { viewport: { width: 1366, height: 768 } };
/** Playwright cannot give Firefox a touch screen, so there a phone is a small window with a mouse. */
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: !IS_FIREFOX, hasTouch: !IS_FIREFOX };

const binary = resolve(process.env.ROOKERY ?? join(import.meta.dirname, "../../target/debug/rookery"));
const folder = mkdtempSync(join(tmpdir(), "rookery-"));
const onPath = (...names) => process.env.PATH.split(delimiter).flatMap((directory) => names.map((name) => join(directory, name))).find(existsSync);
// This channel drives an ordinary Firefox over WebDriver BiDi. package.json pins Playwright, since 1.66 sends it
// `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 does not know.
const browser = await (IS_FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: onPath("firefox-esr", "firefox"), firefoxUserPrefs: { "ui.prefersReducedMotion": 1 } })
  : chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") }));

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Puts files, given by name, in the scratch folder. */
export function write(files) {
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
}

/** Runs `rookery` in a scratch folder that has the `files`, and returns its standard output. */
export function rookery(args, files = {}) {
  write(files);
  const { error, stdout } = spawnSync(binary, args, { cwd: folder, encoding: "utf8" });
  assert.ifError(error);
  return stdout;
}

/** Runs `rookery analyse` so that it is quick and always finds the same. */
export function analyse(flags, files) {
  return rookery(`analyse --depth 5 --threads 1 --hash 1 ${flags}`.split(" "), files);
}

/** Opens a file of the scratch folder. The test fails on a script error or any request for something else. */
export async function open(t, name, device = DESKTOP) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  const page = Object.assign(await context.newPage(), { device });
  const [file, hash = ""] = name.split("#");
  const url = pathToFileURL(join(folder, file)).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || /^(data|blob):/.test(request.url()) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${url}#${hash}`);
  await page.locator("main > *").waitFor();
  return page;
}

/** A test of a page, once at a desk and once on a phone. */
export function testOnBoth(title, name, body) {
  for (const [label, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    test(`${title} (${label})`, async (t) => body(await open(t, name, device)));
  }
}

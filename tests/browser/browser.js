// Writes or serves pages with the real binary, and opens them in a headless browser.
// ROOKERY names the binary, if it is not target/debug/rookery. ROOKERY_BROWSER is chromium, the default, or firefox.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const IS_FIREFOX = process.env.ROOKERY_BROWSER === "firefox";
export const DESKTOP = { viewport: { width: 1366, height: 768 } };
/** Playwright cannot give Firefox a touch screen, so there a phone is a small window with a mouse. */
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: !IS_FIREFOX, hasTouch: !IS_FIREFOX };

const binary = resolve(process.env.ROOKERY ?? join(import.meta.dirname, "../../target/debug/rookery"));
const folder = mkdtempSync(join(tmpdir(), "rookery-"));
/** A test's server must not be the one that the user's `rookery attach` finds. */
const OWN_HOME = { HOME: folder, USERPROFILE: folder };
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

/** Starts `rookery serve` in the scratch folder. It runs until `stop`, or the end of the test. */
export async function serve(t, flags = "--port 0") {
  const server = spawn(binary, `serve --threads 1 --hash 1 ${flags}`.split(" "), { cwd: folder, env: { ...process.env, ...OWN_HOME }, stdio: ["ignore", "pipe", "ignore"] });
  const exit = once(server, "exit");
  const stop = () => (server.kill(), exit);
  t.after(stop);
  for await (const address of createInterface(server.stdout)) return { address, stop };
  assert.fail("the server printed no address");
}

/** A new tab takes Firefox longer than most tests do, so a file's tab is used again, with its storage emptied. */
const idleTabs = new Map();
let visits = 0;

async function newTab(device) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  return Object.assign(await context.newPage(), { device });
}

/** The test fails on a script error, or on a request for anything but `url`, whatever its query. `release` ends the tab's use. */
async function load(t, page, url, release) {
  const [own, faults] = [url.split(/[?#]/)[0], []];
  const listeners = Object.entries({
    pageerror: (error) => faults.push(error.message),
    request: (request) => request.url().startsWith(own) || /^(data|blob):/.test(request.url()) || faults.push(request.url()),
  });
  for (const [event, listener] of listeners) page.on(event, listener);
  t.after(async () => {
    await release();
    for (const [event, listener] of listeners) page.off(event, listener);
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  await page.locator("main > *").waitFor();
  return page;
}

/** Opens a file of the scratch folder. */
export async function open(t, name, device = DESKTOP) {
  const page = idleTabs.get(device) ?? (await newTab(device));
  idleTabs.delete(device);
  // A tab in the background has no focus to give to its controls.
  await page.bringToFront();
  const [file, hash = ""] = name.split("#");
  const release = async () => {
    const isReusable = [DESKTOP, PHONE].includes(device) && (await page.evaluate(() => localStorage.clear()).then(() => true, () => false));
    if (isReusable) idleTabs.set(device, page);
    else await page.context().close();
  };
  // Without a new query, going to the file that the tab has would not load it again.
  return load(t, page, `${pathToFileURL(join(folder, file))}?${++visits}#${hash}`, release);
}

/** Opens a server's address in a new tab, which `prepare` gets first. */
export async function connect(t, address, device = DESKTOP, prepare = undefined) {
  const page = await newTab(device);
  await prepare?.(page);
  return load(t, page, address, () => page.context().close());
}

/** A test of a page, once at a desk and once on a phone. */
export function testOnBoth(title, name, body) {
  for (const [label, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    test(`${title} (${label})`, async (t) => body(await open(t, name, device)));
  }
}

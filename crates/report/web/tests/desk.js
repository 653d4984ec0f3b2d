// A browser, a folder, and the `dalembert` that DALEMBERT names.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const ROOT = join(import.meta.dirname, "../../../..");
const BINARY = process.env.DALEMBERT ?? join(ROOT, "target/debug/dalembert");

export const model = (name) => join(ROOT, "models", `${name}.yaml`);
export const GALLERY = readdirSync(join(ROOT, "models")).flatMap((file) => file.match(/^(.*)\.yaml$/)?.[1] ?? []);

export const folder = mkdtempSync(join(tmpdir(), "dalembert-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Gives the folder of the results. */
export function run(path, ...flags) {
  const out = mkdtempSync(join(folder, "run-"));
  try {
    execFileSync(BINARY, ["run", path, "--out", out, "--no-plots", ...flags], { stdio: "pipe" });
  } catch (error) {
    // A run that fails on the way has its results too.
    if (error.status !== 1) throw error;
  }
  return out;
}

export const report = (path, ...flags) => pathToFileURL(join(run(path, "--html", ...flags), "report.html")).href;

export async function view(path, ...flags) {
  const server = spawn(BINARY, ["view", path, "--no-open", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  const [url] = await once(createInterface(server.stdout), "line");
  return { url, stop: () => server.kill() && once(server, "exit") };
}

/** The one that CHROMIUM names, or the first on the PATH. */
export function launch(...flags) {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? paths.find(existsSync);
  assert(executablePath, "there is no Chromium on the PATH; install it, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", ...flags] });
}

/** Lets `use` have a page that stands paused, and then fails if it logged an error or asked for anything outside. */
export async function visit(browser, url, use, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, reducedMotion: "reduce", ...options });
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on(
    "request",
    (request) => [url, "data:"].some((own) => request.url().startsWith(own)) || faults.push(request.url()),
  );
  try {
    await page.goto(url);
    await use(page);
    assert.deepEqual(faults, []);
  } catch (error) {
    throw faults.length > 0 ? new Error(faults.join("\n"), { cause: error }) : error;
  } finally {
    await page.close();
  }
}

/** Waits until all that is due has been drawn. */
export const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** The number of pixels that are drawn on a canvas, their middle, and a hash of them. */
export async function pixels(page, selector) {
  await drawn(page);
  return page.evaluate(async (selector) => {
    // A WebGL canvas can be read only in the frame that draws it, which this event asks for.
    document.getElementById("layers").dispatchEvent(new Event("change"));
    await new Promise(requestAnimationFrame);
    const source = document.querySelector(selector);
    const pen = new OffscreenCanvas(source.width, source.height).getContext("2d");
    pen.drawImage(source, 0, 0);
    const all = new Uint32Array(pen.getImageData(0, 0, source.width, source.height).data.buffer);
    const places = [...all.keys()].filter((index) => all[index] >>> 24 > 0);
    const mean = (of) => places.reduce((sum, index) => sum + of(index), 0) / places.length;
    const middle = [mean((index) => index % source.width), mean((index) => Math.floor(index / source.width))];
    return { count: places.length, middle, hash: all.reduce((hash, pixel) => (hash * 31 + pixel) | 0, 0) };
  }, selector);
}

export const painted = async (page, selector) => (await pixels(page, selector)).count;

/** Saves a model, and gives its path. */
export function save(text, name = "m") {
  const path = join(mkdtempSync(join(folder, "model-")), `${name}.yaml`);
  writeFileSync(path, text);
  return path;
}

/** It falls from h, and loses half its speed at each bounce. Until the first, y = h − 4t². */
export const BALL = `
parameters: {h: 1, g: 8}
coordinates: {y: h}
gravity: [0, -g]
frames: {ball: {translate: [0, y], shape: {circle: 0.05}}}
bodies: {ball: {mass: 1}}
contacts:
  floor: {points: [ball], planes: [world], restitution: 0.5}
simulation: {duration: 2}
plots: {height: [y]}
`;

/** The number beside a column's name in the charts. */
export async function readout(page, column) {
  await drawn(page);
  const text = await page.locator(".chip", { hasText: column }).first().locator("output").textContent();
  return Number(text.replaceAll("−", "-"));
}

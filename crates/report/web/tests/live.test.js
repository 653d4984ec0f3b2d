import assert from "node:assert/strict";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";

import { BALL, launch, painted, readout, save, view, visit } from "./desk.js";

const browser = await launch();
after(() => browser.close());

async function live(path, flags, use) {
  const { url, stop } = await view(path, ...flags);
  await visit(browser, url, use, { permissions: ["clipboard-read", "clipboard-write"] }).finally(stop);
}

/** Waits until the first chart reads this at the cursor. */
const reads = (page, value) =>
  page.waitForFunction((text) => document.querySelector(".chip output")?.value === text, String(value));

async function enter(page, name, text) {
  await page.getByRole("textbox", { name, exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

test("dragging a slider runs it again, and what follows a parameter follows", () => {
  const path = save(BALL);
  return live(path, [], async (page) => {
    await reads(page, 1);
    const { x, y, width, height } = await page.getByRole("slider", { name: "h", exact: true }).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width + 20, y + height / 2, { steps: 20 });
    await page.mouse.up();
    await reads(page, 2);
    assert.equal(await page.getByRole("textbox", { name: "y (m)", exact: true }).inputValue(), "2");
    await page.getByRole("button", { name: "Reset h" }).click();
    await reads(page, 1);
    assert.deepEqual(readdirSync(dirname(path)), ["m.yaml"]);
  });
});

test("fields take expressions, and the settings are copied as flags", () =>
  live(save(BALL), ["--set", "h = 3"], async (page) => {
    await reads(page, 3);
    await enter(page, "der(y) (m/s)", "sqrt(2*g)");
    await enter(page, "duration (s)", "0.5");
    await page.getByText("Ran to t = 0.5 s").waitFor();
    await page.locator("#scrubber").fill("1000");
    assert.equal(await readout(page, "y (m)"), 3 + 4 * 0.5 - 4 * 0.5 ** 2);
    await page.getByRole("button", { name: "Copy as flags" }).click();
    const flags = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(flags, '--set h=3 --set "der(y)=sqrt(2*g)" --duration 0.5');
    await enter(page, "h", "2*hh");
    await page.getByRole("alert").getByText("hh").waitFor();
    await page.getByRole("button", { name: "Reset all" }).click();
    await page.getByText("Ran to t = 2 s").waitFor();
  }));

test("an earlier curve is kept to compare", () =>
  live(save(BALL), ["--set", "h=2"], async (page) => {
    await reads(page, 2);
    await page.getByRole("button", { name: "Keep to compare" }).click();
    await enter(page, "h", "1.9");
    await reads(page, 1.9);
    assert.match(await page.locator("#chart-notes").textContent(), /dashed.*--set h=2\./);
    const both = await painted(page, ".plot canvas");
    await page.getByRole("button", { name: "Keep to compare" }).click();
    assert((await painted(page, ".plot canvas")) < both - 200);
  }));

test("a broken file shows its error over the last good result, until it is mended", () => {
  const path = save(BALL);
  return live(path, [], async (page) => {
    await reads(page, 1);
    writeFileSync(path, BALL.replace("{y: h}", "{y: '</script>'}"));
    await page
      .getByRole("alert")
      .getByText(/m\.yaml:3:.*<\/script>/s)
      .waitFor();
    assert.equal(await readout(page, "y (m)"), 1);
    rmSync(path);
    await page.getByRole("alert").getByText("cannot read").waitFor();
    writeFileSync(path, BALL.replace("h: 1,", "h: 5, extra: 1,"));
    await reads(page, 5);
    assert.equal(await page.getByRole("alert").textContent(), "");
    assert(await page.getByRole("slider", { name: "extra" }).isVisible());
  });
});

test("it begins with a file that is missing, and follows that when it comes and changes", () => {
  const path = save(BALL.replace("{y: h}", "{y: top.y}\npoints: {file: points.csv}"));
  return live(path, [], async (page) => {
    await page.getByRole("alert").getByText("points.csv").waitFor();
    for (const height of [2, 2.5]) {
      writeFileSync(join(dirname(path), "points.csv"), `name,x,y,z\ntop,0,${height},0\n`);
      await reads(page, height);
    }
  });
});

test("a run that is out of date is dropped", () => {
  const endless =
    "parameters: {k: 1}\ncoordinates: {x: k}\nlagrangian: der(x)^2 - k*x^2\nsimulation: {max_step: 2e-7*k}";
  return live(save(endless), ["--set", "k=1e4"], async (page) => {
    await reads(page, 10000);
    const dropped = page.waitForEvent("requestfailed");
    await enter(page, "k", "1");
    await page.getByText("Running…").waitFor();
    await enter(page, "k", "2e4");
    assert.match((await dropped).url(), /\/run$/);
    await reads(page, 20000);
  });
});

test("a count derives the model again, and its equations with it", () => {
  const chain = `
parameters: {n: 1}
repeat:
  - for: i = 1..n
    coordinates: {x$i: n}
    lagrangian: der(x$i)^2 - x$i^2`;
  return live(save(chain), [], async (page) => {
    await reads(page, 1);
    await page.getByRole("slider", { name: "n", exact: true }).press("ArrowRight");
    await reads(page, 2);
    assert(await page.getByRole("slider", { name: "der(x2)" }).isVisible());
    await page.getByRole("tab", { name: "Equations" }).click();
    await page.locator("msub", { hasText: "x2" }).first().waitFor();
  });
});

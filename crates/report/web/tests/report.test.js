import assert from "node:assert/strict";
import { after, test } from "node:test";

import { BALL, launch, model, painted, pixels, readout, report, save, visit } from "./desk.js";

const browser = await launch();
after(() => browser.close());
const [ball, top] = [report(save(BALL)), report(model("heavy_top"), "--duration", "0.2")];

const time = async (page) => Number((await page.locator("#time").textContent()).match(/[\d.]+/)[0]);
const tab = (page, name) => page.getByRole("tab", { name }).click();

test("it plays by itself, and pauses", () => {
  const use = async (page) => {
    await page.waitForFunction(() => document.getElementById("scrubber").valueAsNumber > 50);
    await page.getByRole("button", { name: "Pause" }).click();
    const paused = await time(page);
    await page.waitForTimeout(100);
    assert.equal(await time(page), paused);
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await page.waitForFunction(
      (was) => Math.abs(document.getElementById("scrubber").valueAsNumber - 500 * was) > 5,
      paused,
    );
  };
  return visit(browser, ball, use, { reducedMotion: "no-preference" });
});

test("the scrubber moves the scene and the charts' cursor", () =>
  visit(browser, ball, async (page) => {
    const before = await pixels(page, "#solids");
    await page.locator("#scrubber").fill("125");
    assert.deepEqual([await time(page), await readout(page, "y (m)")], [0.25, 0.75]);
    assert((await pixels(page, "#solids")).middle[1] > before.middle[1] + 5);
  }));

test("it steps from event to event, by buttons, keys and the list", () =>
  visit(browser, ball, async (page) => {
    await page.getByRole("button", { name: "Next event" }).click();
    assert.equal(await time(page), 0.5);
    assert(Math.abs(await readout(page, "y (m)")) < 1e-9);
    assert.match(await page.locator("#instant").textContent(), /^impact floor/);
    for (const [key, t] of [
      [".", 1],
      [".", 1.25],
      [",", 1],
      [",", 0.5],
      [",", 0],
    ]) {
      await page.keyboard.press(key);
      assert.equal(await time(page), t);
    }
    await tab(page, "Events");
    await page.getByRole("button", { name: "1.25", exact: true }).click();
    assert.equal(await time(page), 1.25);
  }));

test("any column can be charted, and a chart zooms and moves the cursor", () =>
  visit(browser, ball, async (page) => {
    await page.getByRole("button", { name: "Add a chart" }).click();
    await page.getByRole("searchbox").fill("der");
    await page.getByRole("checkbox", { name: "der(y)" }).check();
    await page.keyboard.press("Escape");
    const plot = page.getByRole("img", { name: "der(y) against t" });
    await plot.click({ position: { x: 120, y: 60 } });
    const t = await time(page);
    assert(t > 0.1 && t < 0.5 && Math.abs((await readout(page, "der(y)")) + 8 * t) < 2e-3);
    await page.getByRole("button", { name: "Zoom in" }).click();
    await plot.click({ position: { x: 240, y: 60 } });
    const zoomed = (await time(page)) - t;
    await page.getByRole("button", { name: "Whole run" }).click();
    await plot.click({ position: { x: 240, y: 60 } });
    assert(Math.abs((await time(page)) - t - 2 * zoomed) < 2e-3);
  }));

test("each layer can be switched on", () =>
  visit(browser, ball, async (page) => {
    await page.locator("#scrubber").fill("1000");
    for (const name of ["Frames", "Labels", "Trails", "Contact forces"]) {
      assert.equal(await painted(page, "#overlay"), 0);
      await page.getByRole("checkbox", { name }).check();
      assert((await painted(page, "#overlay")) > 50, name);
      await page.getByRole("checkbox", { name }).uncheck();
    }
  }));

test("a frame that is followed stays in its place", () =>
  visit(browser, report(save(BALL), "--without", "floor"), async (page) => {
    await page.getByLabel("Follow").selectOption("ball");
    const { middle } = await pixels(page, "#solids");
    await page.locator("#scrubber").fill("700");
    assert(Math.abs((await pixels(page, "#solids")).middle[1] - middle[1]) < 0.5);
  }));

test("the mouse and the keyboard turn, pan and zoom the scene", () =>
  visit(browser, top, async (page) => {
    const [first, seen] = [await pixels(page, "#solids"), new Set()];
    const drag = async (button) => {
      await page.mouse.move(300, 300);
      await page.mouse.down({ button });
      await page.mouse.move(360, 320);
      await page.mouse.up({ button });
    };
    const keys = ["ArrowLeft", "Shift+ArrowUp", "+"].map((key) => () => page.locator("#stage").press(key));
    for (const act of [() => drag("left"), () => drag("right"), () => page.mouse.wheel(0, -200), ...keys]) {
      await act();
      seen.add((await pixels(page, "#solids")).hash);
    }
    assert(seen.size === 6 && !seen.has(first.hash));
    await page.getByRole("button", { name: "Reset view" }).click();
    assert.equal((await pixels(page, "#solids")).hash, first.hash);
  }));

test("a dark phone needs no sideways scrolling, and two fingers zoom", () => {
  const use = async (page) => {
    const before = await painted(page, "#solids");
    const device = await page.context().newCDPSession(page);
    const fingers = (apart) => [160 - apart, 160 + apart].map((x, id) => ({ x, y: 260, id }));
    await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(60) });
    await device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(20) });
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert((await painted(page, "#solids")) < before / 2);
    for (const name of ["Events", "Audit", "Equations", "Charts"]) {
      await page.getByRole("tab", { name }).tap();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, name);
    }
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(23, 24, 28)");
  };
  return visit(browser, top, use, { viewport: { width: 320, height: 640 }, hasTouch: true, colorScheme: "dark" });
});

test("with no WebGL it says so, and the rest works", async () => {
  const plain = await launch("--disable-3d-apis");
  const use = async (page) => {
    assert(await page.getByText("no WebGL").isVisible());
    await page.locator("#scrubber").fill("125");
    assert.equal(await readout(page, "y (m)"), 0.75);
  };
  await visit(plain, ball, use).finally(() => plain.close());
});

test("the user's text stays text", () => {
  const text = "</script><!--<script><img src=x onerror=alert(1)> &amp; {data}";
  const more = `plots: {p: {y: [o], title: '${text}'}}\ndescription: '${text}'\noutputs: {o: {value: y, label: '${text}'}}`;
  return visit(browser, report(save(BALL.replace("plots: {height: [y]}", more), "a&b'")), async (page) => {
    assert.deepEqual([await page.title(), await page.locator("#description").textContent()], ["a&b'", text]);
    for (const selector of [".chart h2", ".chip"])
      assert((await page.locator(selector).textContent()).startsWith(text));
    await tab(page, "Equations");
    await page.locator("math").first().waitFor();
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a run that fails is shown as far as it went, with its error", () =>
  visit(
    browser,
    report(save("coordinates: {x: 0}\nkinetic_energy: der(x)^2\noutputs: {o: sqrt(1 - t)}")),
    async (page) => {
      assert.match(await page.getByRole("alert").textContent(), /did not reach its end.*`o` has no finite value/s);
      assert.match(await page.getByRole("status").first().textContent(), /^Failed at t = 1/);
      assert(await page.locator("#stage").isHidden());
    },
  ));

test("warnings are counted at the top, and given in the audit", () =>
  visit(browser, report(save(BALL), "--resume", stateAtTheEnd()), async (page) => {
    await page.getByRole("button", { name: "1 warning" }).click();
    assert.match(await page.locator("#audit-panel .warning").textContent(), /give a later --duration/);
  }));

function stateAtTheEnd() {
  const path = save("").replace("m.yaml", "state.json");
  report(save(BALL), "--save-state", path);
  return path;
}

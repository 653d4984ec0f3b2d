// For `cargo xtask bench page`. Prints the milliseconds from each move of a slider to the new curve, and to the next frame.

import { launch, model, view, visit } from "./tests/desk.js";

const [browser, { url, stop }] = [await launch(), await view(model("jack_in_box"))];

/** It runs in the page. */
async function moveTheSlider() {
  const slider = /** @type {HTMLInputElement} */ (document.querySelector("input[aria-label=shake]"));
  const all = [];
  for (let move = 0; move < 60; move++) {
    await new Promise((rested) => setTimeout(rested, 100));
    // The charts are drawn in the task that replaces their elements, so the observer hears of it afterwards.
    const { promise: replaced, resolve } = Promise.withResolvers();
    const observer = new MutationObserver(resolve);
    observer.observe(/** @type {Element} */ (document.querySelector(".chart h2")), { childList: true });
    const began = performance.now();
    slider.stepUp();
    slider.dispatchEvent(new Event("input"));
    await replaced;
    observer.disconnect();
    const curve = performance.now() - began;
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    all.push([curve, performance.now() - began]);
  }
  return all;
}

await visit(browser, url, async (page) => {
  await page.locator(".plot").first().waitFor();
  console.log(JSON.stringify(await page.evaluate(moveTheSlider)));
}).finally(() => Promise.all([stop(), browser.close()]));

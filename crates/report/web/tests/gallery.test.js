// Every model of the gallery, as a page and in glTF. With SCREENSHOTS set to a folder, each page is saved there.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { validateBytes } from "gltf-validator";

import { GALLERY, launch, model, painted, run, visit } from "./desk.js";

const browser = await launch();
after(() => browser.close());

test("the gallery is found", () => assert(GALLERY.length > 40));

for (const name of GALLERY) {
  test(name, async () => {
    const out = run(model(name), "--html", "--gltf");
    const summary = JSON.parse(readFileSync(join(out, "summary.json")));
    const hasFrames = summary.files.includes("motion.glb");
    assert(hasFrames || summary.warnings.some((warning) => warning.includes("motion.glb")));
    if (hasFrames) {
      const { issues, info } = await validateBytes(new Uint8Array(readFileSync(join(out, "motion.glb"))), {
        maxIssues: 0,
      });
      assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2).slice(0, 3), []);
      assert(info.totalTriangleCount > 0);
    }
    const use = async (page) => {
      await page.locator("#scrubber").fill("300");
      assert.equal((await painted(page, "#solids")) > 50, hasFrames);
      assert((await painted(page, ".plot canvas")) > 500);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
      await page.getByRole("tab", { name: "Equations" }).click();
      await page.locator("#equations-panel p").first().waitFor();
      assert.equal(await page.locator("merror").count(), 0);
    };
    await visit(browser, pathToFileURL(join(out, "report.html")).href, use, { viewport: { width: 1000, height: 600 } });
  });
}

// A report has its run inside it. A live page has none, and asks its server.

import { Display } from "#display";
import { byId } from "#dom";
import { Live } from "#live";

/** @type {{run: import("#types").RunData, equations: string} | null} */
const report = JSON.parse(byId("data", HTMLScriptElement).text);
const display = new Display();
if (report) {
  display.equations = async () => report.equations;
  display.show(report.run);
} else {
  display.showBusy();
  Live.start(display);
}

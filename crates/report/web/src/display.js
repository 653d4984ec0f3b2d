// Shows a run in every part of the page.

import { outcome, showAudit } from "#audit";
import { Charts } from "#charts";
import { Clock } from "#clock";
import { byId, element, message, onClick } from "#dom";
import { Events } from "#events";
import { counted } from "#numbers";
import { Run } from "#run";
import { Scene } from "#scene";
import { Tabs } from "#tabs";
import { Transport } from "#transport";

/** @import {RunData} from "#types" */

export class Display {
  /**
   * Gives them in HTML, or null to leave those that are there.
   * @type {() => Promise<string | null>}
   */
  equations = async () => null;
  #clock = new Clock();
  #scene = new Scene(this.#clock);
  #transport = new Transport(this.#clock);
  #charts = new Charts(this.#clock);
  #events = new Events(this.#clock);
  /** @type {Run | null} */
  #run = null;
  /** @type {{run: Run, flags: string} | null} */
  #kept = null;
  #isTypesetting = false;
  #tabs = new Tabs({
    charts: () => {},
    events: () => this.#run && this.#events.show(this.#run),
    audit: () => this.#run && showAudit(this.#run.data.summary),
    equations: () => this.#typeset(),
  });

  constructor() {
    onClick("warned", () => {
      this.#tabs.select("audit");
      byId("audit-panel", HTMLElement).focus();
    });
  }

  /** @param {RunData} data */
  show(data) {
    const [isFirst, run, { errors, warnings }] = [this.#run === null, (this.#run = new Run(data)), data.summary];
    document.title = byId("name", HTMLElement).textContent = data.name;
    byId("description", HTMLElement).textContent = data.description;
    Object.assign(byId("warned", HTMLElement), {
      hidden: warnings.length === 0,
      textContent: counted(warnings.length, "warning"),
    });
    this.#report(
      outcome(data.summary),
      errors.length > 0 ? "The run did not reach its end. It is shown as far as it went." : "",
      errors,
    );
    document.body.classList.remove("stale");
    this.#clock.cover(run.span);
    this.#scene.show(run);
    this.#transport.show(run);
    this.#showCharts();
    this.#tabs.refresh();
    if (isFirst && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.#clock.play();
  }

  /**
   * Over the last good result.
   * @param {string} headline
   * @param {string[]} errors
   */
  showErrors(headline, errors) {
    this.#report("", this.#run ? `${headline} What is shown is the last good result.` : headline, errors);
    document.body.classList.add("stale");
  }

  /** The result that is shown is out of date, and the next will take a while. */
  showBusy() {
    byId("status", HTMLElement).textContent = "Running…";
    document.body.classList.add("stale");
  }

  /**
   * Keeps the run that is shown, which these flags made; or with null, forgets it.
   * @param {string | null} flags
   */
  keep(flags) {
    this.#kept = flags !== null && this.#run ? { run: new Run(this.#run.data), flags } : null;
    this.#showCharts();
  }

  #showCharts() {
    const note = this.#kept ? `The dashed curves are the kept run, with ${this.#kept.flags || "nothing set"}.` : "";
    if (this.#run) this.#charts.show(this.#kept ? [this.#run, this.#kept.run] : [this.#run], note);
  }

  /**
   * @param {string} status
   * @param {string} headline
   * @param {string[]} errors
   */
  #report(status, headline, errors) {
    const box = byId("errors", HTMLElement);
    byId("status", HTMLElement).textContent = status;
    // A screen reader would read the same alert again.
    if (box.textContent === headline + errors.join("")) return;
    box.replaceChildren(
      ...(headline ? [element("p", {}, headline)] : []),
      ...errors.map((text) => message(text, "error")),
    );
  }

  /** One request at a time, and then another if the run has changed meanwhile. */
  async #typeset() {
    if (this.#isTypesetting) return;
    this.#isTypesetting = true;
    const [run, html] = [this.#run, await this.equations()];
    this.#isTypesetting = false;
    // This is our own markup, in which the user's text is escaped.
    if (html !== null) byId("equations-panel", HTMLElement).innerHTML = html;
    if (run !== this.#run) this.#tabs.refresh();
  }
}

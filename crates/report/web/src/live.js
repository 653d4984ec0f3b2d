// Keeps the page in step with the sliders, and with the model's files.

import { Controls } from "#controls";
import { byId, onClick } from "#dom";

/** @import {Display} from "#display" */
/** @import {RunData, Setting} from "#types" */

/** In milliseconds: how often to ask whether a file has been saved. */
const POLL = 250;
/** A run that is out of date gets this long to end. Were each dropped at once, a moving slider would show none. */
const PATIENCE = 150;
const GONE = "The page cannot reach dalembert. Start dalembert view again.";

/**
 * @param {string} path
 * @param {RequestInit} [request]
 * @returns {Promise<any>}
 */
async function ask(path, request) {
  const response = await fetch(path, request);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export class Live {
  /** That of the model in the latest answer. */
  #revision = -1;
  /** @type {{began: number, request: AbortController} | null} */
  #running = null;
  #isOutOfDate = false;
  /** Those of the run that is shown. */
  #shownFlags = "";
  #display;
  #controls;

  /** @param {Display} display */
  static async start(display) {
    /** @type {{settings: Setting[]}} */
    const { settings } = await ask("state");
    await new Live(display, settings).#watch();
  }

  /**
   * @param {Display} display
   * @param {Setting[]} settings
   */
  constructor(display, settings) {
    this.#display = display;
    this.#controls = new Controls(settings, () => this.#runAgain());
    display.equations = () => ask("equations", this.#request()).catch(() => null);
    const keep = byId("keep", HTMLButtonElement);
    onClick("keep", () => {
      keep.ariaPressed = String(keep.ariaPressed !== "true");
      display.keep(keep.ariaPressed === "true" ? this.#shownFlags : null);
    });
  }

  /** @returns {RequestInit} */
  #request() {
    return { method: "POST", body: JSON.stringify(this.#controls.settings) };
  }

  async #watch() {
    for (let asked = NaN; ; await new Promise((resolve) => setTimeout(resolve, POLL))) {
      if (document.hidden && this.#revision >= 0) continue;
      const state = await ask("state").catch(() => null);
      if (state === null) this.#display.showErrors(GONE, []);
      else if (state.revision !== asked && (state.revision !== this.#revision || Number.isNaN(asked))) this.#runAgain();
      asked = state?.revision ?? NaN;
    }
  }

  #runAgain() {
    const running = this.#running;
    if (running === null) return void this.#run();
    this.#isOutOfDate = true;
    setTimeout(
      () => this.#running === running && running.request.abort(),
      running.began + PATIENCE - performance.now(),
    );
  }

  async #run() {
    const [request, flags] = [new AbortController(), this.#controls.flags];
    [this.#running, this.#isOutOfDate] = [{ began: performance.now(), request }, false];
    const slow = setTimeout(() => this.#display.showBusy(), 2 * PATIENCE);
    /** @type {{revision: number, run?: RunData, errors?: string[]} | null} */
    const answer = await ask("run", { ...this.#request(), signal: request.signal }).catch(() => null);
    clearTimeout(slow);
    this.#running = null;
    if (this.#isOutOfDate) this.#run();
    if (answer === null)
      return void (request.signal.aborted ? this.#display.showBusy() : this.#display.showErrors(GONE, []));
    this.#revision = answer.revision;
    if (!answer.run) return this.#display.showErrors("The model cannot run.", answer.errors ?? []);
    this.#shownFlags = flags;
    this.#controls.show(answer.run.summary.start);
    this.#display.show(answer.run);
  }
}

// The buttons, the scrubber and the keys that move the clock.

import { byId, onClick } from "#dom";
import { clamp, countUpTo, readable, roundStep } from "#numbers";

/** @import {Clock} from "#clock" */
/** @import {Run} from "#run" */

/** A run that lasts between so many seconds plays in real time at first. */
const REAL_TIME = [2, 40];
const MULTIPLES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10];

export class Transport {
  /** @type {Run | null} */
  #run = null;
  #scrubber = byId("scrubber", HTMLInputElement);
  #speed = byId("speed", HTMLSelectElement);
  /** The speed that the choices are multiples of. */
  #usual = 0;
  #clock;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
    clock.addEventListener("tick", () => this.#update());
    onClick("play", () => clock.toggle());
    onClick("previous-event", () => this.#step(-1));
    onClick("next-event", () => this.#step(1));
    this.#speed.addEventListener("change", () => (clock.speed = Number(this.#speed.value)));
    this.#scrubber.addEventListener("input", () => {
      const [start, end] = clock.span;
      clock.seek(start + ((end - start) * this.#scrubber.valueAsNumber) / Number(this.#scrubber.max));
    });
    addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {Run} run */
  show(run) {
    this.#run = run;
    const duration = run.span[1] - run.span[0] || REAL_TIME[0];
    const usual = duration >= REAL_TIME[0] && duration <= REAL_TIME[1] ? 1 : roundStep(duration / 10);
    if (usual !== this.#usual) {
      const speeds = [...new Set([1, ...MULTIPLES.map((multiple) => Number((usual * multiple).toPrecision(3)))])];
      const options = speeds.sort((a, b) => a - b).map((speed) => new Option(`${readable(speed, 3)}×`, String(speed)));
      this.#speed.replaceChildren(...options);
      this.#usual = this.#clock.speed = Number(usual.toPrecision(3));
      this.#speed.value = String(this.#usual);
    }
    for (const id of ["previous-event", "next-event"])
      byId(id, HTMLButtonElement).disabled = run.eventTimes.length === 0;
    this.#update();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select, input:not([type=range])")) return;
    if (event.key === " " && !target.matches("button, summary")) this.#clock.toggle();
    else if (event.key === "," || event.key === ".") this.#step(event.key === "," ? -1 : 1);
    else return;
    event.preventDefault();
  }

  /**
   * To the next event or the one before; past the last, to that end of the run.
   * @param {1 | -1} way
   */
  #step(way) {
    const [times, { time, span }] = [this.#run?.eventTimes ?? [], this.#clock];
    const passed = countUpTo(times, time);
    const before = times[passed - 1] === time ? passed - 2 : passed - 1;
    this.#clock.seek(way > 0 ? (times[passed] ?? span[1]) : (times[before] ?? span[0]));
  }

  #update() {
    const { time, span, window, isPlaying } = this.#clock;
    const decimals = clamp(Math.ceil(3.5 - Math.log10(window[1] - window[0] || 1)), 0, 15);
    const text = `t = ${time.toFixed(decimals)} s`;
    byId("time", HTMLOutputElement).value = this.#scrubber.ariaValueText = text;
    this.#scrubber.valueAsNumber = (Number(this.#scrubber.max) * (time - span[0])) / (span[1] - span[0] || 1);
    const [button, label] = [byId("play", HTMLButtonElement), isPlaying ? "Pause" : "Play"];
    // Replacing the text under a pointer that is pressed would lose its click.
    if (button.textContent !== label) button.textContent = label;
    const now = isPlaying ? [] : (this.#run?.data.events.filter(([t]) => Math.abs(t - time) <= 1e-14 * t) ?? []);
    byId("instant", HTMLElement).textContent = now.map(([, kind, name]) => `${kind} ${name}`).join(", ");
  }
}

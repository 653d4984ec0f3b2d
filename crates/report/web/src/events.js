// The list of events, a page at a time. It turns to the event that the clock has last passed.

import { byId, element } from "#dom";
import { clamp, countUpTo, counted, readable } from "#numbers";

/** @import {Clock} from "#clock" */
/** @import {Run} from "#run" */

const PAGE = 200;

export class Events {
  #panel = byId("events-panel", HTMLElement);
  /** @type {number[]} */
  #times = [];
  /** @type {Run | null} */
  #run = null;
  #rows = element("tbody");
  #page = 0;
  #clock;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
    clock.addEventListener("tick", () => this.#panel.hidden || this.#follow());
  }

  /** @param {Run} run */
  show(run) {
    [this.#run, this.#times] = [run, run.data.events.map(([t]) => t)];
    this.#turnTo(0);
    this.#follow();
  }

  #follow() {
    const latest = countUpTo(this.#times, this.#clock.time * (1 + 1e-14)) - 1;
    const page = Math.floor(Math.max(latest, 0) / PAGE);
    if (page !== this.#page) this.#turnTo(page);
    this.#rows.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#rows.rows[latest - page * PAGE]?.setAttribute("aria-current", "true");
  }

  /** @param {number} page */
  #turnTo(page) {
    const { events = [], summary } = this.#run?.data ?? {};
    const [first, end] = [page * PAGE, clamp((page + 1) * PAGE, 0, events.length)];
    this.#page = page;
    if (events.length === 0) return this.#panel.replaceChildren(element("p", {}, "This run had no events."));
    const rows = events.slice(first, end).map(([t, kind, name, impulse, energy]) => {
      const go = element("button", { onclick: () => this.#clock.seek(t) }, readable(t, 9));
      const cells = [go, kind, name, impulse ? readable(impulse, 4) : "", readable(energy, 3)];
      return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
    });
    this.#rows.replaceChildren(...rows);
    const heads = ["t (s)", "Kind", "Name", "Impulse", "Energy change (J)"].map((text) => element("th", {}, text));
    /**
     * @param {string} text
     * @param {number} to
     * @returns {HTMLElement}
     */
    const turn = (text, to) => {
      const onclick = () => {
        this.#clock.seek(this.#clock.time);
        this.#turnTo(to);
      };
      return element("button", { onclick, disabled: to < 0 || to * PAGE >= events.length }, text);
    };
    const total = summary?.events ?? 0;
    const cut =
      total > events.length
        ? ` The page has the first ${counted(events.length, "event")}, and events.csv has all.`
        : "";
    const pager = element(
      "p",
      { className: "row", hidden: events.length <= PAGE },
      turn("Earlier", page - 1),
      turn("Later", page + 1),
    );
    pager.append(`${first + 1} to ${end} of ${counted(total, "event")}.${cut}`);
    this.#panel.replaceChildren(
      pager,
      element("table", {}, element("thead", {}, element("tr", {}, ...heads)), this.#rows),
    );
  }
}

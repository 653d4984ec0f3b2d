// A chart: the columns that are chosen, in a plot for each unit, with their values at the cursor.

import { element } from "#dom";
import { readable } from "#numbers";
import { picker } from "#picker";
import { Plot } from "#plot";

/** @import {Clock} from "#clock" */
/** @import {Run} from "#run" */
/** @import {PlotData} from "#types" */

const COLOURS = 8;

export class Chart {
  #body = element("div");
  #heading = element("h2");
  /** @type {Plot[]} */
  #plots = [];
  /** @type {Map<string, HTMLOutputElement>} */
  #readouts = new Map();
  /**
   * The run, and then any that is kept to compare.
   * @type {Run[]}
   */
  #runs = [];
  #clock;
  #choice;

  /**
   * @param {Clock} clock
   * @param {PlotData} plot
   * @param {() => void} remove
   */
  constructor(clock, { title, x, y, dots }, remove) {
    this.#clock = clock;
    this.#choice = { title, x, y, hasDots: dots !== null };
    this.picker = picker(
      this.#choice,
      () => [...this.#runs[0].columns.keys()],
      () => {
        this.show(this.#runs);
        this.draw();
      },
    );
    this.picker.hidden = this.#choice.hasDots;
    const close = element(
      "button",
      { ariaLabel: "Remove this chart", title: "Remove this chart", onclick: remove },
      "×",
    );
    this.element = element(
      "div",
      { className: "chart" },
      element("div", { className: "row" }, this.#heading, this.picker, close),
      this.#body,
    );
  }

  /** @param {Run[]} runs */
  show(runs) {
    const [{ title, x, y, hasDots }, [run]] = [this.#choice, (this.#runs = runs)];
    const along = run.columns.get(x);
    const columns = along ? y.flatMap((name) => run.columns.get(name) ?? []) : [];
    const against = `against ${x === "t" ? "time" : along?.label}${along?.unit ? ` (${along.unit})` : ""}`;
    this.#heading.replaceChildren(`${title} `, element("span", { className: "hint" }, along ? against : ""));
    this.#readouts = new Map(columns.map(({ name }) => [name, element("output", { ariaLive: "off" })]));
    this.#plots = [];
    this.#body.replaceChildren(
      ...(columns.length > 0 ? [] : [element("p", { className: "hint" }, "Choose some columns.")]),
    );
    for (const group of Map.groupBy(columns, ({ unit }) => unit).values()) {
      /**
       * @param {string} name
       * @returns {string}
       */
      const colour = (name) => `series-${y.indexOf(name) % COLOURS}`;
      const chips = group.map(({ name, label, unit }) => {
        const chip = element(
          "span",
          { className: "chip" },
          unit ? `${label} (${unit})` : label,
          this.#readouts.get(name) ?? "",
        );
        chip.style.setProperty("--colour", `var(--${colour(name)})`);
        return chip;
      });
      const lines = runs.toReversed().flatMap((each) => {
        return group
          .filter(({ name }) => each.columns.has(name) && each.columns.has(x))
          .map(({ name }) => {
            return {
              ...(hasDots ? each.dots(title, name) : each.curve(x, name)),
              name,
              colour: colour(name),
              isEarlier: each !== run,
            };
          });
      });
      const plot = new Plot(this.#clock, run, x, lines);
      this.#plots.push(plot);
      this.#body.append(element("div", { className: "row chips" }, ...chips), plot.element);
    }
  }

  draw() {
    const sizes = this.#plots.map(({ element: { clientWidth, clientHeight } }) => [clientWidth, clientHeight]);
    this.#plots.forEach((plot, index) => plot.draw(sizes[index]));
    this.moveCursor();
  }

  moveCursor() {
    this.#plots.forEach((plot) => plot.moveCursor());
    for (const [name, readout] of this.#readouts)
      readout.value = readable(this.#runs[0].valueAt(name, this.#clock.time), 4);
  }
}

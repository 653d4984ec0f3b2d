// The list of charts. Only those in view are drawn, so that a slider stays quick however many there are.

import { Chart } from "#chart";
import { byId, darkness, onClick } from "#dom";
import { counted } from "#numbers";

/** @import {Clock} from "#clock" */
/** @import {Run} from "#run" */
/** @import {PlotData} from "#types" */

export class Charts {
  #list = byId("charts", HTMLElement);
  /** @type {Map<Element, {chart: Chart, isInView: boolean, isDrawn: boolean}>} */
  #charts = new Map();
  /** @type {Run[]} */
  #runs = [];
  /** The model's plots, as text. While they stay the same, so do the user's choices. */
  #plots = "";
  #clock;
  #watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      Object.assign(this.#charts.get(target) ?? {}, { isInView: isIntersecting });
    this.#drawDue();
  });

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
    onClick("add-chart", () => {
      const chart = this.#add({ title: "", x: "t", y: [], dots: null });
      this.#list.prepend(chart.element);
      chart.show(this.#runs);
      chart.picker.open = true;
    });
    onClick("zoom-in", () => clock.zoom(2));
    onClick("zoom-out", () => clock.zoom(0.5));
    onClick("zoom-all", () => clock.showAll());
    clock.addEventListener("tick", () => this.#charts.forEach(({ chart, isInView }) => isInView && chart.moveCursor()));
    clock.addEventListener("window", () => this.#redraw());
    darkness.addEventListener("change", () => this.#redraw());
    addEventListener("beforeprint", () => this.#charts.forEach(({ chart }) => chart.draw()));
    new ResizeObserver(() => this.#redraw()).observe(this.#list);
  }

  /**
   * @param {Run[]} runs The run, and then any that is kept to compare.
   * @param {string} note
   */
  show(runs, note) {
    const { plots, isWhole, columnsLeftOut } = (this.#runs = runs)[0].data;
    const text = JSON.stringify(plots.map(({ title, x, y }) => [title, x, y]));
    if (text !== this.#plots) {
      this.#watcher.disconnect();
      this.#charts.clear();
      this.#list.replaceChildren(...plots.map((plot) => this.#add(plot).element));
      this.#plots = text;
    }
    const notes = [
      note,
      isWhole
        ? ""
        : "The page has room for only some of the rows. Charts against time keep every peak; others show dots.",
      columnsLeftOut > 0
        ? `It leaves out ${counted(columnsLeftOut, "column")}; to have one here, name it in plots.`
        : "",
    ];
    byId("chart-notes", HTMLElement).textContent = notes.join(" ").trim();
    this.#charts.forEach(({ chart }) => chart.show(runs));
    this.#redraw();
  }

  /**
   * @param {PlotData} plot
   * @returns {Chart}
   */
  #add(plot) {
    const chart = new Chart(this.#clock, plot, () => {
      this.#charts.delete(chart.element);
      chart.element.remove();
      byId("add-chart", HTMLElement).focus();
    });
    this.#charts.set(chart.element, { chart, isInView: false, isDrawn: false });
    this.#watcher.observe(chart.element);
    return chart;
  }

  #redraw() {
    this.#charts.forEach((entry) => (entry.isDrawn = false));
    this.#drawDue();
  }

  #drawDue() {
    for (const entry of this.#charts.values()) {
      if (!entry.isInView) continue;
      if (entry.isDrawn) entry.chart.moveCursor();
      else entry.chart.draw();
      entry.isDrawn = true;
    }
  }
}

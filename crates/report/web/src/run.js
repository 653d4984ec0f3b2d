// The columns and the events of one run.

import { clamp, countUpTo, doubles, sample } from "#numbers";

/** @import {ColumnData, Moment, RunData} from "#types" */
/** @typedef {{x: ArrayLike<number>, y: ArrayLike<number>, times: ArrayLike<number> | null}} Curve It has times if it is a line. */

export class Run {
  /** @type {Map<string, Float64Array>} */
  #unpacked = new Map();

  /** @param {RunData} data */
  constructor(data) {
    this.data = data;
    this.times = doubles(data.times);
    /** @type {Map<string, ColumnData>} */
    this.columns = new Map(data.columns.map((column) => [column.name, column]));
    /** Each only once. */
    this.eventTimes = [...new Set(data.events.map(([t]) => this.#onKey(t)))];
  }

  /**
   * An event's time may differ from its key's by rounding.
   * @param {number} t
   * @returns {number}
   */
  #onKey(t) {
    const key = this.times[countUpTo(this.times, t * (1 + 1e-14)) - 1];
    return key >= t * (1 - 1e-14) ? key : t;
  }

  /** @returns {[number, number]} */
  get span() {
    return [this.times[0] ?? 0, this.times.at(-1) ?? 0];
  }

  /**
   * At an event, it is the key just after.
   * @param {number} t
   * @returns {Moment}
   */
  moment(t) {
    const index = Math.max(countUpTo(this.times, this.#onKey(t)) - 1, 0);
    const gap = this.times[index + 1] - this.times[index];
    return { index, share: gap > 0 ? clamp((t - this.times[index]) / gap, 0, 1) : 0 };
  }

  /**
   * One for each key.
   * @param {string} name
   * @returns {Float64Array}
   */
  values(name) {
    let values = this.#unpacked.get(name) ?? doubles(this.columns.get(name)?.values ?? "");
    if (values.length < this.times.length) values = new Float64Array(this.times.length).fill(values[0]);
    this.#unpacked.set(name, values);
    return values;
  }

  /**
   * @param {string} name
   * @param {number} t
   * @returns {number}
   */
  valueAt(name, t) {
    return sample(this.values(name), 1, this.moment(t))[0];
  }

  /**
   * Keys that are thinned may miss peaks, and may be too far apart to join.
   * @param {string} x
   * @param {string} y
   * @returns {Curve}
   */
  curve(x, y) {
    const outline = this.columns.get(y)?.outline;
    if (x === "t" && outline) {
      const peaks = pairs(outline);
      return { ...peaks, times: peaks.x };
    }
    return { x: this.values(x), y: this.values(y), times: this.data.isWhole ? this.times : null };
  }

  /**
   * The dots of a plot that is drawn at events.
   * @param {string} title
   * @param {string} y
   * @returns {Curve}
   */
  dots(title, y) {
    const plot = this.data.plots.find((each) => each.title === title);
    return { ...pairs(plot?.dots?.[plot.y.indexOf(y)] ?? ""), times: null };
  }
}

/**
 * @param {string} packed
 * @returns {{x: Float64Array, y: Float64Array}}
 */
function pairs(packed) {
  const all = doubles(packed);
  return { x: all.filter((_, index) => index % 2 === 0), y: all.filter((_, index) => index % 2 === 1) };
}

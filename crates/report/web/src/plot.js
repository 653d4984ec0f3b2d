// One pair of axes, with its curves and the cursor.

import { element, freshPen, stroke, themed } from "#dom";
import { listen } from "#gestures";
import { clamp, countUpTo, ticks } from "#numbers";

/** @import {Clock} from "#clock" */
/** @import {Curve, Run} from "#run" */
/** @typedef {Curve & {name: string, colour: string, isEarlier: boolean}} Line */
/** @typedef {{low: number, high: number, from: number, to: number}} Axis A range of values, and of pixels. */

/** More events than this in view would hide the curves, and get only a tick each. */
const MOST_RULED_EVENTS = 60;

export class Plot {
  #canvas = element("canvas");
  /** @type {Axis[]} */
  #axes = [];
  #cursors;
  #clock;
  #run;
  #x;
  #lines;

  /**
   * @param {Clock} clock
   * @param {Run} run
   * @param {string} x The column along it.
   * @param {Line[]} lines
   */
  constructor(clock, run, x, lines) {
    this.#clock = clock;
    this.#run = run;
    this.#x = x;
    this.#lines = lines;
    const own = lines.filter((line) => !line.isEarlier);
    this.#cursors = (x === "t" ? own.slice(0, 1) : own).map(({ name }) => ({
      name,
      mark: element("div", { className: "cursor" }),
    }));
    const ariaLabel = `${own.map(({ name }) => name).join(", ")} against ${x}`;
    this.element = element(
      "div",
      { className: x === "t" ? "plot" : "plot square", role: "img", ariaLabel },
      this.#canvas,
    );
    this.element.append(...this.#cursors.map(({ mark }) => mark));
    listen(this.element, {
      drag: (at) => clock.seek(this.#timeAt(at)),
      pan: ([right]) => x === "t" && clock.pan(value(this.#axes[0], 0) - value(this.#axes[0], right)),
      zoom: (factor, at) => clock.zoom(factor, this.#timeAt(at)),
      letsPageScroll: true,
    });
  }

  /** @param {number[]} size In pixels. */
  draw([width, height]) {
    const pen = freshPen(this.#canvas, [width, height]);
    const shown = this.#lines.map((line) => ({ ...line, range: inWindow(line, this.#clock.window) }));
    /**
     * @param {"x" | "y"} side
     * @returns {number[]}
     */
    const extent = (side) => widened(shown.map((line) => extremes(line[side], line.range)).flat());
    const [low, high] = extent("y");
    const y = { low, high, from: height - 22, to: 4 };
    const rows = ticks(low, high, height / 34);
    const margin = Math.max(48, ...rows.map(([, label]) => pen.measureText(label).width + 10));
    const [start, end] =
      this.#x === "t" && this.#clock.window[1] > this.#clock.window[0] ? this.#clock.window : extent("x");
    const x = { low: start, high: end, from: margin, to: width - 10 };
    this.#axes = [x, y];

    Object.assign(pen, { fillStyle: themed("faint"), textAlign: "right" });
    for (const [tick, label] of rows) {
      stroke(
        pen,
        [
          [x.from, pixel(y, tick)],
          [x.to, pixel(y, tick)],
        ],
        themed("rule"),
        1,
      );
      pen.fillText(label, x.from - 5, Math.max(pixel(y, tick), 7));
    }
    pen.textAlign = "center";
    const widest = Math.max(...ticks(start, end, width / 60).map(([, label]) => pen.measureText(label).width), 0);
    for (const [tick, label] of ticks(start, end, (x.to - x.from) / Math.max(60, widest + 16))) {
      stroke(
        pen,
        [
          [pixel(x, tick), y.from],
          [pixel(x, tick), y.to],
        ],
        themed("rule"),
        1,
      );
      pen.fillText(label, Math.min(pixel(x, tick), width - pen.measureText(label).width / 2), y.from + 11);
    }
    pen.beginPath();
    pen.rect(x.from, 0, x.to - x.from, y.from);
    pen.clip();
    if (this.#x === "t") this.#drawEvents(pen, x, y);
    for (const line of shown) drawLine(pen, line, line.range, x, y);
    this.moveCursor();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Axis} x
   * @param {Axis} y
   */
  #drawEvents(pen, x, y) {
    const columns = this.#run.eventTimes.filter((t) => t >= x.low && t <= x.high).map((t) => pixel(x, t));
    pen.globalAlpha = 0.25;
    if (columns.length <= MOST_RULED_EVENTS)
      stroke(
        pen,
        columns.flatMap((at) => [[at, y.to], [at, y.from], null]),
        themed("faint"),
        1,
      );
    pen.globalAlpha = 1;
    stroke(
      pen,
      columns.flatMap((at) => [[at, 0], [at, 5], null]),
      themed("faint"),
      1,
    );
  }

  moveCursor() {
    const [[x, y], { time }] = [this.#axes, this.#clock];
    for (const { name, mark } of x ? this.#cursors : []) {
      const across = pixel(x, this.#x === "t" ? time : this.#run.valueAt(this.#x, time));
      const down = this.#x === "t" ? y.to : pixel(y, this.#run.valueAt(name, time));
      mark.hidden = !(across >= x.from - 1 && across <= x.to + 1);
      Object.assign(mark.style, {
        translate: `${across}px ${down}px`,
        height: this.#x === "t" ? `${y.from - y.to}px` : "",
      });
    }
  }

  /**
   * The time under a pixel, or that of the nearest key on a path.
   * @param {number[]} at
   * @returns {number}
   */
  #timeAt([across, down]) {
    const [[x, y], { window, time }, { times }] = [this.#axes, this.#clock, this.#run];
    if (this.#x === "t") return clamp(value(x, across), ...window);
    let [nearest, least] = [time, Infinity];
    for (const { name } of this.#cursors) {
      const [xs, ys] = [this.#run.values(this.#x), this.#run.values(name)];
      times.forEach((t, key) => {
        const distance = Math.hypot(pixel(x, xs[key]) - across, pixel(y, ys[key]) - down);
        if (distance < least && t >= window[0] && t <= window[1]) [nearest, least] = [t, distance];
      });
    }
    return nearest;
  }
}

/**
 * @param {Axis} axis
 * @param {number} at
 * @returns {number}
 */
const pixel = ({ low, high, from, to }, at) => from + ((to - from) * (at - low)) / (high - low);
/**
 * @param {Axis} axis
 * @param {number} at
 * @returns {number}
 */
const value = ({ low, high, from, to }, at) => low + ((high - low) * (at - from)) / (to - from);

/**
 * The points that a line needs in a window of time, from the first to past the last.
 * @param {Curve} curve
 * @param {number[]} window
 * @returns {number[]}
 */
function inWindow({ x, times }, [from, to]) {
  if (!times) return [0, x.length];
  return [from > times[0] ? countUpTo(times, from) - 1 : 0, Math.min(countUpTo(times, to) + 1, x.length)];
}

/**
 * @param {ArrayLike<number>} values
 * @param {number[]} range
 * @returns {number[]}
 */
function extremes(values, [first, end]) {
  let [low, high] = [Infinity, -Infinity];
  for (let index = first; index < end; index++)
    [low, high] = [Math.min(low, values[index]), Math.max(high, values[index])];
  return [low, high].filter(Number.isFinite);
}

/**
 * With a margin. Values that differ only by rounding count as constant.
 * @param {number[]} values
 * @returns {number[]}
 */
function widened(values) {
  const [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const size = Math.max(-low, high);
  const margin = high - low > 1e-12 * size ? 0.06 * (high - low) : 0.1 * size || 1;
  return [low - margin, high + margin];
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Line} line
 * @param {number[]} range
 * @param {Axis} x
 * @param {Axis} y
 */
function drawLine(pen, line, [first, end], x, y) {
  const [colour, isJoined] = [themed(line.colour), line.times !== null && end - first > 1];
  const radius = end - first > 300 ? 1 : 2.2;
  pen.beginPath();
  for (let index = first; index < end; index++) {
    const [across, down] = [pixel(x, line.x[index]), pixel(y, line.y[index])];
    if (isJoined) pen.lineTo(across, down);
    else pen.rect(across - radius, down - radius, 2 * radius, 2 * radius);
  }
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: end - first > 4000 ? 1 : 1.5 });
  pen.globalAlpha = line.isEarlier ? 0.55 : 1;
  pen.setLineDash(line.isEarlier ? [4, 3] : []);
  if (isJoined) pen.stroke();
  else pen.fill();
}

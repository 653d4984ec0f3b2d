// What is drawn flat, behind the solids or over them: the grid, trails, axes, forces and names.

import { UNMOVED, dot, length, offset, scaled } from "#algebra";
import { stroke, themed } from "#dom";
import { readable, roundStep, ticks } from "#numbers";

/** @import {Camera} from "#camera" */
/** @import {Place, Vector} from "#types" */
/** @typedef {CanvasRenderingContext2D} Pen */

const AXIS_COLOURS = ["#d64545", "#2ea44f", "#4a72e8"];
/** In pixels: the arrow of a typical force, and the longest that is drawn to scale. */
const ARROW = [60, 240];

/**
 * A ruled plane behind a flat scene, or a ruled floor under any other.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {number} floor
 */
export function grid(pen, camera, floor) {
  const [width, height] = camera.size;
  pen.fillStyle = themed("faint");
  if (camera.isFlat) {
    [width, height].forEach((pixels, side) => {
      const [middle, half] = [dot(camera.target, camera.axes[side]), (camera.height * pixels) / height / 2];
      for (const [value, label] of ticks(middle - half, middle + half, pixels / 70)) {
        const at = (pixels * (1 + ((side ? -1 : 1) * (value - middle)) / half)) / 2;
        stroke(
          pen,
          side
            ? [
                [0, at],
                [width, at],
              ]
            : [
                [at, 0],
                [at, height],
              ],
          themed("rule"),
          1,
        );
        if (side ? at < height - 30 : at > 40) pen.fillText(label, side ? 4 : at + 3, side ? at - 8 : height - 9);
      }
    });
    const [across, up] = camera.axes.map((axis) => "xyz"[axis.findIndex((part) => part !== 0)]);
    return note(pen, camera, 0, `${across} across and ${up} up, in m`);
  }
  const [step, level] = [
    roundStep(camera.height / 10),
    UNMOVED.slice(0, 3).filter((axis) => dot(axis, camera.zenith) === 0),
  ];
  const count = Math.ceil((0.6 * camera.height) / step);
  const middle = level.reduce(
    (sum, axis) => offset(sum, axis, step * Math.round(dot(camera.target, axis) / step)),
    scaled(camera.zenith, floor),
  );
  for (let line = -count; line <= count; line++) {
    for (const [along, across] of [level, level.toReversed()]) {
      const ends = [-count, count].map((reach) =>
        camera.pixel(offset(offset(middle, across, line * step), along, reach * step)),
      );
      stroke(pen, ends, themed("rule"), 1);
    }
  }
  note(pen, camera, 0, `Squares of ${readable(step, 1)} m`);
  axes(pen, camera, [34, height - 34], UNMOVED, true);
}

/**
 * A line of text in the top right corner.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {number} line
 * @param {string} text
 */
function note(pen, camera, line, text) {
  pen.fillText(text, camera.size[0] - 8 - pen.measureText(text).width, 13 + 16 * line);
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {number[]} at
 * @param {Place} place
 * @param {boolean} areNamed
 */
export function axes(pen, camera, at, place, areNamed) {
  AXIS_COLOURS.forEach((colour, index) => {
    const [x, y] = camera.heading(place[index]);
    stroke(pen, [at, [at[0] + 22 * x, at[1] - 22 * y]], colour, 2);
    pen.fillStyle = colour;
    if (areNamed) pen.fillText("xyz"[index], at[0] + 29 * x - 3, at[1] - 29 * y);
  });
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Vector[]} points
 * @param {string} colour
 */
export function trail(pen, camera, points, colour) {
  pen.globalAlpha = 0.7;
  stroke(
    pen,
    points.map((point) => camera.pixel(point)),
    colour,
    1.2,
  );
  pen.globalAlpha = 1;
}

/**
 * Arrows from the points of contact, with their scale.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {[Vector, Vector][]} all
 * @param {{typical: number | null, isWhole: boolean}} run
 */
export function forces(pen, camera, all, { typical, isWhole }) {
  pen.fillStyle = themed("force");
  if (typical === null) return note(pen, camera, 1, "This run has no contact force to draw");
  const [newtons, right] = [roundStep(typical / 1.5), camera.size[0] - 8];
  note(pen, camera, 1, `${isWhole ? "" : "The largest forces; "}${readable(newtons, 1)} N`);
  arrow(pen, [right - ARROW[0], 42], [ARROW[0], 0]);
  for (const [at, force] of all) {
    const [from, pixels] = [camera.pixel(at), (ARROW[0] * length(force)) / newtons];
    const [x, y] = scaled(camera.heading(force), Math.min(pixels, ARROW[1]) / length(force));
    if (!from) continue;
    arrow(pen, from, [x, -y]);
    if (pixels > ARROW[1]) pen.fillText(`${readable(length(force), 3)} N`, from[0] + x + 6, from[1] - y);
  }
}

/**
 * @param {Pen} pen
 * @param {number[]} from
 * @param {number[]} along
 */
function arrow(pen, from, [x, y]) {
  const [tip, head] = [[from[0] + x, from[1] + y], Math.min(8 / Math.hypot(x, y), 0.5)];
  const [left, right] = [0.4, -0.4].map((side) => [tip[0] - head * (x + side * y), tip[1] - head * (y - side * x)]);
  stroke(pen, [from, tip, null, left, tip, right], themed("force"), 2);
}

/**
 * Each name that has room beside its point. Zooming in makes room for more.
 * @param {Pen} pen
 * @param {{name: string, at: number[]}[]} all The first come first.
 */
export function names(pen, all) {
  /** @type {number[][]} */
  const taken = [];
  Object.assign(pen, { fillStyle: themed("ink"), strokeStyle: themed("paper"), lineWidth: 3 });
  for (const { name, at } of all) {
    const [left, width] = [at[0] + 7, pen.measureText(name).width + 8];
    const middle = [at[1] - 10, at[1] + 10].find((y) => {
      return !taken.some((other) => left < other[1] && other[0] < left + width && Math.abs(y - other[2]) < 17);
    });
    if (middle === undefined) continue;
    taken.push([left, left + width, middle]);
    pen.strokeText(name, left, middle);
    pen.fillText(name, left, middle);
  }
}

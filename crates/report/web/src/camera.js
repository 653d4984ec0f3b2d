// Where the scene is seen from. A plane model is seen straight on, and any other in perspective.

import { between, cross, dot, length, offset, scaled, unit } from "#algebra";
import { clamp } from "#numbers";

/** @import {Place, SceneData, Vector} from "#types" */

/** From the eye to what it looks at, in heights of the view. */
const DISTANCE = 3;
const MARGIN = 1.2;

export class Camera {
  /**
   * To the right, up, and towards the eye.
   * @type {[Vector, Vector, Vector]}
   */
  axes;
  /** In CSS pixels. */
  size = [1, 1];
  /**
   * The point that it moves with.
   * @type {Vector}
   */
  followed = [0, 0, 0];
  /**
   * From there to the middle of the view.
   * @type {Vector}
   */
  #aim = [0, 0, 0];
  /** The metres that the view's height covers there. */
  height = 1;
  /** Whether the user has moved it since it was fitted. */
  isMoved = false;

  /** @param {SceneData} scene */
  constructor({ axes, zenith, isFlat }) {
    this.axes = axes;
    this.zenith = zenith;
    this.isFlat = isFlat;
  }

  /** @returns {Vector} */
  get target() {
    return offset(this.followed, this.#aim, 1);
  }

  /**
   * One over the distance to the eye, in heights of the view.
   * @returns {number}
   */
  get convergence() {
    return this.isFlat ? 0 : 1 / DISTANCE;
  }

  /**
   * Shows a box, as it lies from `origin`.
   * @param {[Vector, Vector]} bounds
   * @param {Vector} origin
   * @param {number} least
   */
  fit([low, high], origin, least) {
    const sides = between(low, high);
    const [across, up] = this.axes.map((axis) => sides.reduce((sum, side, i) => sum + Math.abs(side * axis[i]), 0));
    this.height = MARGIN * Math.max(up, (across * this.size[1]) / this.size[0], least);
    this.#aim = between(origin, offset(low, sides, 0.5));
  }

  /** @param {number[]} moved In pixels, here and below. */
  orbit([right, down]) {
    const [x, , out] = this.axes;
    const elevation = clamp(Math.asin(clamp(dot(out, this.zenith), -1, 1)) + down / 160, -Math.PI / 2, Math.PI / 2);
    const level = offset(x, this.zenith, -dot(x, this.zenith));
    const turned = unit(
      offset(scaled(level, Math.cos(right / 160)), cross(this.zenith, level), -Math.sin(right / 160)),
    );
    const eye = offset(scaled(cross(turned, this.zenith), Math.cos(elevation)), this.zenith, Math.sin(elevation));
    if (length(turned) > 0) this.axes = [turned, cross(eye, turned), eye];
  }

  /** @param {number[]} moved */
  pan([right, down]) {
    const metres = this.height / this.size[1];
    this.#aim = offset(offset(this.#aim, this.axes[0], -right * metres), this.axes[1], down * metres);
  }

  /**
   * @param {number} factor
   * @param {number[]} at The pixel that stays in place.
   */
  zoom(factor, [x, y] = this.size.map((side) => side / 2)) {
    const from = [this.size[0] / 2 - x, this.size[1] / 2 - y];
    this.pan(from);
    this.height = clamp(this.height / factor, 1e-15, 1e15);
    this.pan(from.map((part) => -part));
  }

  /**
   * A direction in the view's axes.
   * @param {Vector} direction
   * @returns {Vector}
   */
  heading(direction) {
    return [dot(direction, this.axes[0]), dot(direction, this.axes[1]), dot(direction, this.axes[2])];
  }

  /**
   * A place in the view's axes and heights, from its middle.
   * @param {Place} place
   * @returns {number[]}
   */
  seen([x, y, z, origin]) {
    return [x, y, z, between(this.target, origin)].flatMap((it) => scaled(this.heading(it), 1 / this.height));
  }

  /**
   * Null for a point at or behind the eye.
   * @param {Vector} point
   * @returns {number[] | null}
   */
  pixel(point) {
    const [x, y, z] = scaled(this.heading(between(this.target, point)), 1 / this.height);
    const [depth, [width, height]] = [1 - z * this.convergence, this.size];
    return depth > 0.02 ? [width / 2 + (height * x) / depth, height / 2 - (height * y) / depth] : null;
  }
}

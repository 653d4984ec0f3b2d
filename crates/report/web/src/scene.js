// The view of the mechanism, with its switches and its keys.

import { between, dot, length } from "#algebra";
import { Camera } from "#camera";
import { byId, darkness, freshPen, onClick } from "#dom";
import { listen } from "#gestures";
import { clamp } from "#numbers";
import * as overlay from "#overlay";
import { Renderer } from "#renderer";
import { Rig, locate } from "#rig";

/** @import {Clock} from "#clock" */
/** @import {Run} from "#run" */
/** @import {Moment, SceneData, Vector} from "#types" */
/** @typedef {{run: Run, rig: Rig, camera: Camera}} Shown */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };

export class Scene {
  #stage = byId("stage", HTMLElement);
  #follow = byId("follow", HTMLSelectElement);
  /** @type {Shown | null} */
  #shown = null;
  /** @type {Renderer | null} */
  #renderer = null;
  /** The size of the motion that the camera was last fitted to. */
  #fittedSize = NaN;
  #isDue = false;
  #clock;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
    const canvas = byId("solids", HTMLCanvasElement);
    const start = () => {
      const gl = canvas.getContext("webgl2", { stencil: true });
      this.#renderer = gl && new Renderer(gl);
      this.#renderer?.load(this.#shown?.rig.data.meshes ?? []);
      byId("no-webgl", HTMLElement).hidden = gl !== null;
      this.#redraw();
    };
    start();
    // Without this, the browser would not give the context back.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", start);
    listen(this.#stage, {
      drag: (_, moved) => this.#move((camera) => (camera.isFlat ? camera.pan(moved) : camera.orbit(moved))),
      pan: (moved) => this.#move((camera) => camera.pan(moved)),
      zoom: (factor, at) => this.#move((camera) => camera.zoom(factor, at)),
    });
    this.#stage.addEventListener("keydown", (event) => this.#press(event));
    onClick("reset-view", () => this.#reset());
    this.#follow.addEventListener("change", () => this.#shown && this.#fit(this.#shown));
    byId("layers", HTMLElement).addEventListener("change", () => this.#redraw());
    clock.addEventListener("tick", () => this.#redraw());
    darkness.addEventListener("change", () => this.#redraw());
    new ResizeObserver(() => this.#measure()).observe(this.#stage);
  }

  /**
   * The camera stays as the user has left it, unless the model asks for another.
   * @param {Run} run
   */
  show(run) {
    const [data, earlier] = [run.data.scene, this.#shown];
    document.body.classList.toggle("no-scene", data === null);
    this.#shown = null;
    if (data === null) return;
    const isAlike = earlier !== null && outline(earlier.rig.data) === outline(data);
    this.#shown = { run, rig: new Rig(data, run.times.length), camera: isAlike ? earlier.camera : new Camera(data) };
    this.#renderer?.load(data.meshes);
    if (!isAlike) this.#offer(data);
    // A view that was fitted at every move of a slider would hide that sizes change.
    const ratio = data.size / (isAlike ? this.#fittedSize : NaN);
    if (!this.#shown.camera.isMoved && !(ratio > 0.4 && ratio < 1.15)) this.#measure();
    this.#redraw();
  }

  /** @param {SceneData} data */
  #offer(data) {
    const options = data.frames
      .filter(({ anchor }) => anchor.node > 0)
      .map(({ name, anchor }) => new Option(name, String(anchor.node)));
    this.#follow.replaceChildren(new Option("nothing", ""), ...options);
    this.#follow.value = options.find(({ value }) => value === String(data.follow))?.value ?? "";
    byId("show-trails", HTMLInputElement).checked = data.showsTrails;
    /** @type {HTMLElement} */ (byId("see-through", HTMLElement).parentElement).hidden = data.isFlat;
    byId("stage-help", HTMLElement).textContent = data.isFlat
      ? "Drag, or use the arrow keys, to pan. Scroll, pinch, or press + and − to zoom."
      : "Drag, or use the arrow keys, to turn; add Shift or a second finger to pan. Scroll, pinch, or press + and − to zoom.";
  }

  #measure() {
    if (!this.#shown || this.#stage.clientHeight === 0) return;
    this.#shown.camera.size = [this.#stage.clientWidth, this.#stage.clientHeight];
    if (!this.#shown.camera.isMoved) this.#fit(this.#shown);
    this.#redraw();
  }

  #reset() {
    if (this.#shown) this.#shown.camera = new Camera(this.#shown.rig.data);
    this.#measure();
  }

  /**
   * To the whole motion; or, if it follows a frame, to the mechanism about that.
   * @param {Shown} shown
   */
  #fit({ rig, camera }) {
    const { bounds, startBounds, size } = rig.data;
    const origin = this.#followed(rig, { index: 0, share: 0 });
    const isSpeck = length(between(...(this.#follow.value ? startBounds : bounds))) < 1e-6 * size;
    camera.fit(this.#follow.value ? startBounds : bounds, origin, isSpeck ? size / 2 : 0);
    this.#fittedSize = size;
  }

  /**
   * @param {Rig} rig
   * @param {Moment} moment
   * @returns {Vector}
   */
  #followed(rig, moment) {
    const frame = rig.data.frames.find(({ anchor }) => String(anchor.node) === this.#follow.value);
    return frame ? locate(rig.pose(moment), frame.anchor) : [0, 0, 0];
  }

  /** @param {(camera: Camera) => void} change */
  #move(change) {
    if (!this.#shown) return;
    change(this.#shown.camera);
    this.#shown.camera.isMoved = true;
    this.#redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [moved, factor] = [ARROWS[event.key], ZOOMS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (moved) this.#move((camera) => (camera.isFlat || event.shiftKey ? camera.pan(moved) : camera.orbit(moved)));
    else if (factor) this.#move((camera) => camera.zoom(factor));
    else if (event.key === "Home") this.#reset();
    else return;
    event.preventDefault();
  }

  #redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      if (this.#shown && this.#renderer) this.#draw(this.#shown, this.#renderer);
    });
  }

  /**
   * @param {Shown} shown
   * @param {Renderer} renderer
   */
  #draw({ run, rig, camera }, renderer) {
    const [data, moment] = [rig.data, run.moment(this.#clock.time)];
    const [pose, floor] = [rig.pose(moment), floorHeight(data)];
    camera.followed = this.#followed(rig, moment);
    // Marks keep their size on the screen, but do not swamp a mechanism that is far away.
    const mark =
      data.mark *
      clamp(1.3 * data.size, camera.height / 4, camera.height * Math.min(1, camera.size[0] / camera.size[1]));
    overlay.grid(freshPen(byId("backdrop", HTMLCanvasElement), camera.size), camera, floor);
    renderer.draw(rig.solids(moment), camera, { mark, floor, isSeeThrough: isOn("see-through") });

    const pen = freshPen(byId("overlay", HTMLCanvasElement), camera.size);
    for (const [index, points] of isOn("show-trails") ? rig.trails().entries() : []) {
      const { anchor, colour } = data.trails[index];
      overlay.trail(pen, camera, [...points.slice(0, moment.index + 1), locate(pose, anchor)], colour);
    }
    const frames = (isOn("show-frames") || isOn("show-labels") ? data.frames : []).flatMap(({ name, anchor }) => {
      const at = camera.pixel(locate(pose, anchor));
      return at?.every((part, side) => part >= 0 && part <= camera.size[side]) ? [{ name, at, node: anchor.node }] : [];
    });
    if (isOn("show-frames")) frames.forEach(({ at, node }) => overlay.axes(pen, camera, at, pose(node), false));
    if (isOn("show-forces")) overlay.forces(pen, camera, rig.forces(moment), data.forces);
    if (isOn("show-labels"))
      overlay.names(
        pen,
        frames.sort((a, b) => a.name.split(".").length - b.name.split(".").length),
      );
  }
}

/**
 * @param {string} id
 * @returns {boolean}
 */
const isOn = (id) => byId(id, HTMLInputElement).checked;

/**
 * What a camera and the switches are chosen from.
 * @param {SceneData} data
 * @returns {string}
 */
function outline({ isFlat, zenith, follow, showsTrails, frames, from }) {
  return JSON.stringify([isFlat, zenith, follow, showsTrails, from, frames.map(({ name }) => name)]);
}

/**
 * With no wall to stand on, the grid keeps clear of the motion, so as not to pass for one.
 * @param {SceneData} data
 * @returns {number}
 */
function floorHeight({ bounds, startBounds, zenith, parts }) {
  const lowest = Math.min(...bounds.map((corner) => dot(corner, zenith)));
  return parts.some(({ finish }) => finish === "wall") ? lowest : lowest - 0.02 * length(between(...startBounds));
}

// The time that the scene and the charts share. It tells of a change by "tick", and of one in its window by "window".

import { clamp } from "#numbers";

export class Clock extends EventTarget {
  time = 0;
  /** Of the model's time, in a second. */
  speed = 1;
  /** @type {[number, number]} */
  span = [0, 0];
  /**
   * The part of the span that charts show, if they are zoomed.
   * @type {[number, number] | null}
   */
  #window = null;
  /** The animation frame that is asked for; 0 while paused. */
  #frame = 0;

  /** @returns {boolean} */
  get isPlaying() {
    return this.#frame !== 0;
  }

  /** @returns {[number, number]} */
  get window() {
    return this.#window ?? this.span;
  }

  /** @param {[number, number]} span */
  cover(span) {
    this.span = span;
    this.time = clamp(this.time, ...span);
    if (this.#window) this.#window = this.#fitted(...this.#window);
  }

  /**
   * Stops at a time.
   * @param {number} time
   */
  seek(time) {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#go(time);
    const [from, to] = this.window;
    if (this.time < from || this.time > to) this.pan(this.time - (from + to) / 2);
  }

  /** It plays the window, again and again. */
  play() {
    let last = performance.now();
    /** @param {number} now */
    const advance = (now) => {
      const [from, to] = this.window;
      // A hidden page gets no frames, and should not leap when it is shown again.
      const next = this.time + (this.speed * clamp(now - last, 0, 250)) / 1000;
      last = now;
      this.#frame = requestAnimationFrame(advance);
      this.#go(this.time >= to || next < from ? from : Math.min(next, to));
    };
    if (!this.isPlaying) advance(last);
  }

  toggle() {
    if (this.isPlaying) this.seek(this.time);
    else this.play();
  }

  /**
   * @param {number} factor Above 1 to see more closely.
   * @param {number} about The time that stays in place.
   */
  zoom(factor, about = clamp(this.time, ...this.window)) {
    const [from, to] = this.window.map((end) => about + (end - about) / factor);
    if (to - from > 1e-9 * this.span[1]) this.#show(this.#fitted(from, to));
  }

  /** @param {number} shift */
  pan(shift) {
    this.#show(this.#fitted(this.window[0] + shift, this.window[1] + shift));
  }

  showAll() {
    this.#show(null);
  }

  /**
   * @param {number} from
   * @param {number} to
   * @returns {[number, number] | null}
   */
  #fitted(from, to) {
    const [start, end] = this.span;
    const first = clamp(from, start, end - (to - from));
    return to - from < (end - start) * (1 - 1e-9) ? [first, first + to - from] : null;
  }

  /** @param {[number, number] | null} window */
  #show(window) {
    this.#window = window;
    this.dispatchEvent(new Event("window"));
  }

  /** @param {number} time */
  #go(time) {
    this.time = clamp(time, ...this.span);
    this.dispatchEvent(new Event("tick"));
  }
}

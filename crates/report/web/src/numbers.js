// Reading, searching and printing numbers.

/** @import {Moment, Packed} from "#types" */

/**
 * @param {Packed} text
 * @returns {ArrayBuffer}
 */
function bytes(text) {
  const binary = atob(text);
  const all = new Uint8Array(binary.length);
  for (let index = 0; index < all.length; index++) all[index] = binary.charCodeAt(index);
  return all.buffer;
}

/**
 * @param {Packed} text
 * @returns {Float64Array}
 */
export const doubles = (text) => new Float64Array(bytes(text));
/**
 * @param {Packed} text
 * @returns {Float32Array}
 */
export const floats = (text) => new Float32Array(bytes(text));
/**
 * @param {Packed} text
 * @returns {Uint32Array}
 */
export const indices = (text) => new Uint32Array(bytes(text));

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 * @returns {number}
 */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * How many of some ascending values are at most this one.
 * @param {ArrayLike<number>} sorted
 * @param {number} value
 * @returns {number}
 */
export function countUpTo(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The value of a track that has `width` numbers for each key.
 * @param {ArrayLike<number>} track
 * @param {number} width
 * @param {Moment} moment
 * @returns {number[]}
 */
export function sample(track, width, { index, share }) {
  const [from, to] = [index, index + 1].map((key) => Math.min(key * width, track.length - width));
  const value = [];
  for (let part = 0; part < width; part++)
    value.push(track[from + part] + share * (track[to + part] - track[from + part]));
  return value;
}

/**
 * With no more digits than it needs, as one would type it.
 * @param {number} value
 * @param {number} digits
 * @returns {string}
 */
export function typed(value, digits) {
  const rounded = Number(value.toPrecision(clamp(digits, 1, 17)));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e7);
  return isPlain ? String(rounded) : rounded.toExponential().replace("e+", "e");
}

/**
 * The same, with a true minus sign.
 * @param {number} value
 * @param {number} digits
 * @returns {string}
 */
export const readable = (value, digits) => typed(value, digits).replaceAll("-", "−");

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * The least of 1, 2 and 5 times a power of ten that is at least this.
 * @param {number} least
 * @returns {number}
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least * (1 - 1e-9)) ?? 10);
}

/**
 * At most about `count` round values in a range, each with its label.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 * @returns {[number, string][]}
 */
export function ticks(low, high, count) {
  const step = roundStep((high - low) / Math.max(count, 2));
  const first = Math.ceil(low / step - 1e-9);
  const digits = Math.ceil(Math.log10(Math.max(-low, high) / step)) + 1;
  const length = clamp(Math.floor(high / step + 1e-9) - first + 1, 0, 200) || 0;
  return Array.from({ length }, (_, index) => [(first + index) * step, readable((first + index) * step, digits)]);
}

// Vectors and places.

/** @import {Place, Vector} from "#types" */

/** @type {Place} */
export const UNMOVED = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0, 0, 0],
];

/**
 * @param {ArrayLike<number>} list
 * @param {number} [first]
 * @returns {Vector}
 */
export const vector = (list, first = 0) => [list[first], list[first + 1], list[first + 2]];
/**
 * `a + b·scale`.
 * @param {Vector} a
 * @param {Vector} b
 * @param {number} scale
 * @returns {Vector}
 */
export const offset = (a, b, scale) => [a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale];
/**
 * @param {Vector} a
 * @param {number} scale
 * @returns {Vector}
 */
export const scaled = (a, scale) => [a[0] * scale, a[1] * scale, a[2] * scale];
/**
 * @param {Vector} from
 * @param {Vector} to
 * @returns {Vector}
 */
export const between = (from, to) => offset(to, from, -1);
/**
 * @param {Vector} a
 * @param {Vector} b
 * @returns {number}
 */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/**
 * @param {Vector} a
 * @param {Vector} b
 * @returns {Vector}
 */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/**
 * @param {Vector} a
 * @returns {number}
 */
export const length = (a) => Math.sqrt(dot(a, a));
/**
 * Zero stays zero.
 * @param {Vector} a
 * @returns {Vector}
 */
export const unit = (a) => scaled(a, 1 / (length(a) || 1));

/**
 * @param {Place} place
 * @param {Vector} local
 * @returns {Vector}
 */
export const direction = ([x, y, z], local) => offset(offset(scaled(x, local[0]), y, local[1]), z, local[2]);
/**
 * @param {Place} place
 * @param {Vector} local
 * @returns {Vector}
 */
export const point = (place, local) => offset(place[3], direction(place, local), 1);

/**
 * @param {Place} outer
 * @param {Place} inner
 * @returns {Place}
 */
export function compose(outer, [x, y, z, origin]) {
  return [direction(outer, x), direction(outer, y), direction(outer, z), point(outer, origin)];
}

/**
 * @param {number[]} quaternion x, y, z and w, of any length.
 * @param {Vector} origin
 * @returns {Place}
 */
export function turned([x, y, z, w], origin) {
  const s = 2 / (x * x + y * y + z * z + w * w);
  return [
    [1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
    [s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)],
    [s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)],
    origin,
  ];
}

/**
 * A place whose z axis joins two points.
 * @param {Vector} from
 * @param {Vector} to
 * @param {Vector} pole
 * @returns {Place}
 */
export function joining(from, to, pole) {
  const z = between(from, to);
  const aside = cross(pole, unit(z));
  const x = unit(length(aside) > 1e-6 ? aside : cross([pole[1], pole[2], pole[0]], z));
  return [x, cross(unit(z), x), z, from];
}

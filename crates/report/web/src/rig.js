// Where the pieces of a mechanism are at any moment.

import { UNMOVED, between, compose, joining, length, point, turned, vector } from "#algebra";
import { floats, indices, sample } from "#numbers";

/** @import {Anchor, Finish, Moment, Place, SceneData, Vector} from "#types" */
/** @typedef {{mesh: number, place: Place, girth: number, colour: string, finish: Finish}} Solid A mesh in the world. */

const CABLE_GIRTH = 0.06;
/** On a whole turn of a cable. */
const CHORDS = 48;

export class Rig {
  #nodes;
  #parts;
  #cables;
  #forces;
  /** @type {Vector[][] | undefined} */
  #trails;

  /**
   * @param {SceneData} data
   * @param {number} keys
   */
  constructor(data, keys) {
    this.data = data;
    this.keys = keys;
    this.#nodes = data.nodes.map((node) => ({
      ...node,
      moves: floats(node.translations),
      turns: floats(node.rotations),
    }));
    this.#parts = data.parts.map((part) => {
      const numbers = floats(part.place);
      return { ...part, place: /** @type {Place} */ ([0, 3, 6, 9].map((first) => vector(numbers, first))) };
    });
    this.#cables = data.cables.map(({ path, slack, colours }) => ({
      path: path.map((it) =>
        "from" in it ? [floats(it.from), floats(it.to)] : { ...it, angles: [it.start, it.sweep].map(floats) },
      ),
      slack: floats(slack),
      colours,
    }));
    this.#forces = { ends: indices(data.forces.ends), arrows: floats(data.forces.arrows) };
  }

  /**
   * Gives the place of any node in the world.
   * @param {Moment} moment
   * @returns {(node: number) => Place}
   */
  pose(moment) {
    /** @type {Place[]} */
    const known = [];
    return (wanted) => {
      const chain = [];
      let node = /** @type {number | null} */ (wanted);
      for (; node !== null && !known[node]; node = this.#nodes[node].parent) chain.push(node);
      let place = node === null ? UNMOVED : known[node];
      for (const link of chain.reverse()) {
        const { moves, turns } = this.#nodes[link];
        place = known[link] = compose(place, turned(sample(turns, 4, moment), vector(sample(moves, 3, moment))));
      }
      return place;
    };
  }

  /**
   * In the order in which a flat view draws them.
   * @param {Moment} moment
   * @returns {Solid[]}
   */
  solids(moment) {
    const pose = this.pose(moment);
    /** @type {Solid[]} */
    const solids = [];
    /**
     * @param {Vector} from
     * @param {Vector} to
     * @param {{mesh: number, girth: number, colour: string}} look
     */
    const stretch = (from, to, look) => {
      if (length(between(from, to)) < 1e-7 * this.data.size) return;
      solids.push({
        ...look,
        place: joining(from, to, this.data.isFlat ? this.data.axes[2] : this.data.zenith),
        finish: "mark",
      });
    };
    for (const span of this.data.spans) stretch(locate(pose, span.ends[0]), locate(pose, span.ends[1]), span);
    for (const { path, slack, colours } of this.#cables) {
      const look = {
        mesh: this.data.bar,
        girth: CABLE_GIRTH,
        colour: colours[sample(slack, 1, { ...moment, share: 0 })[0]],
      };
      const points = path.flatMap((it) => {
        if (Array.isArray(it)) return it.map((end) => vector(sample(end, 3, moment)));
        const [start, sweep] = it.angles.map((angle) => sample(angle, 1, moment)[0]);
        return arc(it.radius, start, sweep).map((local) => point(pose(it.node), local));
      });
      points.slice(1).forEach((to, index) => stretch(points[index], to, look));
    }
    return solids.concat(this.#parts.map((part) => ({ ...part, place: compose(pose(part.node), part.place) })));
  }

  /**
   * For each trail, its point at every key.
   * @returns {Vector[][]}
   */
  trails() {
    if (!this.#trails) {
      this.#trails = this.data.trails.map(() => []);
      for (let index = 0; index < this.keys; index++) {
        const pose = this.pose({ index, share: 0 });
        this.#trails.forEach((points, trail) => points.push(locate(pose, this.data.trails[trail].anchor)));
      }
    }
    return this.#trails;
  }

  /**
   * The point and the force of each contact, at the nearest key.
   * @param {Moment} moment
   * @returns {[Vector, Vector][]}
   */
  forces({ index, share }) {
    const [{ ends, arrows }, key] = [this.#forces, index + Math.round(share)];
    const first = ends[key - 1] ?? 0;
    return Array.from({ length: ends[key] - first }, (_, arrow) => {
      return [vector(arrows, 6 * (first + arrow)), vector(arrows, 6 * (first + arrow) + 3)];
    });
  }
}

/**
 * @param {(node: number) => Place} pose
 * @param {Anchor} anchor
 * @returns {Vector}
 */
export function locate(pose, { node, at }) {
  return point(pose(node), at);
}

/**
 * @param {number} radius
 * @param {number} start
 * @param {number} sweep
 * @returns {Vector[]}
 */
function arc(radius, start, sweep) {
  const turn = 2 * Math.PI;
  // Further whole turns would be drawn over the first.
  const drawn = Math.abs(sweep) > turn ? (sweep % turn) + Math.sign(sweep) * turn : sweep;
  const steps = Math.ceil((Math.abs(drawn) / turn) * CHORDS) || 1;
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = start + (drawn * step) / steps;
    return [radius * Math.cos(angle), radius * Math.sin(angle), 0];
  });
}

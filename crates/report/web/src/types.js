// What the Rust side sends. A `Packed` list is the Base64 of little-endian numbers. A track has a value for each key, or
// only one if it never changes.

/** @typedef {string} Packed */
/** @typedef {[number, number, number]} Vector */
/** @typedef {[Vector, Vector, Vector, Vector]} Place Three axes, and an origin. */
/** @typedef {{node: number, at: Vector}} Anchor A point that is fixed in a node. */
/** @typedef {{index: number, share: number}} Moment A key, and how much of the way to the next has passed. */
/** @typedef {[name: string, expression: string]} Setting */

/**
 * @typedef {object} RunData
 * @property {string} name
 * @property {string} description
 * @property {Summary} summary
 * @property {Packed} times Of the keys, in doubles. An event has two keys.
 * @property {boolean} isWhole Whether every sample of the run is a key.
 * @property {ColumnData[]} columns
 * @property {number} columnsLeftOut
 * @property {PlotData[]} plots
 * @property {[t: number, kind: string, name: string, impulse: number, energyChange: number][]} events The first ones.
 * @property {SceneData | null} scene
 */

/**
 * @typedef {object} Summary
 * @property {number} t
 * @property {string} [stopped_by]
 * @property {string[]} errors
 * @property {string[]} warnings
 * @property {string} method
 * @property {number} tolerance
 * @property {number} steps
 * @property {number} evaluations
 * @property {number} impacts
 * @property {number} events
 * @property {number} fallbacks
 * @property {number | null} energy_error
 * @property {number | null} constraint_error
 * @property {number | null} state_error
 * @property {number | null} min_gap
 * @property {StartValue[]} start
 */

/** @typedef {{name: string, kind: "parameter" | "count" | "start" | "setting", value: number, unit: string}} StartValue */

/**
 * @typedef {object} ColumnData
 * @property {string} name
 * @property {string} label
 * @property {string} unit
 * @property {Packed} values A track of doubles.
 * @property {Packed | null} outline If the keys are thinned, the time and the value of each peak.
 */

/** @typedef {{title: string, x: string, y: string[], dots: Packed[] | null}} PlotData `dots` has pairs for each of `y`. */

/**
 * @typedef {object} SceneData Its packed numbers are in single precision.
 * @property {boolean} isFlat
 * @property {[Vector, Vector, Vector]} axes Of the first view: right, up, and towards the viewer.
 * @property {Vector} zenith
 * @property {Vector | null} from Towards the viewer, if the model has chosen that.
 * @property {[Vector, Vector]} bounds Around the whole motion.
 * @property {[Vector, Vector]} startBounds
 * @property {number} size
 * @property {number} mark The size of a mark, as a share of the view's.
 * @property {{parent: number | null, translations: Packed, rotations: Packed}[]} nodes Tracks, in the parent.
 * @property {MeshData[]} meshes
 * @property {{node: number, mesh: number, place: Packed, girth: number, colour: string, finish: Finish}[]} parts
 * @property {{ends: [Anchor, Anchor], mesh: number, girth: number, colour: string}[]} spans Meshes stretched along z.
 * @property {{path: (Straight | Arc)[], slack: Packed, colours: [taut: string, slack: string]}[]} cables
 * @property {number} bar The mesh of a straight piece of cable.
 * @property {{name: string, anchor: Anchor, colour: string}[]} frames
 * @property {number | null} follow
 * @property {{anchor: Anchor, colour: string}[]} trails
 * @property {boolean} showsTrails
 * @property {{ends: Packed, arrows: Packed, typical: number | null, isWhole: boolean}} forces
 *   For each key, where its arrows end in the list; and for each arrow, its point and its force.
 */

/** @typedef {"mark" | "shape" | "glass" | "wall"} Finish */
/** @typedef {{from: Packed, to: Packed}} Straight */
/** @typedef {{node: number, radius: number, start: Packed, sweep: Packed}} Arc */

/**
 * @typedef {object} MeshData A vertex lies at its position plus its bulge times the size of a mark. An empty list is zeros.
 * @property {Packed} positions
 * @property {Packed} normals
 * @property {Packed} bulges
 * @property {Packed} triangles
 * @property {Packed} edges
 */

export {};

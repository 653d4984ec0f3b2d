// Elements, colours and canvases. Text always enters the page as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onClick(id, action) {
  byId(id, HTMLButtonElement).addEventListener("click", action);
}

/**
 * @param {string} text
 * @param {"error" | "warning"} kind
 * @returns {HTMLElement}
 */
export function message(text, kind) {
  return element("pre", { className: `message ${kind}` }, text);
}

export const darkness = matchMedia("(prefers-color-scheme: dark)");

/** @type {Map<string, string>} */
const colours = new Map();
darkness.addEventListener("change", () => colours.clear());

/**
 * A colour of the style sheet.
 * @param {string} name
 * @returns {string}
 */
export function themed(name) {
  const colour = colours.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  colours.set(name, colour);
  return colour;
}

/**
 * Gives a canvas the screen's own pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} size
 */
export function resize(canvas, [width, height]) {
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
}

/**
 * Clears a canvas, and gives a pen that measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} size
 * @returns {CanvasRenderingContext2D}
 */
export function freshPen(canvas, size) {
  resize(canvas, size);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, { font: "12px system-ui, sans-serif", lineJoin: "round", textBaseline: "middle" });
}

/**
 * Strokes a line, which is broken where a point is null.
 * @param {CanvasRenderingContext2D} pen
 * @param {(number[] | null)[]} points
 * @param {string} colour
 * @param {number} width
 */
export function stroke(pen, points, colour, width) {
  pen.beginPath();
  points.forEach((point, index) => point && pen[points[index - 1] ? "lineTo" : "moveTo"](point[0], point[1]));
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke();
}

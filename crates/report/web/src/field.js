// The slider and the text field of one value.

import { element } from "#dom";
import { roundStep, typed } from "#numbers";

/** @import {StartValue} from "#types" */

export class Field {
  #text = element("input", { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  #slider = element("input", { type: "range" });
  /** Whether the user has typed something and not yet entered it. */
  #isEdited = false;
  #hasRange = false;

  /**
   * @param {StartValue} first
   * @param {(expression: string | null) => void} set Null gives the model's own value back.
   */
  constructor({ name, unit }, set) {
    const title = name.replace("--", "");
    this.#text.id = `value of ${name}`.replaceAll(" ", "-");
    this.#slider.ariaLabel = title;
    const reset = element(
      "button",
      { ariaLabel: `Reset ${title}`, title: "Back to the model's value", onclick: () => set(null) },
      "↺",
    );
    const label = element("label", { htmlFor: this.#text.id }, unit ? `${title} (${unit})` : title);
    this.element = element("div", { className: "field" }, label, this.#text, reset, this.#slider);
    this.#slider.addEventListener("input", () => set((this.#text.value = typed(this.#slider.valueAsNumber, 12))));
    this.#text.addEventListener("input", () => (this.#isEdited = true));
    this.#text.addEventListener("change", () => {
      this.#isEdited = false;
      set(this.#text.value.trim() || null);
    });
  }

  /**
   * @param {StartValue} latest
   * @param {string | undefined} expression What the user has set.
   */
  show(latest, expression) {
    this.element.classList.toggle("set", expression !== undefined);
    if (!this.#isEdited) this.#text.value = expression ?? typed(latest.value, 6);
    // The run may lag behind a slider, which must not be pulled back under the hand.
    const value = Number.isFinite(Number(expression)) ? Number(expression) : latest.value;
    this.#slider.hidden = !Number.isFinite(latest.value);
    if (this.#slider.hidden) return;
    if (!this.#hasRange || value < Number(this.#slider.min) || value > Number(this.#slider.max)) {
      const [min, max, step] = range({ ...latest, value }).map((number) => typed(number, 12));
      Object.assign(this.#slider, { min, max, step });
      this.#hasRange = true;
    }
    this.#slider.valueAsNumber = value;
  }
}

/**
 * The ends and the step. A parameter keeps its sign, since masses and lengths must.
 * @param {StartValue} start
 * @returns {number[]}
 */
function range({ kind, value, unit }) {
  if (kind === "count") return [Math.min(1, value), Math.max(2 * value, 10), 1];
  const size = Math.abs(value);
  const reach = kind === "start" ? Math.max(2 * size, unit === "rad" ? Math.PI : 1) : 2 * size || 1;
  const step = roundStep(reach / 250);
  const end = Math.ceil(reach / step) * step;
  if (kind === "start" || value === 0) return [-end, end, step];
  return value > 0 ? [step, end, step] : [-end, -step, step];
}

// The values that the user has set, and the fields that set them.

import { byId, element, onClick } from "#dom";
import { Field } from "#field";

/** @import {Setting, StartValue} from "#types" */

const HEADINGS = { parameter: "Parameters", count: "Parameters", start: "Start", setting: "Run" };

export class Controls {
  /** @type {Map<string, string>} */
  #settings;
  /** @type {Map<string, Field>} */
  #fields = new Map();
  /**
   * As the latest run had them.
   * @type {StartValue[]}
   */
  #values = [];
  #changed;

  /**
   * @param {Setting[]} settings
   * @param {() => void} changed
   */
  constructor(settings, changed) {
    this.#settings = new Map(settings);
    this.#changed = changed;
    byId("controls", HTMLElement).hidden = false;
    onClick("reset-all", () => this.#change(() => this.#settings.clear()));
    onClick("copy", () => {
      byId("flags", HTMLInputElement).select();
      // If the browser refuses, the flags are at least selected.
      navigator.clipboard?.writeText(this.flags).catch(() => {});
    });
    this.show([]);
  }

  /** @returns {Setting[]} */
  get settings() {
    return [...this.#settings];
  }

  /**
   * In double quotes, which every shell takes.
   * @returns {string}
   */
  get flags() {
    /**
     * @param {string} text
     * @returns {string}
     */
    const quoted = (text) => (/^[\w.=+-]*$/.test(text) ? text : `"${text.replace(/["$`\\]/g, "\\$&")}"`);
    const each = this.settings.map(([name, value]) =>
      name.startsWith("--") ? `${name} ${quoted(value)}` : `--set ${quoted(`${name}=${value}`)}`,
    );
    return each.join(" ");
  }

  /** @param {StartValue[]} values */
  show(values) {
    this.#values = values;
    // A setting may be a whole vector, or one that the file has since lost. It still needs a way to be reset.
    const others = [...this.#settings.keys()].filter((name) => !values.some((value) => value.name === name));
    const all = [
      ...others.map((name) => /** @type {StartValue} */ ({ name, kind: "parameter", value: NaN, unit: "" })),
      ...values,
    ];
    if (JSON.stringify(all.map(({ name }) => name)) !== JSON.stringify([...this.#fields.keys()])) this.#arrange(all);
    for (const value of all) this.#fields.get(value.name)?.show(value, this.#settings.get(value.name));
    byId("flags", HTMLInputElement).value = this.flags;
  }

  /**
   * Fields that stay are not moved, since one of them may be under the hand.
   * @param {StartValue[]} values
   */
  #arrange(values) {
    const [earlier, list] = [this.#fields, byId("fields", HTMLElement)];
    this.#fields = new Map(values.map((value) => [value.name, earlier.get(value.name) ?? this.#field(value)]));
    const wanted = [...Map.groupBy(values, ({ kind }) => HEADINGS[kind])].flatMap(([heading, group]) => [
      element("h2", {}, heading),
      ...group.flatMap(({ name }) => this.#fields.get(name)?.element ?? []),
    ]);
    /** @type {Set<Element>} */
    const kept = new Set(wanted);
    [...list.children].filter((child) => !kept.has(child)).forEach((child) => child.remove());
    wanted.forEach(
      (child, index) => list.children[index] === child || list.insertBefore(child, list.children[index] ?? null),
    );
  }

  /**
   * @param {StartValue} value
   * @returns {Field}
   */
  #field(value) {
    return new Field(value, (expression) => {
      this.#change(() =>
        expression === null ? this.#settings.delete(value.name) : this.#settings.set(value.name, expression),
      );
    });
  }

  /** @param {() => void} change */
  #change(change) {
    change();
    this.#changed();
    this.show(this.#values);
  }
}

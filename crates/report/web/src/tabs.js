// The tabs. A panel is filled only while it is shown.

import { byId } from "#dom";

export class Tabs {
  #fill;
  #names;
  #current = "";

  /** @param {Record<string, () => void>} fill By the name of each tab, in order. */
  constructor(fill) {
    this.#fill = fill;
    this.#names = Object.keys(fill);
    this.#names.forEach((name, index) => {
      tab(name).addEventListener("click", () => this.select(name));
      tab(name).addEventListener("keydown", ({ key }) => {
        const way = ["ArrowLeft", "", "ArrowRight"].indexOf(key) - 1;
        if (Math.abs(way) !== 1) return;
        this.select(this.#names[(index + way + this.#names.length) % this.#names.length]);
        tab(this.#current).focus();
      });
    });
    this.select(this.#names[0]);
  }

  /** @param {string} chosen */
  select(chosen) {
    this.#current = chosen;
    for (const name of this.#names) {
      Object.assign(tab(name), { ariaSelected: String(name === chosen), tabIndex: name === chosen ? 0 : -1 });
      byId(`${name}-panel`, HTMLElement).hidden = name !== chosen;
    }
    this.refresh();
  }

  refresh() {
    this.#fill[this.#current]();
  }
}

/**
 * @param {string} name
 * @returns {HTMLElement}
 */
const tab = (name) => byId(`${name}-tab`, HTMLElement);

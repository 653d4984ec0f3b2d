// The menu that chooses a chart's columns.

import { element } from "#dom";

/** @typedef {{x: string, y: string[]}} Choice */

/**
 * @param {Choice} choice It is changed in place.
 * @param {() => string[]} columns
 * @param {() => void} changed
 * @returns {HTMLDetailsElement}
 */
export function picker(choice, columns, changed) {
  const [summary, menu] = [element("summary", {}, "Columns"), element("div")];
  const details = element("details", { name: "picker" }, summary, menu);
  // A large model has thousands of columns, so the menu is made only while it is open.
  details.addEventListener("toggle", () =>
    menu.replaceChildren(...(details.open ? contents(choice, columns(), changed) : [])),
  );
  details.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    details.open = false;
    summary.focus();
  });
  return details;
}

addEventListener("pointerdown", (event) => {
  const open = document.querySelector("details[open]");
  if (!open?.contains(/** @type {Node} */ (event.target))) open?.removeAttribute("open");
});

/**
 * @param {Choice} choice
 * @param {string[]} names
 * @param {() => void} changed
 * @returns {HTMLElement[]}
 */
function contents(choice, names, changed) {
  const against = element("select", {}, ...names.map((name) => new Option(name, name, false, name === choice.x)));
  against.addEventListener("change", () => {
    choice.x = against.value;
    changed();
  });
  const rows = names.map((name) => {
    const box = element("input", { type: "checkbox", checked: choice.y.includes(name) });
    box.addEventListener("change", () => {
      choice.y = box.checked ? [...choice.y, name] : choice.y.filter((other) => other !== name);
      changed();
    });
    return element("label", {}, box, name);
  });
  const search = element("input", { type: "search", placeholder: "Find a column", ariaLabel: "Find a column" });
  search.addEventListener("input", () => {
    rows.forEach((row, index) => (row.hidden = !names[index].toLowerCase().includes(search.value.toLowerCase())));
  });
  return [element("label", {}, "Against ", against), search, element("div", { className: "choices" }, ...rows)];
}

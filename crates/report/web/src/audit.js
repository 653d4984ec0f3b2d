// What a run did, how accurate it was, and what it began with.

import { byId, element, message } from "#dom";
import { counted, readable } from "#numbers";

/** @import {Summary} from "#types" */

/**
 * In one line.
 * @param {Summary} summary
 * @returns {string}
 */
export function outcome({ t, stopped_by, errors, events }) {
  const ending = errors.length > 0 ? "Failed at" : stopped_by ? `Stopped by ${stopped_by} at` : "Ran to";
  return `${ending} t = ${readable(t, 6)} s, with ${counted(events, "event")}.`;
}

/** @param {Summary} summary */
export function showAudit(summary) {
  /**
   * @param {number | null} value
   * @returns {string}
   */
  const size = (value) => (value === null ? "none" : readable(value, 2));
  const values = summary.start.filter(({ kind }) => kind !== "setting");
  byId("audit-panel", HTMLElement).replaceChildren(
    ...(summary.warnings.length > 0
      ? summary.warnings.map((text) => message(text, "warning"))
      : [element("p", {}, "There are no warnings.")]),
    ...table("Accuracy", [
      ["Tolerance asked for", size(summary.tolerance)],
      ["Energy error, relative", size(summary.energy_error)],
      ["State error, relative", size(summary.state_error)],
      ["Constraint error", size(summary.constraint_error)],
      ["Least gap of a contact", size(summary.min_gap)],
    ]),
    ...table("Work", [
      ["Method", summary.method],
      ["Steps", summary.steps.toLocaleString("en")],
      ["Evaluations", summary.evaluations.toLocaleString("en")],
      ["Impacts", summary.impacts.toLocaleString("en")],
      ["Fallbacks to time-stepping", summary.fallbacks.toLocaleString("en")],
    ]),
    ...table(
      "Parameters and start",
      values.map(({ name, value, unit }) => [name, `${readable(value, 12)} ${unit}`]),
    ),
  );
}

/**
 * @param {string} title
 * @param {string[][]} rows
 * @returns {HTMLElement[]}
 */
function table(title, rows) {
  const made = rows.map(([name, value]) =>
    element("tr", {}, element("th", { scope: "row" }, name), element("td", {}, value)),
  );
  return [element("h2", {}, title), element("table", {}, element("tbody", {}, ...made))];
}

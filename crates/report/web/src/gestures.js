// Drags, pinches and the wheel, by mouse, pen or touch alike. Positions are in CSS pixels from an element's corner.

/**
 * @typedef {object} Gestures
 * @property {(at: number[], moved: number[]) => void} drag With one finger, or the main button.
 * @property {(moved: number[]) => void} pan With two fingers, with Shift, or with another button.
 * @property {(factor: number, at: number[]) => void} zoom
 * @property {boolean} [letsPageScroll] Whether the wheel zooms only with Ctrl, and a touch waits to see if it scrolls.
 */

/**
 * @param {HTMLElement} area
 * @param {Gestures} gestures
 */
export function listen(area, { drag, pan, zoom, letsPageScroll }) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  let hasPinched = false;
  /**
   * @param {MouseEvent} event
   * @returns {number[]}
   */
  const place = (event) => {
    const { left, top } = area.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /**
   * @param {PointerEvent} event
   * @returns {boolean}
   */
  const pans = (event) => event.shiftKey || event.buttons > 1;
  /**
   * @param {PointerEvent} event
   * @returns {boolean}
   */
  const waits = (event) => Boolean(letsPageScroll) && event.pointerType === "touch";

  area.addEventListener("pointerdown", (event) => {
    area.setPointerCapture(event.pointerId);
    hasPinched = pointers.size > 0;
    pointers.set(event.pointerId, place(event));
    if (!hasPinched && !pans(event) && !waits(event)) drag(place(event), [0, 0]);
  });
  area.addEventListener("pointermove", (event) => {
    const [was, at] = [pointers.get(event.pointerId), place(event)];
    if (!was) return;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const moved = [at[0] - was[0], at[1] - was[1]];
    pointers.set(event.pointerId, at);
    if (other) {
      const [before, after] = [was, at].map(([x, y]) => Math.max(Math.hypot(x - other[0], y - other[1]), 10));
      pan(moved.map((part) => part / 2));
      zoom(after / before, [(at[0] + other[0]) / 2, (at[1] + other[1]) / 2]);
    } else if (pans(event)) pan(moved);
    else if (!hasPinched && (!waits(event) || Math.abs(moved[0]) > Math.abs(moved[1]))) drag(at, moved);
  });
  area.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !hasPinched && waits(event)) drag(place(event), [0, 0]);
  });
  area.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  area.addEventListener("contextmenu", (event) => letsPageScroll || event.preventDefault());
  area.addEventListener(
    "wheel",
    (event) => {
      if (letsPageScroll && !event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      // A touchpad's pinch comes as small turns with Ctrl, and a wheel's notch as one large one.
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      zoom(
        Math.exp(-Math.sign(pixels) * Math.min(Math.abs(pixels) * (event.ctrlKey ? 0.01 : 0.003), 0.25)),
        place(event),
      );
    },
    { passive: false },
  );
}

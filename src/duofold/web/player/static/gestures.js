// Tells drags, flicks and taps from each other, and from a swipe that scrolls the page. It knows nothing of folds.

const TAP_PX = 4;
const FLICK_PX_PER_MS = 0.6;
const FLICK_WITHIN_MS = 80;

/**
 * @typedef {object} Drag
 * @property {(pixels: number) => void} move how far right of its start the pointer is
 * @property {(flick: number) => void} end −1 or 1 for a flick, else 0
 * @property {() => void} cancel the browser took the pointer, to scroll or zoom
 */

/** @param {HTMLElement} surface @param {{ begin: () => Drag | undefined, tap: () => void }} handlers */
export function watchDrags(surface, { begin, tap }) {
  /** @type {{ down: PointerEvent, last: PointerEvent, speed: number, moved?: boolean, drag?: Drag } | null} */
  let press = null;
  surface.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    press = { down: event, last: event, speed: 0 };
    // Capturing on `surface` would take the click from a link or a button inside it.
    /** @type {Element} */ (event.target).setPointerCapture(event.pointerId);
  };
  surface.onpointermove = (event) => {
    if (event.pointerId !== press?.down.pointerId) return;
    const { down, last } = press;
    const [right, lower] = [event.clientX - down.clientX, event.clientY - down.clientY];
    press.speed = (press.speed + (event.clientX - last.clientX) / Math.max(event.timeStamp - last.timeStamp, 1)) / 2;
    press.last = event;
    press.moved ||= Math.hypot(right, lower) > TAP_PX;
    const scrolls = event.pointerType !== "mouse" && Math.abs(lower) >= Math.abs(right);
    if (Math.abs(right) > TAP_PX && !scrolls) press.drag ??= begin();
    press.drag?.move(right);
  };
  surface.onpointerup = surface.onpointercancel = ({ type, pointerId, timeStamp }) => {
    if (pointerId !== press?.down.pointerId) return;
    const { drag, moved, speed, last } = press;
    press = null;
    const flicked = Math.abs(speed) > FLICK_PX_PER_MS && timeStamp - last.timeStamp < FLICK_WITHIN_MS;
    if (type === "pointercancel") drag?.cancel();
    else if (moved) drag?.end(flicked ? Math.sign(speed) : 0);
    else tap();
  };
}

// What pointers, keys and scrolling ask of the player. None of it knows what a fold is.

import { clamp } from "./tables.js";

const TAP_PX = 4;
const FLICK_PX_PER_MS = 0.6;
const FLICK_WITHIN_MS = 80;

/** `begin` returns a function of the pixels dragged to the right. `end` gets −1 or 1 for a flick, else 0. */
export function watchDrags(surface, { begin, end, tap }) {
  let drag = null;
  surface.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    drag = { id: event.pointerId, from: event.clientX, x: event.clientX, at: event.timeStamp, speed: 0 };
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", ({ pointerId, clientX, timeStamp }) => {
    if (pointerId !== drag?.id) return;
    drag.speed = (drag.speed + (clientX - drag.x) / Math.max(timeStamp - drag.at, 1)) / 2;
    [drag.x, drag.at] = [clientX, timeStamp];
    if (Math.abs(clientX - drag.from) > TAP_PX) drag.move ??= begin();
    drag.move?.(clientX - drag.from);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    surface.addEventListener(type, ({ pointerId, timeStamp }) => {
      if (pointerId !== drag?.id) return;
      const { move, speed, at } = drag;
      drag = null;
      if (type === "pointercancel") return;
      if (!move) tap();
      else end(Math.abs(speed) > FLICK_PX_PER_MS && timeStamp - at < FLICK_WITHIN_MS ? Math.sign(speed) : 0);
    });
  }
}

export const KEY_STEPS = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5, Home: -180, End: 180 };

/**
 * From 0 to 1 as the page scrolls: while a `track` taller than the window passes through it, or while a shorter one
 * rises from the window's lower edge to its middle. Both ends move in to where the page can scroll.
 */
export function scrollProgress(track) {
  const { scrollTop, scrollHeight, clientHeight } = document.scrollingElement;
  const box = track.getBoundingClientRect();
  const top = box.top + scrollTop;
  const spare = box.height - clientHeight;
  const from = Math.max(spare > 0 ? top : top - clientHeight, 0);
  const wanted = Math.max(spare > 0 ? top + spare : top + spare / 2, spare > 0 ? 0 : from + box.height / 3);
  const to = Math.min(wanted, scrollHeight - clientHeight);
  return to > from ? clamp((scrollTop - from) / (to - from), 0, 1) : 1;
}

// How far an element has scrolled, in the window or in whatever container scrolls it.

import { clamp } from "./tables.js";

const INCIDENTAL = 0.1; // a box that overflows by less than this share of its height is seldom meant to scroll

/** Calls `moved` when anything round `element` scrolls. @param {Element} element @param {() => void} moved @param {AbortSignal} signal */
export function watchScroll(element, moved, signal) {
  // A container's scroll event does not bubble, nor leave its shadow tree.
  for (const root of new Set(lineage(element).map((box) => box.getRootNode()))) {
    root.addEventListener("scroll", moved, { signal, capture: true, passive: true });
  }
  addEventListener("resize", moved, { signal });
}

/** What `selector` names, or `element` itself. @param {Element} element @param {string} selector */
export function findTrack(element, selector) {
  try {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    return (selector && (root.querySelector(selector) ?? document.querySelector(selector))) || element;
  } catch {
    console.warn(`duo-fold: scroll is a CSS selector, not "${selector}"`);
    return element;
  }
}

/**
 * From 0 to 1: while a `track` taller than its scroller passes through it, or while a shorter one rises from the lower
 * edge to the middle. Both ends move in to where it can scroll. A track that is the scroller goes from top to bottom.
 * @param {Element} track
 */
export function scrollProgress(track) {
  const scroller = scrollerOf(track);
  const { scrollTop, clientHeight } = scroller;
  if (scroller === track) return clamp(scrollTop / rangeOf(scroller) || 0, 0, 1);
  const edge = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top + scroller.clientTop;
  const box = track.getBoundingClientRect();
  const top = box.top - edge + scrollTop;
  const spare = box.height - clientHeight;
  const from = Math.max(spare > 0 ? top : top - clientHeight, 0);
  const wanted = spare > 0 ? top + spare : Math.max(top + spare / 2, from + box.height / 3);
  const to = Math.min(wanted, rangeOf(scroller));
  return to > from ? clamp((scrollTop - from) / (to - from), 0, 1) : 1;
}

/** @param {Element} box */
const rangeOf = (box) => box.scrollHeight - box.clientHeight;

/** The nearest box that scrolls by design, or else the one that scrolls most. @param {Element} track */
function scrollerOf(track) {
  const { body, documentElement, scrollingElement } = document;
  // The body's overflow applies to the window instead, unless the root has one of its own.
  const isWindow = (/** @type {Element} */ box) =>
    box === documentElement || (box === body && getComputedStyle(documentElement).overflow === "visible");
  const boxes = lineage(track).filter((box) => !isWindow(box) && /auto|scroll/.test(getComputedStyle(box).overflowY));
  boxes.push(scrollingElement ?? documentElement);
  return (
    boxes.find((box) => rangeOf(box) > INCIDENTAL * box.clientHeight) ??
    boxes.reduce((most, box) => (rangeOf(box) >= rangeOf(most) ? box : most))
  );
}

/** An element and its ancestors as they are laid out, through slots and shadow roots. @param {Element} element @returns {Element[]} */
function lineage(element) {
  const parent = element.assignedSlot ?? element.parentElement ?? /** @type {ShadowRoot} */ (element.parentNode)?.host;
  return parent ? [element, ...lineage(parent)] : [element];
}

// What an element does only when it is a whole page: the one that `duofold render -o fold.html` writes.

import { SWITCHES, toNumber, write } from "./attributes.js";

/** Lets the address override the attributes. A pose in it asks for a capture, so the controls go. @param {Element} element */
export function applyAddress(element) {
  const query = new URLSearchParams(location.search);
  for (const name of SWITCHES) if (query.has(name)) write(element, name, query.get(name));
  const [fold, time] = [toNumber(query.get("fold")), toNumber(query.get("t"))];
  if (fold === null && time === null) return;
  write(element, fold === null ? "time" : "fold", fold ?? time);
  write(element, "controls", false);
}

/**
 * A browser paints a frame opaque unless its page has the colour scheme of the `<iframe>`, so this takes that one.
 * Across origins it cannot be known: `light dark` would give a dark box on a light site to those who prefer dark.
 * @param {AbortSignal} signal
 */
export function matchFrameColourScheme(signal) {
  const frame = window.frameElement;
  if (!frame) return;
  const match = () => {
    const own = getComputedStyle(frame).colorScheme;
    const site = frame.ownerDocument.querySelector("meta[name=color-scheme]")?.getAttribute("content");
    document.documentElement.style.colorScheme = own === "normal" ? (site ?? own) : own;
  };
  match();
  // A site changes its theme by an attribute of some ancestor.
  const observer = new MutationObserver(match);
  for (let box = /** @type {Element | null} */ (frame); box; box = box.parentElement) {
    observer.observe(box, { attributes: true });
  }
  signal.addEventListener("abort", () => observer.disconnect());
}

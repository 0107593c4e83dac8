// Messages that come and go.

import { $, h } from "./dom.js";
import { icon } from "./icons.js";

const TOAST_MS = { tick: 3500, alert: 12000 };

/** Python's messages start in lower case, and some with a file's name, which keeps its own. @param {string} text */
export const sentence = (text) => text.replace(/^[a-z](?=[a-z']*:? )/, (letter) => letter.toUpperCase());

/** @type {(text: string, kind?: "done" | "warning" | "error") => void} */
export const toast = (text, kind = "done") => {
  const shelf = $("toasts");
  const sign = kind === "done" ? "tick" : "alert";
  const close = h("button.icon", { "aria-label": "Dismiss", onclick: () => note.remove() }, icon("close"));
  const role = kind === "error" ? "alert" : "status";
  const note = h("div.toast", { role }, icon(sign), h("p", {}, sentence(text)), close);
  const others = [...shelf.children].filter((other) => other.textContent !== note.textContent);
  shelf.replaceChildren(...others.slice(-2), note);
  shelf.togglePopover(false); // so that it comes in front of an open dialog
  shelf.togglePopover(true);
  setTimeout(() => note.remove(), TOAST_MS[sign]);
};

/**
 * An event handler whose failure is shown.
 * @template {any[]} Given
 * @param {(...given: Given) => unknown} handler
 */
export const guarded =
  (handler) =>
  async (/** @type {Given} */ ...given) => {
    try {
      await handler(...given);
    } catch (error) {
      toast(/** @type {Error} */ (error).message, "error");
    }
  };

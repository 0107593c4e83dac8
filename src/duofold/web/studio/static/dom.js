// Elements, drags and text fields. Text only ever goes in as text.

/** @type {(id: string) => any} */
export const $ = (id) => document.getElementById(id);
/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(value: number, digits: number) => number} */
export const round = (value, digits) => +value.toFixed(digits);
/** @param {number} share */
export const percent = (share) => `${100 * share}%`;
/** @param {string} name */
export const words = (name) => name.replace(/_/g, " ").replace(/^./, (letter) => letter.toUpperCase());
/** @param {string} path */
export const lastPart = (path) => path.replace(/.*[/\\]/, "");

/** What a key of each arrow moves by, with y downward. @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * `h("label.well.cover", { title }, ...children)`. A name with a dash, and `role`, is an attribute.
 * @type {(selector: string, properties?: Record<string, any>, ...children: any[]) => any}
 */
export const h = (selector, properties = {}, ...children) => {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name === "style") Object.assign(element.style, value);
    else if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else Object.assign(element, { [name]: value });
  }
  element.append(...children.filter(Boolean));
  return element;
};

/**
 * Gives `parent` `count` children. Those that it has stay, with their focus and any drag that they have captured.
 * @type {(parent: Element, count: number, make: (index: number) => Element) => any[]}
 */
export const keepChildren = (parent, count, make) => {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(make(parent.children.length));
  return [...parent.children];
};

/** @type {(element: HTMLElement, box: number[]) => void} `box` is x, y, width and height, as shares of the parent. */
export const placeAt = (element, box) => {
  const [left, top, width, height] = box.map(percent);
  Object.assign(element.style, { left, top, width, height });
};

/**
 * Calls `move` with each event of the drag that `down` begins, once it is more than a click, and `end` after it.
 * @param {PointerEvent} down
 * @param {HTMLElement} surface
 * @param {(event: PointerEvent) => unknown} move
 * @param {(moved: boolean) => unknown} [end]
 */
export function follow(down, surface, move, end) {
  const drag = new AbortController();
  let moved = false;
  /** @type {(type: "pointermove" | "pointerup" | "pointercancel", handler: typeof move) => void} */
  const listen = (type, handler) =>
    surface.addEventListener(type, (event) => event.pointerId === down.pointerId && handler(event), drag);
  const finish = () => {
    drag.abort();
    end?.(moved);
  };
  surface.setPointerCapture(down.pointerId);
  listen("pointermove", (event) => {
    moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3;
    if (moved) move(event);
  });
  listen("pointerup", finish);
  listen("pointercancel", finish);
}

/** @type {WeakSet<EventTarget>} */
const typedIn = new WeakSet();

/** Whether `element` holds typing that has not been committed. @param {EventTarget} element */
export const isTyping = (element) => typedIn.has(element);

/**
 * Has `input` commit on Enter or on leaving it, and give up its typing on Escape.
 * Returns a way to show a value, which never writes over typing.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {(text: string) => unknown} commit
 */
export function onText(input, commit) {
  let shown = "";
  const finish = () => typedIn.delete(input) && commit(input.value);
  input.oninput = () => typedIn.add(input);
  input.onblur = finish;
  input.onkeydown = (event) => {
    if (event.isComposing) return; // Enter and Escape then belong to the input method
    if (event.key === "Enter" && !event.shiftKey) finish();
    else if (event.key === "Escape" && typedIn.delete(input)) input.value = shown;
    else return;
    event.preventDefault();
  };
  return (/** @type {string | number} */ value) => {
    shown = String(value);
    if (!typedIn.has(input) && input.value !== shown) input.value = shown;
  };
}

/** A number as people type it, with a decimal comma or a unit. Anything else is NaN. @param {string} text */
export const toNumber = (text) =>
  Number(
    text
      .replace(",", ".")
      .replace(/(?<=\d)\s*(s|°|x|×|fps|px)\s*$/, "")
      .trim() || NaN,
  );

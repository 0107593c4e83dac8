// The element's attributes, and the properties that reflect them.
//
// Frameworks differ. React 18 writes every prop as an attribute, so `false` arrives as "false". React 19 and Vue assign
// to a property if there is one, and assign `undefined` to take a prop away.

export const SWITCHES = ["projection", "focus", "tone", "motion", "camera", "ui"];
const FLAGS = ["autoplay", "controls", "loop", "muted", "page"];
const TEXTS = ["src", "poster", "width", "height", "scroll", ...SWITCHES];
export const ATTRIBUTES = [...FLAGS, ...TEXTS, "fold", "time"];

/** An attribute's text, or null if it is absent or false. @param {Element} element @param {string} name */
export function read(element, name) {
  const text = element.getAttribute(name);
  return text === "false" ? null : text === "true" ? "" : text;
}

/** @param {Element} element @param {string} name */
export const isSet = (element, name) => read(element, name) !== null;

/** @param {string | null} text */
export const toNumber = (text) => (text?.trim() && Number.isFinite(+text) ? +text : null);

/** @param {Element} element @param {string} name @param {unknown} value */
export function write(element, name, value) {
  if (value === undefined || value === null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : String(value));
}

/** Gives a class a property for each attribute but `fold` and `time`, whose values move. @param {HTMLElement} prototype */
export function reflectAttributes(prototype) {
  for (const name of [...FLAGS, ...TEXTS]) {
    const isFlag = FLAGS.includes(name);
    // `focus` and `scroll` are methods of every element. They read as the method, and are written as the attribute.
    const isMethod = name in HTMLElement.prototype;
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        if (isMethod) return Reflect.get(HTMLElement.prototype, name);
        return isFlag ? isSet(this, name) : (read(this, name) ?? "");
      },
      set(value) {
        write(this, name, isFlag && typeof value !== "string" ? Boolean(value) : value);
      },
    });
  }
}

/** A property that was assigned before the element was defined hides the class's own. @param {HTMLElement} element */
export function upgradeProperties(element) {
  for (const [name, value] of Object.entries(element)) {
    if (name !== "bundle" && !ATTRIBUTES.includes(name)) continue;
    Reflect.deleteProperty(element, name);
    Reflect.set(element, name, value);
  }
}

/** The index of the configuration that the element's switches choose. @param {Element} element @param {Bundle} bundle */
export function chosenConfiguration(element, { switches, configurations }) {
  const digits = Object.entries(switches).map(([name, values]) => {
    const value = read(element, name)?.trim().toLowerCase();
    if (value && Object.hasOwn(values, value)) return values[value];
    if (value) console.warn(`duo-fold: ${name} is one of ${Object.keys(values).join(", ")}, not "${value}"`);
    return 0;
  });
  return configurations[digits.join("")];
}

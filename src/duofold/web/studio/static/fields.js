// A control for each kind of option, made from controls.py's description of it and from nothing else.

import { h, lastPart, onText, round, toNumber, words } from "./dom.js";
import { fileInput } from "./files.js";
import { icon } from "./icons.js";

const MOST_SEGMENT_LETTERS = 21; // in one row; longer names go under their label, or in a menu
const MOST_WRAPPED_LETTERS = 11;
/** @type {Record<string, string>} */
const PART_LETTERS = { Width: "W", Height: "H", From: "s", To: "s" };

/** @typedef {(session: Session, control: Control) => HTMLElement} Maker */
/** @typedef {{ value: any, label?: string, content?: any[], className?: string, style?: object, options?: Values }} Choice */

/** @type {(control: Control, classes: string, ...controls: any[]) => HTMLElement} */
export const row = (control, classes, ...controls) =>
  h(`div.field${classes}`, { title: control.help }, h("span.name", {}, control.label), ...controls);

/** An option's value, unless it is a file or keys from a scene file stand in its place. @type {(session: Session, control: Control) => any} */
export const current = (session, { name, overrules }) => {
  const replaced = overrules.some((other) => session.controls[other]?.kind === "keys" && session.value(other).length);
  return replaced || session.shot.files[name]
    ? undefined
    : (session.value(name) ?? session.shot.automatic[name] ?? null);
};

/** Radio buttons. @type {(session: Session, control: Control, selector: string, list: Choice[], chosen?: () => any) => HTMLElement} */
export const choices = (session, control, selector, list, chosen = () => current(session, control)) => {
  const labels = list.map(({ value, content = [], className, style, label, options }) => {
    const onclick = () => session.change({ [control.name]: value, ...options });
    const input = h("input", {
      type: "radio",
      name: control.name,
      value: String(value ?? ""),
      onclick,
      "aria-label": label,
    });
    session.watch(() => (input.checked = String(value) === String(chosen())));
    return h("label", { className, style, title: label }, input, ...content);
  });
  return h(selector, { role: "radiogroup", "aria-label": control.label }, ...labels);
};

/**
 * A text field. A refused value is put back, except in a dialog: there it stays, with its reason, until it is put right.
 * @param {Session} session
 * @param {{ unit?: string, multiline?: boolean } & Values} properties
 * @param {() => string | number} shown
 * @param {(text: string) => Values} optionsFor
 */
export function entry(session, { unit, multiline, ...properties }, shown, optionsFor) {
  const input = h(multiline ? "textarea" : "input", { spellcheck: false, autocomplete: "off", ...properties });
  const element = h("span.entry", { "data-unit": unit || undefined }, input);
  let sent = false;
  const show = onText(input, async (text) => {
    const quiet = !!input.closest("dialog");
    sent = quiet;
    const refusal = await session.change(optionsFor(text), { quiet });
    sent = false;
    input.setCustomValidity(quiet ? refusal : "");
    input.dispatchEvent(new Event("judged", { bubbles: true }));
    update();
  });
  const update = () => sent || input.validity.customError || show(shown());
  session.watch(update);
  return element;
}

/** What was typed, as a number where it is one. The server says what is wrong with the rest. @param {string} text */
const typed = (text) => (Number.isFinite(toNumber(text)) ? toNumber(text) : text.trim() || null);

/** @type {Maker} */
export const textBox = (session, control) => {
  const { name, takes } = control;
  const shown = () => {
    const value = session.shot.files[name] ? "" : (session.value(name) ?? "");
    if (name === "max_size" && value >= 1000) return value < 1e6 ? `${value / 1e3} KB` : `${value / 1e6} MB`;
    return typeof value === "number" ? round(value, 3) : control.choices.includes(value) ? "" : value;
  };
  const isNumber = takes.includes("number");
  const keepsBlank = takes.includes("text") && control.default !== null && !takes.includes("file");
  const properties = {
    name,
    unit: control.unit,
    multiline: control.section === "Text" && keepsBlank,
    rows: 1,
    dir: isNumber ? undefined : "auto",
    inputMode: isNumber ? "decimal" : "text",
    "aria-label": control.label,
  };
  const element = entry(session, properties, shown, (text) => ({
    [name]: isNumber ? typed(text) : keepsBlank ? text : text.trim() || null,
  }));
  session.watch(() => {
    const automatic = session.shot.automatic[name];
    const blank =
      typeof automatic === "number"
        ? +automatic.toPrecision(3)
        : (automatic ?? (control.default === null ? "Auto" : ""));
    element.firstChild.placeholder = lastPart(session.shot.files[name] ?? "") || blank;
  });
  return element;
};

/** A swatch that opens the browser's colour picker. @type {Maker} */
export const colourWell = (session, control) => {
  const oninput = () => session.change({ [control.name]: picker.value }, { gesture: session.burst(control.name) });
  const picker = h("input", { type: "color", "aria-label": `${control.label}: any colour`, oninput });
  const element = h("label.swatch.wheel", { title: "Any colour" }, picker);
  session.watch(() => {
    const colour = String(current(session, control)).match(/^#\w{6}$/)?.[0];
    if (colour) picker.value = colour;
    element.style.setProperty("--chosen", colour ?? "transparent");
  });
  return element;
};

/** @type {Maker} */
export const fileWell = (session, { name, label }) => {
  const input = fileInput(session, name, `${label}: a file`);
  const element = h(
    "label.swatch",
    { title: "A file", "data-option": name },
    icon(name === "background" ? "picture" : "folder"),
    input,
  );
  session.watch(() => element.classList.toggle("chosen", !!session.shot.files[name]));
  return element;
};

/** What an option takes besides numbers and text. @type {(session: Session, control: Control) => HTMLElement[]} */
export const wellsFor = (session, control) => [
  ...(control.takes.includes("colour") ? [colourWell(session, control)] : []),
  ...(control.takes.includes("file") ? [fileWell(session, control)] : []),
];

/** @type {(session: Session, control: Control) => any} */
const removeButton = (session, { name, label }) =>
  h(
    "button.icon",
    { "aria-label": `Remove: ${label}`, title: "Remove", onclick: () => session.change({ [name]: null }) },
    icon("close"),
  );

/** For long names, such as galaxy-z-fold7. @type {Maker} */
const menu = (session, control) => {
  const { name, label } = control;
  const values = [...(control.default === null ? [null] : []), ...control.choices];
  const title = (/** @type {unknown} */ value) => String(value).split("-").map(words).join(" ");
  const [options, other] = [values.map((value) => h("option", {}, title(value))), h("option", { disabled: true })];
  const onchange = () => session.change({ [name]: values[select.selectedIndex] });
  const select = h("select", { name, "aria-label": label, onchange }, ...options, other);
  session.watch(() => {
    const [file, value, automatic] = [session.shot.files[name], session.value(name), session.shot.automatic[name]];
    const chosen = (!file && options[values.indexOf(value)]) || other;
    if (values[0] === null)
      options[0].textContent = automatic && chosen === options[0] ? `Auto: ${title(automatic)}` : "Auto";
    Object.assign(other, { textContent: file ? lastPart(file) : value, hidden: chosen !== other });
    chosen.selected = true;
  });
  return h("span.entry.menu", {}, select, icon("chevron"));
};

/** @type {Record<Control["kind"], Maker>} */
const MAKERS = {
  switch(session, { name, label, help }) {
    const input = h("input", {
      type: "checkbox",
      role: "switch",
      name,
      onchange: () => session.change({ [name]: input.checked }),
    });
    session.watch(() => (input.checked = session.value(name)));
    return h("label.field.toggle", { title: help }, h("span.name", {}, label), input);
  },

  choice(session, control) {
    const swatches = session.start.swatches[control.name] ?? {};
    /** @type {Choice[]} */
    const list = control.choices.map((value) => {
      const dot = value in swatches && h("span.dot", { style: { background: swatches[value] } });
      return { value, content: [dot, typeof value === "number" ? `${value}°` : words(value)] };
    });
    if (control.default === null && !(control.name in session.shot.automatic))
      list.unshift({ value: null, content: [control.choices.includes("none") ? "Auto" : "None"] });
    const lengths = list.map(({ content }) => content?.at(-1).length);
    const others = [...wellsFor(session, control), control.takes.includes("number") && textBox(session, control)];
    if (lengths.reduce((sum, length) => sum + length) <= MOST_SEGMENT_LETTERS && list.length <= 4)
      return row(control, "", h("div.beside", {}, choices(session, control, "div.segments", list), ...others));
    if (Math.max(...lengths) > MOST_WRAPPED_LETTERS || list.length > 8 || control.takes.length)
      return row(control, "", h("div.beside", {}, menu(session, control), ...others));
    return row(
      control,
      ".stacked",
      choices(session, control, `div.segments.rows${list.length > 6 ? ".four" : ""}`, list),
    );
  },

  number(session, control) {
    if (!control.range) return row(control, "", textBox(session, control));
    const [{ name }, [min, max, step]] = [control, control.range];
    const oninput = () => session.change({ [name]: +input.value }, { gesture: session.burst(name) });
    const input = h("input", { type: "range", min, max, step, "aria-label": `${control.label} slider`, oninput });
    session.watch(() => {
      input.value = current(session, control) ?? min;
      input.style.setProperty("--share", `${(100 * (input.value - min)) / (max - min)}%`);
    });
    return row(control, "", h("div.slide", {}, input, textBox(session, control)));
  },

  numbers(session, control) {
    const remove = removeButton(session, control);
    session.watch(() => (remove.hidden = !session.value(control.name) || control.default !== null));
    return row(
      control,
      control.parts.length > 2 ? ".stacked" : "",
      h(
        "div.beside",
        {},
        h(`div.parts${control.parts.length === 3 ? ".three" : ""}`, {}, ...partBoxes(session, control)),
        remove,
      ),
    );
  },

  text: (session, control) =>
    row(control, "", h("div.beside", {}, textBox(session, control), ...wellsFor(session, control))),

  file(session, control) {
    const [name, remove] = [h("span"), removeButton(session, control)];
    const input = fileInput(session, control.name, control.label);
    const label = h("label.file", { "data-option": control.name }, icon("plus"), name, input);
    session.watch(() => {
      const file = session.shot.files[control.name];
      name.textContent = file ? lastPart(file) : "Choose a file";
      label.classList.toggle("filled", !!file);
      label.classList.toggle("missing", session.state.missing.includes(file));
      remove.hidden = !file;
    });
    return row(control, "", h("div.beside", {}, label, remove));
  },

  /** Only a scene file can give these. They are kept, and can be taken away. */
  keys(session, control) {
    const count = h("span.note");
    const element = row(control, "", h("div.beside", {}, count, removeButton(session, control)));
    session.watch(() => {
      const { length } = session.value(control.name);
      count.textContent = `${length} from the file`;
      element.hidden = !length;
    });
    return element;
  },
};

/** A field for each of an option's numbers. The others start from what they come to. @type {(session: Session, control: Control) => HTMLElement[]} */
export const partBoxes = (session, control) =>
  control.parts.map((part, index) => {
    const label = control.name === "size" ? part : `${control.label} ${part}`;
    const others = () => current(session, control) ?? control.parts.map(() => 0);
    const shown = () => session.value(control.name)?.[index] ?? "";
    const properties = {
      inputMode: "decimal",
      "aria-label": label,
      title: part,
      unit: PART_LETTERS[part] ?? (part.length === 1 ? part : ""),
    };
    const element = entry(session, properties, shown, (text) => ({
      [control.name]: text.trim() ? others().with(index, typed(text)) : null,
    }));
    session.watch(() => (element.firstChild.placeholder = session.shot.automatic[control.name]?.[index] ?? ""));
    return element;
  });

/** @type {Maker} */
export const field = (session, control) => MAKERS[control.kind](session, control);

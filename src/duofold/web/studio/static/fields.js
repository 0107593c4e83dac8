// A control for each kind of option, made from model/options.py's description of it.

import { h, onText, round } from "./dom.js";

const LABELS = {
  blur_exponent: "Falloff",
  blur_strength: "Strength",
  camera: "Move",
  closing_dim: "Closing dim",
  fade: "Edge fade",
  fov: "Lens",
  fps: "Frame rate",
  max_size: "Size limit",
  motion: "Preset",
  mute: "Mute the recording",
  start: "Start at",
};
const UNITS = { S: "s", DEG: "°" };
const SLIDERS = { speed: [0.25, 4, 0.05], hold: [0, 3, 0.05] }; // whose limits are too wide to drag through
const BLANKS = { max_size: "None, or such as 10MB", pose: "None" };
const KEYS = { motion: "checkpoints", camera: "camera_keys" }; // with these, no preset is in use

export const words = (name) => name.replace(/_/g, " ").replace(/^./, (letter) => letter.toUpperCase());
const labelOf = (option) => LABELS[option.name] ?? words(option.name);
const titleOf = (option) => option.text.replaceAll("`", "");

function set(session, { name, overrules }, value, gesture) {
  const replaced = overrules.map((other) => [other, null]);
  return session.change({ ...Object.fromEntries(replaced), [name]: value }, {}, gesture);
}

export function watch(session, show) {
  session.addEventListener("change", show);
  show();
}

export function row(option, classes, ...controls) {
  return h(`div.field${classes}`, { title: titleOf(option) }, h("span.name", {}, labelOf(option)), ...controls);
}

/** Radio buttons. A choice is `{ value, content, ...the label's properties }`. */
export function choices(session, option, selector, list, current = () => session.value(option.name), pick) {
  const inputs = list.map(({ value, label }) => {
    const onclick = () => (pick ?? ((value) => set(session, option, value)))(value);
    return h("input", { type: "radio", name: option.name, value: String(value ?? ""), onclick, "aria-label": label });
  });
  watch(session, () => inputs.forEach((input, i) => (input.checked = String(list[i].value) === String(current()))));
  const labels = list.map(({ content = [], className, style, label }, i) =>
    h("label", { className, style, title: label }, inputs[i], ...content),
  );
  return h(selector, { role: "radiogroup", "aria-label": labelOf(option) }, ...labels);
}

export function entry(session, properties, shown, commit) {
  const { unit, ...rest } = properties;
  const input = h("input", { spellcheck: false, autocomplete: "off", ...rest });
  const show = onText(input, commit);
  watch(session, () => show(shown()));
  return h("span.entry", { "data-unit": unit }, input);
}

function textBox(session, option) {
  const isNumber = option.schema.type === "number";
  const shown = () => {
    const value = session.value(option.name) ?? "";
    if (option.metavar === "SIZE" && +value >= 1000) return value < 1e6 ? `${value / 1e3} KB` : `${value / 1e6} MB`;
    return Array.isArray(value) ? value.join(", ") : typeof value === "number" ? round(value, 3) : value;
  };
  const commit = (text) => {
    const tidy = isNumber ? text.replace(",", ".").replace(/(?<=\d)\s*(s|°|x|×|fps)\s*$/, "") : text;
    set(session, option, tidy.trim() || option.schema.maxLength ? tidy : null);
  };
  const properties = {
    unit: option.name === "speed" ? "×" : UNITS[option.metavar],
    name: option.name,
    inputMode: isNumber ? "decimal" : "text",
    maxLength: option.schema.maxLength,
    placeholder: option.default === null ? (BLANKS[option.name] ?? "Auto") : "",
    "aria-label": labelOf(option),
  };
  return entry(session, properties, shown, commit);
}

function slider(session, option, [min, max, step]) {
  const input = h("input", { type: "range", min, max, step, "aria-label": `${labelOf(option)} slider` });
  input.oninput = () => set(session, option, +input.value, option.name);
  watch(session, () => {
    input.value = session.value(option.name) ?? session.preview?.automatic[option.name] ?? min;
    input.style.setProperty("--share", `${(100 * (input.value - min)) / (max - min)}%`);
  });
  return h("div.slide", {}, input, textBox(session, option));
}

function toggle(session, option) {
  const input = h("input", { type: "checkbox", role: "switch", name: option.name });
  input.onchange = () => set(session, option, input.checked);
  watch(session, () => (input.checked = session.value(option.name)));
  return h("label.field.toggle", { title: titleOf(option) }, h("span.name", {}, labelOf(option)), input);
}

function segments(session, option) {
  const { name, schema } = option;
  const list = schema.enum.map((value) => ({
    value,
    content: [typeof value === "number" ? `${value}°` : words(value)],
  }));
  if (name in BLANKS) list.unshift({ value: null, content: [BLANKS[name]] });
  const current = () => {
    const overridden = name in KEYS && session.value(KEYS[name]).length;
    return overridden ? undefined : (session.value(name) ?? session.preview?.automatic[name] ?? null);
  };
  if (list.length <= 4) return row(option, "", choices(session, option, "div.segments", list, current));
  return row(
    option,
    ".stacked",
    choices(session, option, `div.segments.rows${list.length > 6 ? ".four" : ""}`, list, current),
  );
}

export function field(session, option) {
  const { type, minimum, maximum } = option.schema;
  if (type === "boolean") return toggle(session, option);
  if (option.schema.enum) return segments(session, option);
  const range =
    SLIDERS[option.name] ?? (type === "number" && maximum <= 120 && [minimum, maximum, maximum > 8 ? 1 : 0.01]);
  return row(option, "", range ? slider(session, option, range) : textBox(session, option));
}

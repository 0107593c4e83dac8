// The side panels: a section for each group of options. An option that is added to the scene appears by itself.

import { $, guarded, h, icon, outline } from "./dom.js";
import { choices, entry, field, row, watch, words } from "./fields.js";
import { fileInput, wells } from "./pictures.js";

const SECTIONS = { left: ["Pictures", "Stage", "Canvas"], right: ["Motion", "Camera", "Screen"] };
const MOVED = { size: "Canvas" };
const ELSEWHERE = ["picture", "cover", "checkpoints", "camera_keys", "fold", "time"];
const FOLDED = ["duration", "start", "motion_blur", "eye", "target", "edges", "fade"];
const BACKGROUNDS = {
  Mist: "#f2f2f5",
  White: "#ffffff",
  Ink: "#101014",
  Dawn: "#ffe9dc..#e6d8ff",
  Sky: "#eaf4ff..#b4cdf2",
  Midnight: "#2b3358..#0b0d18",
};
const SHOWN_IF = {
  fit: (session) => session.file("picture") || session.file("cover"),
  rotate: (session) => session.file("picture"),
  lock_screen: (session) => session.file("picture"),
  clock: (session) => !session.file("picture") || session.value("lock_screen"),
  date: (session) => SHOWN_IF.clock(session),
  mute: (session) => session.file("picture")?.seconds,
};

function finish(session, option) {
  const list = Object.entries(session.start.finishes).map(([value, [frame]]) => ({
    value,
    content: [h("span.dot", { style: { background: frame } }), words(value)],
  }));
  return row(option, "", choices(session, option, "div.segments", list));
}

function background(session, option) {
  const current = () => (session.file("background") ? "" : session.value("background"));
  const pick = (value, gesture) => session.change({ background: value || null }, { background: null }, gesture);
  const list = Object.entries(BACKGROUNDS).map(([label, value]) => {
    const stops = value.split("..");
    return { value, label, style: { background: `linear-gradient(${stops[0]}, ${stops.at(-1)})` } };
  });
  list.push({ value: "transparent", label: "Transparent", className: "clear" });
  const swatches = choices(session, option, "div.swatches", list, current, pick);

  const picker = h("input", { type: "color", "aria-label": "Any colour", oninput: () => pick(picker.value, "colour") });
  const wheel = h("label.wheel", { title: "Any colour" }, picker);
  const picture = h(
    "label",
    { title: "A picture" },
    icon("picture"),
    fileInput(session, "background", "A background picture"),
  );
  swatches.append(wheel, picture);
  const text = entry(session, { "aria-label": "Background colour or gradient" }, current, guarded(pick));
  watch(session, () => {
    if (current().startsWith("#")) picker.value = current().slice(0, 7);
    wheel.classList.toggle("chosen", !!current() && !list.some(({ value }) => value === current()));
    picture.classList.toggle("chosen", !current());
    text.firstChild.placeholder = session.file("background")?.name ?? "";
  });
  return row(option, ".stacked", swatches, text);
}

function size(session, option) {
  const list = Object.entries(session.start.canvases).map(([name, value]) => {
    const [width, height] = value.map((side) => (12.5 * side) / Math.max(...value));
    const shape = outline(`M${8 - width / 2} ${8 - height / 2}h${width}v${height}h${-width}z`);
    return { value, content: [shape, name === "4k" ? "4K" : words(name)] };
  });
  const sides = ["Width", "Height"].map((label, axis) =>
    entry(
      session,
      { unit: label[0], inputMode: "numeric", "aria-label": label },
      () => session.value("size")[axis],
      (text) => session.change({ size: session.value("size").with(axis, text.trim()) }),
    ),
  );
  const presets = choices(session, option, "div.canvases", list);
  return h("div.field.stacked", {}, presets, h("div.pair", {}, ...sides));
}

function control(session, option) {
  const element = ({ finish, background, size }[option.name] ?? field)(session, option);
  if (option.name in SHOWN_IF) watch(session, () => (element.hidden = !SHOWN_IF[option.name](session)));
  return element;
}

function section(session, title) {
  // "Screen model" goes with "Screen", folded away.
  const options = session.start.options.filter(
    ({ name, group }) => (MOVED[name] ?? group).startsWith(title) && !ELSEWHERE.includes(name),
  );
  const isFolded = ({ name, group }) => FOLDED.includes(name) || (group.length > title.length && !(name in MOVED));
  const [shown, folded] = [false, true].map((wanted) =>
    options.filter((option) => isFolded(option) === wanted).map((option) => control(session, option)),
  );
  const more = folded.length && h("details", {}, h("summary", {}, icon("chevron"), "More"), ...folded);
  return h(
    "section",
    { "aria-label": title },
    h("h2", {}, title),
    title === "Pictures" && wells(session),
    ...shown,
    more,
  );
}

export function buildPanels(session) {
  const pages = Object.entries(SECTIONS).flatMap(([side, titles]) =>
    titles.map((title) => {
      const page = $(side).appendChild(section(session, title));
      return [$("tabs").appendChild(h("button", { onclick: () => turnTo(page) }, title)), page];
    }),
  );
  function turnTo(wanted) {
    for (const [tab, page] of pages)
      tab.setAttribute("aria-current", page.classList.toggle("current", page === wanted));
  }
  turnTo(pages[0][1]);
}

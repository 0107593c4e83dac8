// The side panels: a section for each group of options. An option that is added to the scene appears by itself.

import { $, h } from "./dom.js";
import { field } from "./fields.js";
import { icon } from "./icons.js";
import { PICKERS } from "./pickers.js";
import { editShots } from "./strip.js";
import { variantList } from "./variants.js";

// The order of the sections. A new group goes last.
const SIDES = {
  left: ["Pictures", "Text", "Stage", "Sound"],
  right: ["Shots", "Motion", "Camera", "Canvas", "Screen"],
};

const ON_TIMELINE = ["checkpoints", "time"];

/** Whether the selected shot has a motion of its own. @param {Session} session */
const moves = (session) => session.shot.motion.checkpoints.length;

/** Options that have no use in some films, where they show only if they are given. @type {Record<string, ((session: Session) => unknown) | undefined>} */
const SHOWN_IF = {
  fold: (session) => session.hasShots && !moves(session),
  speed: moves,
  hold: moves,
  duration: moves,
  start: moves,
  transition: (session) => session.selected,
  fit: (session) => session.file("picture") || session.file("cover"),
  rotate: (session) => session.file("picture"),
  lock_screen: (session) => session.file("picture"),
  clock: (session) => !session.file("picture") || session.value("lock_screen"),
  date: (session) => SHOWN_IF.clock?.(session),
  mute: (session) => session.file("picture")?.seconds || session.file("cover")?.seconds,
  trim: (session) => session.file("picture")?.seconds,
  inner_start: (session) => session.file("picture")?.seconds,
  cover_trim: (session) => session.file("cover")?.seconds,
};

/** @type {import("./fields.js").Maker} */
export const controlFor = (session, control) => {
  const [element, isShown] = [(PICKERS[control.name] ?? field)(session, control), SHOWN_IF[control.name]];
  element.dataset.control = control.name;
  const isGiven = () => control.name in (session.state.table.shots?.[session.selected] ?? session.state.table);
  if (isShown) session.watch(() => (element.hidden = !isShown(session) && !isGiven()));
  return element;
};

/** Whether a section changes the selected shot or all of them. @type {(session: Session, title: string) => HTMLElement} */
const scopeButton = (session, title) => {
  const onclick = () => session.setScope(title, !session.isLocal(title));
  const button = h("button.scope", { title: "Which shots these settings change", onclick });
  session.watch(() => {
    button.hidden = session.state.shots.length < 2;
    button.textContent = session.isLocal(title) ? `Shot ${session.selected + 1}` : "All shots";
    button.ariaLabel = `${title} changes: ${button.textContent}`;
    button.classList.toggle("local", session.isLocal(title));
  });
  return button;
};

/** @param {Session} session */
function shotButtons(session) {
  /** @type {(label: string, sign: Parameters<typeof icon>[0], onclick: () => unknown) => any} */
  const button = (label, sign, onclick) => h("button.icon", { "aria-label": label, title: label, onclick }, icon(sign));
  const earlier = button("Move earlier", "earlier", () => editShots(session, "move", session.selected - 1));
  const later = button("Move later", "later", () => editShots(session, "move", session.selected + 1));
  const duplicate = button("Duplicate shot", "copy", () => editShots(session, "duplicate"));
  const remove = button("Remove shot", "bin", () => editShots(session, "remove"));
  session.watch(() => {
    const last = session.state.shots.length - 1;
    [earlier.disabled, later.disabled, remove.disabled] = [!session.selected, session.selected === last, !last];
  });
  return h("div.cluster", {}, earlier, later, duplicate, remove);
}

/** @type {(session: Session, title: string) => HTMLElement} */
const section = (session, title) => {
  const controls = session.start.controls.filter(
    (control) => control.section === title && !ON_TIMELINE.includes(control.name),
  );
  const [shown, folded] = [false, true].map((wanted) =>
    controls.filter((control) => control.folded === wanted).map((control) => controlFor(session, control)),
  );
  const wells = shown.filter((element) => element.matches(".well"));
  const hasScope = controls.some((control) => !control.shared);
  const heading = h("h2", {}, title);
  const element = h(
    "section",
    { "aria-label": title },
    h("header", {}, heading, title === "Shots" ? shotButtons(session) : hasScope && scopeButton(session, title)),
    wells.length && h("div.wells", {}, ...wells),
    ...shown.filter((one) => !wells.includes(one)),
    title === "Canvas" && variantList(session),
    folded.length && h("details", {}, h("summary", {}, icon("chevron"), "More"), ...folded),
  );
  if (title === "Shots")
    session.watch(() => {
      element.hidden = !session.hasShots && !session.value("length");
      heading.textContent = `Shot ${session.selected + 1} of ${session.state.shots.length}`;
    });
  return element;
};

/** @param {Session} session */
export function buildPanels(session) {
  const all = session.start.controls.map((control) => control.section).filter((title) => title !== "Output");
  const pages = [...new Set([...SIDES.left, ...SIDES.right, ...all])]
    .filter((title) => all.includes(title))
    .map((title) => {
      const page = $(SIDES.left.includes(title) ? "left" : "right").appendChild(section(session, title));
      return {
        page,
        tab: $("tabs").appendChild(h("button", { onclick: () => turnTo(page) }, title.replace("Shots", "Shot"))),
      };
    });

  /** @param {HTMLElement} wanted */
  function turnTo(wanted) {
    for (const { tab, page } of pages) tab.ariaCurrent = page.classList.toggle("current", page === wanted);
  }
  session.watch(() => {
    for (const { tab, page } of pages) tab.hidden = page.hidden;
    if (!pages.some(({ page }) => page.matches(".current:not([hidden])"))) turnTo(pages[0].page);
  });
}

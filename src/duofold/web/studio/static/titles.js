// Titles typed in place: a text field lies over each line that the selected shot shows.

import { $, h, onText, percent, placeAt } from "./dom.js";
import { chooseTool, seek } from "./viewer.js";

const FIRST_WORDS = { title: "Your headline", subtitle: "A line about it" };
const LINE_EXTRA_EM = 0.62; // by which a field's lines are taller than the drawn letters, at most
const SHRINK = 0.985;

/** Gives `input` the largest type at which its text fits where the drawn text is. @param {HTMLTextAreaElement} input */
function fitType(input) {
  const room = input.clientHeight;
  input.style.height = "0";
  for (let size = 1.5 * room; size > 4; size *= SHRINK) {
    input.style.fontSize = `${size}px`;
    if (input.scrollWidth <= input.clientWidth && input.scrollHeight <= room + LINE_EXTRA_EM * size) break;
  }
  input.style.height = `${input.scrollHeight}px`;
  input.style.translate = `0 ${(room - input.scrollHeight) / 2}px`;
}

/** @type {(session: Session, name: string) => HTMLTextAreaElement} */
const fieldFor = (session, name) => {
  const label = `${session.controls[name].label}, in place`;
  const input = h("textarea", { className: name, "aria-label": label, dir: "auto", spellcheck: false });
  const showText = onText(input, (text) => session.change({ [name]: text.trim() }));

  function show() {
    const line = session.shot.text[name];
    input.hidden = !line;
    if (!line) return;
    showText(session.value(name));
    if (input.matches(":focus")) return;
    const [red, green, blue] = line.behind;
    const ink = 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "#111" : "#fff";
    input.style.cssText = `--behind: rgb(${line.behind}); --ink: ${session.value("text_colour") ?? ink}`;
    input.style.textAlign = line.centred ? "center" : "start";
    placeAt(input, line.box);
  }

  input.onfocus = () => {
    seek(session.shot.rest);
    fitType(input);
  };
  input.addEventListener("input", () => {
    const [left, width] = session.shot.text[name]?.column.map(percent) ?? [];
    Object.assign(input.style, { left, width, height: 0, overflowWrap: "anywhere" });
    input.style.height = `${input.scrollHeight}px`;
  });
  input.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    if (event.defaultPrevented || (event.key === "Escape" && !event.isComposing)) $("player").focus();
  });
  input.addEventListener("blur", show);
  session.watch(show);
  return $("titles").appendChild(input);
};

/** @param {Session} session */
export function buildTitles(session) {
  const lines = Object.entries(FIRST_WORDS).map(([name, words]) => ({ name, words, input: fieldFor(session, name) }));
  const firstEmpty = () => lines.find(({ name }) => !session.value(name));

  session.watch(() => {
    const next = firstEmpty();
    $("add-title").hidden = !next;
    if (!next) return;
    $("add-title").ariaLabel = `Add a ${next.name}`;
    $("add-title").lastChild.textContent = session.controls[next.name].label;
  });

  $("add-title").onclick = async () => {
    const next = firstEmpty();
    if (!next || (await session.change({ [next.name]: next.words }))) return;
    chooseTool("fold");
    next.input.focus();
    next.input.select();
  };
}

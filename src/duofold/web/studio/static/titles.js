// Titles typed in place: a text field lies over each line that the selected shot shows.

import { $, h, onText, placeAt } from "./dom.js";
import { chooseTool, seek } from "./viewer.js";

const FIRST_WORDS = { title: "Your headline", subtitle: "A line about it" };

/** @param {Session} session */
export function buildTitles(session) {
  const fields = Object.entries(FIRST_WORDS).map(([name, firstWords]) => {
    const input = h("textarea", {
      "aria-label": `${session.controls[name].label}, in place`,
      dir: "auto",
      spellcheck: false,
    });
    let shot = 0;
    const showText = onText(input, (text) =>
      session.change({ [name]: text.trim() }, { shot: session.shotFor(name) === null ? undefined : shot }),
    );
    input.onfocus = () => {
      shot = session.selected;
      seek(session.shot.rest);
    };
    input.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      if (event.defaultPrevented || (event.key === "Escape" && !event.isComposing)) input.blur();
    });
    $("titles").append(input);
    return { name, firstWords, input, showText };
  });
  const firstEmpty = () => fields.find(({ name }) => !session.value(name));

  session.watch(() => {
    for (const { name, input, showText } of fields) {
      const text = session.shot.text[name];
      input.hidden = !text;
      if (!text) continue;
      showText(session.value(name));
      placeAt(input, text.box);
      input.style.textAlign = text.centred ? "center" : "start";
      for (const property of /** @type {const} */ (["size", "ink", "behind"]))
        input.style.setProperty(`--${property}`, text[property]);
      input.className = name;
    }
    const next = firstEmpty();
    $("add-title").hidden = !next;
    if (next) $("add-title").ariaLabel = `Add a ${next.name}`;
    if (next) $("add-title").lastChild.textContent = session.controls[next.name].label;
  });

  $("add-title").onclick = async () => {
    const next = firstEmpty();
    if (!next || (await session.change({ [next.name]: next.firstWords }))) return;
    chooseTool("fold");
    next.input.focus();
    next.input.select();
  };
}

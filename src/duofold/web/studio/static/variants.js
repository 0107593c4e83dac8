// A film's variants, for languages and canvases: which is on show, and adding, renaming and removing them.

import { $, h, keepChildren, onText } from "./dom.js";
import { icon } from "./icons.js";

const HELP = "A version for another language or canvas. Text, files and the canvas that you change in it are its own.";

/** @param {Session} session */
export function variantList(session) {
  const names = () => session.state.variants;
  /** @type {(action: "add" | "rename" | "remove", name?: string) => unknown} */
  const edit = (action, name) => session.send({ variants: { action, name } });

  const input = h("input", { "aria-label": "The variant's name", spellcheck: false });
  const showName = onText(input, (name) => edit("rename", name.trim()));
  const remove = h(
    "button.icon",
    { "aria-label": "Remove variant", title: "Remove variant", onclick: () => edit("remove") },
    icon("bin"),
  );
  const naming = h(
    "div.field",
    {},
    h("span.name", {}, "Name"),
    h("div.beside", {}, h("span.entry", {}, input), remove),
  );
  const chips = h("div.chips", { role: "radiogroup", "aria-label": "Variants" });
  const add = h("button.quiet", { title: HELP, "aria-label": "Add variant" }, icon("plus"), "Add");
  add.onclick = async () => {
    if (await edit("add")) return;
    input.focus();
    input.select();
  };

  /** @param {number} index */
  function chip(index) {
    const onchange = () => session.showVariant(names()[index]);
    return h("label", {}, h("input", { type: "radio", name: "variant", onchange }), h("span"));
  }

  $("variant").onchange = () => session.showVariant($("variant").value);
  session.watch(() => {
    const { variant } = session.state;
    naming.hidden = chips.hidden = $("variant").parentElement.hidden = !variant;
    showName(variant ?? "");
    keepChildren(chips, names().length, chip).forEach(({ children: [radio, text] }, index) => {
      text.textContent = names()[index];
      if (!session.busy) radio.checked = names()[index] === variant;
    });
    keepChildren($("variant"), names().length, () => h("option")).forEach((option, index) => {
      option.textContent = option.value = names()[index];
      option.selected = names()[index] === variant;
    });
  });
  return h(
    "div.variants",
    {},
    h("div.field.toggle", { title: HELP }, h("span.name", {}, "Variants"), add),
    chips,
    naming,
  );
}

// The Open menu: a new film, the example, a scene file, and the films that the studio has kept.

import { $, h } from "./dom.js";
import { icon } from "./icons.js";
import { ask, thumbnailOf } from "./server.js";
import { guarded, toast } from "./toasts.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Session} session */
export function buildLibrary(session) {
  const menu = $("library");

  const create = guarded(async (/** @type {boolean} */ example) => {
    menu.togglePopover(false);
    $("viewer").classList.add("loading");
    if (example) toast("Drawing the example app's screens…");
    try {
      await session.open((await ask("documents", { example })).id);
    } finally {
      $("viewer").classList.remove("loading");
    }
  });

  /** @param {{ id: string, name: string, picture: string | null, shots: number, used: number }} film */
  function item({ id, name, picture, shots, used }) {
    const isOpen = id === session.state.id;
    const about = [shots > 1 && `${shots} shots`, isOpen ? "Open now" : WHEN.format(used * 1000)]
      .filter(Boolean)
      .join("  ·  ");
    const thumbnail = h("span.thumbnail", {
      style: { backgroundImage: picture ? `url(${thumbnailOf(picture)})` : "" },
    });
    const open = h(
      "button",
      { tabIndex: 0 },
      thumbnail,
      h("span", {}, h("b", { dir: "auto" }, name), h("small", {}, about)),
    );
    open.onclick = () => {
      menu.togglePopover(false);
      session.open(id);
    };
    const remove = h("button.icon", { "aria-label": `Remove ${name}`, title: "Remove", hidden: isOpen }, icon("bin"));
    remove.onclick = guarded(async () => {
      if (!confirm(`Remove “${name}” from the studio? This cannot be undone.`)) return;
      await ask(`documents/${id}`, undefined, "DELETE");
      await list();
    });
    return h("li", {}, open, remove);
  }

  async function list() {
    await session.settled();
    $("recent").replaceChildren(...(await ask("documents")).map(item));
  }

  menu.ontoggle = guarded((/** @type {ToggleEvent} */ event) => event.newState === "open" && list());
  $("new-film").onclick = () => create(false);
  $("open-example").onclick = $("try-example").onclick = () => create(true);
  $("open-scene").onclick = () => {
    menu.togglePopover(false);
    $("scene-file").click();
  };
  session.watch(() => ($("try-example").hidden = !!Object.keys(session.state.table).length));
}

import { $, guarded, icon } from "./dom.js";
import { buildExporter, saveScene } from "./exporter.js";
import { buildPanels } from "./panels.js";
import { acceptDrops, openScene } from "./pictures.js";
import { ask } from "./server.js";
import { Session } from "./session.js";
import { buildTimeline } from "./timeline.js";
import { buildViewer } from "./viewer.js";

function bindCommands(session) {
  $("undo").onclick = () => session.undo();
  $("redo").onclick = () => session.redo();
  session.addEventListener("change", () => {
    $("undo").disabled = !session.past.length;
    $("redo").disabled = !session.future.length;
  });
  $("save-scene").onclick = guarded(() => saveScene(session));
  $("open-scene").onclick = () => $("scene-file").click();
  $("scene-file").onchange = guarded(({ target }) => {
    const [file] = target.files;
    target.value = "";
    return file && openScene(session, file);
  });

  addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, shiftKey } = event;
    if (event.defaultPrevented || $("exporter").open || target.closest(".entry")) return;
    if ((ctrlKey || metaKey) && key.toLowerCase() === "z") shiftKey ? session.redo() : session.undo();
    else if (key === " " && !target.closest("button, input, summary")) $("play").click();
    else return;
    event.preventDefault();
  });
}

for (const element of document.querySelectorAll("[data-icon]")) element.prepend(icon(element.dataset.icon));

guarded(async () => {
  const session = new Session(await ask("start"));
  for (const build of [buildPanels, buildViewer, buildTimeline, buildExporter, acceptDrops, bindCommands])
    build(session);
})();

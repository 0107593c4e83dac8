import { buildCheckpoints } from "./checkpoints.js";
import { $, isTyping } from "./dom.js";
import { buildExporter } from "./exporter.js";
import { acceptDrops } from "./files.js";
import { Graph } from "./graph.js";
import { icon } from "./icons.js";
import { buildLibrary } from "./library.js";
import { buildOrbit } from "./orbit.js";
import { buildPanels } from "./panels.js";
import { ask } from "./server.js";
import { Session } from "./session.js";
import { Status } from "./status.js";
import { buildStrip } from "./strip.js";
import { buildTitles } from "./titles.js";
import { guarded } from "./toasts.js";
import { buildTransport } from "./transport.js";
import { buildViewer } from "./viewer.js";
import { buildZoom } from "./zoom.js";

/** @param {Session} session */
function bindKeys(session) {
  const travel = (/** @type {number} */ steps) => session.send({ travel: steps });
  $("undo").onclick = () => travel(-1);
  $("redo").onclick = () => travel(1);
  session.watch(() => {
    $("undo").disabled = !session.state.canUndo;
    $("redo").disabled = !session.state.canRedo;
  });
  addEventListener("keydown", (event) => {
    const [key, target] = [event.key?.toLowerCase(), /** @type {Element} */ (event.target)];
    if (event.defaultPrevented || $("exporter").open || isTyping(target)) return; // typing has the browser's own undo
    if ((event.ctrlKey || event.metaKey) && key === "z") travel(event.shiftKey ? 1 : -1);
    else if (event.ctrlKey && key === "y") travel(1);
    else if (key === " " && !target.closest("button, input, select, summary, textarea")) $("play").click();
    else return;
    event.preventDefault();
  });
  // What is typed but not entered would go with the tab.
  addEventListener("beforeunload", (event) => {
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    if (session.unsaved) event.preventDefault();
  });
}

for (const element of /** @type {NodeListOf<any>} */ (document.querySelectorAll("[data-icon]")))
  element.prepend(icon(element.dataset.icon));

guarded(async () => {
  const session = new Session(await ask("start"));
  // The address holds the tab's own document. One that can no longer be opened must not lock its user out.
  const candidates = new Set([location.hash.match(/^#(\w+)$/)?.[1], session.start.document]);
  for (const id of candidates) if (id && !session.state) await session.open(id);
  if (!session.state) await session.open((await ask("documents", {})).id);
  session.watch(
    () => location.hash === `#${session.state.id}` || history.replaceState(null, "", `#${session.state.id}`),
  );

  for (const build of [
    buildViewer,
    buildOrbit,
    buildZoom,
    buildTitles,
    buildPanels,
    buildLibrary,
    acceptDrops,
    bindKeys,
  ])
    build(session);
  const graph = new Graph(session);
  for (const build of [buildTransport, buildCheckpoints, buildStrip]) build(session, graph);
  buildExporter(session, new Status(session));
})();

// The preview: the player in the canvas's shape. Its playhead and the selected shot follow each other.

import { $ } from "./dom.js";
import { sentence } from "./toasts.js";

/** @type {Record<string, string>} */
const HINTS = {
  fold: "Drag to fold. Hold Shift to orbit.",
  timed: "Drag to move through the film. Hold Shift to orbit.",
  orbit: "Drag or use the arrow keys to orbit. Scroll, or press + and −, to move closer.",
  zoom: "Drag a box round what the camera should end on.",
};

/** What dragging the preview does. @returns {string} */
export const tool = () => $("tools").querySelector(":checked").value;

/** @param {string} name */
export const chooseTool = (name) => $("tools").querySelector(`[value=${name}]`).click();

/** @param {number} time */
export function seek(time) {
  $("player").pause();
  $("player").time = time;
}

/** Selects a shot, and shows it at rest. @type {(session: Session, index: number) => void} */
export const goToShot = (session, index) => {
  session.select(index);
  seek(session.shot.rest);
};

/** @param {Session} session */
export function buildViewer(session) {
  const [player, frame] = [$("player"), $("frame")];
  const shotAt = (/** @type {number} */ time) =>
    Math.max(
      session.state.shots.findLastIndex(({ start }) => start <= time),
      0,
    );
  let resting = false; // then the playhead stays at its shot's rest, wherever a change moves that
  let updating = false;

  function showPreview() {
    const { followsFold, trouble } = session.state;
    const [width, height] = session.shot.values.size;
    const { time, paused } = player;
    updating = true;
    frame.style.setProperty("--aspect", width / height);
    $("trouble").textContent = trouble && `${sentence(trouble)}. The preview leaves that out.`;
    player.bundle = session.bundle;
    player.toggleAttribute("loop", session.shot.values.loop);
    if (paused && (resting || shotAt(time) !== session.selected)) seek(session.shot.rest);
    else if (!followsFold) player.time = time; // which lets go of an angle that was set by hand
    updating = false;
  }

  function showOpened() {
    const { fold, time } = session.state.choices;
    seek(time ?? session.shot.rest);
    if (fold !== undefined && !session.hasShots) player.fold = fold;
  }

  function showCaption() {
    $("viewer").dataset.tool = tool();
    const hint = HINTS[tool() === "fold" && !session.state.followsFold ? "timed" : tool()];
    $("caption").textContent = player.hasAttribute("fallback")
      ? "The preview needs WebGL2. Exports work without it."
      : `${session.shot.values.size.join(" × ")}  ·  ${hint}`;
  }

  player.addEventListener("timeupdate", () => {
    if (updating) return;
    session.select(shotAt(player.time));
    resting = player.time === session.shot.rest;
  });
  // A control must not pass to the next shot under its user's hands.
  $("panels").addEventListener("focusin", () => session.hasShots && player.pause());
  $("tools").addEventListener("change", showCaption);
  new MutationObserver(showCaption).observe(player, { attributeFilter: ["fallback"] });
  session.addEventListener("preview", showPreview);
  session.addEventListener("open", showOpened);
  session.watch(showCaption);
  showPreview();
  showOpened();
}

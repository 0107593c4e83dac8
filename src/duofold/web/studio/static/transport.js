// Play, mute, the clock, the fold's angle and the playhead.

import { $, follow, h, onText, round, toNumber } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toasts.js";
import { seek } from "./viewer.js";

/** @type {Record<string, number>} */
const FRAME_STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -1e6, End: 1e6 };

/**
 * Has `input` take a number within `limits()`. Any other is refused in words that name it by `label`.
 * @param {HTMLInputElement} input
 * @param {{ label: string, unit: string, limits: () => number[], value: () => number, use: (value: number) => unknown }} field
 */
export function numberField(input, { label, unit, limits, value, use }) {
  const show = onText(input, (text) => {
    const [number, [least, most]] = [toNumber(text), limits().map((limit) => round(limit, 2))];
    if (number >= least && number <= most) return use(number);
    const range = most === Infinity ? `${least}${unit} or more` : `from ${least} to ${most}${unit}`;
    toast(`${label} cannot be “${text.trim()}”: give a number, ${range}`, "error");
    show(value());
  });
  return () => show(value());
}

/** @type {(session: Session, graph: import("./graph.js").Graph) => void} */
export const buildTransport = (session, graph) => {
  const [player, playhead, track] = [$("player"), $("playhead"), $("track")];
  const showFold = numberField($("fold"), {
    label: "Fold",
    unit: "°",
    limits: () => [0, 180],
    value: () => round(player.fold, player.paused ? 1 : 0),
    use: (fold) => (player.fold = fold),
  });

  function show() {
    const [time, length] = [player.time.toFixed(2), session.state.length];
    playhead.style.left = graph.offset(Math.min(player.time, graph.span));
    Object.assign(playhead, { ariaValueNow: time, ariaValueMax: length });
    $("clock").replaceChildren(h("b", {}, time), h("span", {}, ` / ${length.toFixed(2)}`), " s");
    $("fold-field").hidden = session.hasShots || !!session.value("zoom"); // then only the time says what is on show
    showFold();
  }
  graph.addEventListener("change", show);
  player.addEventListener("timeupdate", show);
  show();

  for (const type of ["play", "pause"]) {
    player.addEventListener(type, () => {
      $("play").replaceChildren(icon(player.paused ? "play" : "pause"));
      $("play").ariaLabel = player.paused ? "Play" : "Pause";
    });
  }
  player.addEventListener("volumechange", () => {
    $("mute").replaceChildren(icon(player.muted ? "silence" : "sound"));
    $("mute").ariaPressed = player.muted;
  });
  session.watch(() => ($("mute").hidden = !session.bundle.sound));
  $("mute").onclick = () => (player.muted = !player.muted);
  $("play").onclick = () => (player.paused ? player.play() : player.pause());

  track.onpointerdown = (/** @type {PointerEvent} */ down) => {
    const scrub = (/** @type {PointerEvent} */ event) => seek(Math.max(round(graph.under(event).time, 2), 0));
    playhead.focus({ preventScroll: true }); // what was typed belongs to the shot that is selected now
    scrub(down);
    follow(down, track, scrub);
  };
  track.onmousedown = (/** @type {Event} */ event) => event.preventDefault(); // which would take the focus away again
  playhead.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const frames = FRAME_STEPS[event.key];
    if (!frames) return;
    event.preventDefault();
    seek(Math.max(player.time + (frames * (event.shiftKey ? 10 : 1)) / session.value("fps"), 0));
  };
};

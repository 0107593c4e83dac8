// What drags and keys do to the playhead.

import { clamp } from "./tables.js";

/** @typedef {import("./playback.js").Playback} Playback */

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Degrees toward closed. @type {Record<string, number>} */
const KEY_STEPS = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5, Home: -180, End: 180 };
const JUST_BEGUN_S = 0.4; // from a shot that has played no longer, a step back goes to the one before
const SCROLLING_KEYS = [" ", "ArrowDown", "ArrowUp", "Home", "End"];

/**
 * The leaf follows the pointer, which crosses `travel` pixels from closed to flat. Under a camera that moves by the
 * clock, the whole shot or film does.
 * @param {Playback} playback @param {number} travel @returns {import("./gestures.js").Drag | undefined}
 */
export function beginDrag(playback, travel) {
  const { configuration, fold, time, paused } = playback;
  if (!configuration || !travel) return;
  const isTimed = configuration.byProgress || !configuration.byFold;
  /** @param {number} pixels */
  const move = (pixels) =>
    isTimed
      ? playback.scrub(timeBefore(configuration, time, pixels / travel))
      : playback.hold(fold + (180 * pixels) / travel);
  return {
    move,
    end: (flick) => flick && !isTimed && !reducedMotion.matches && playback.glide(90 + 90 * flick),
    cancel() {
      if (paused) return move(0);
      playback.play();
      playback.seek(time);
    },
  };
}

/**
 * @param {KeyboardEvent} event @param {Playback} playback @param {import("./controls.js").Controls} controls
 * @param {boolean} followsScroll if so, the keys that scroll are left to the page
 */
export function pressKey(event, playback, controls, followsScroll) {
  const { key } = event;
  const { configuration } = playback;
  const [target] = event.composedPath();
  if (event.altKey || event.ctrlKey || event.metaKey || !configuration) return;
  if (followsScroll && SCROLLING_KEYS.includes(key)) return;
  if (key === " " && !(target instanceof HTMLButtonElement)) playback.toggle();
  else if (key.toLowerCase() === "m" && configuration.sound) controls.toggleMuted();
  else if (Object.hasOwn(KEY_STEPS, key) && target !== controls.slider) {
    const step = event.shiftKey && key.startsWith("Arrow") ? Math.sign(KEY_STEPS[key]) : KEY_STEPS[key];
    if (configuration.folds) playback.hold(Math.round(playback.fold) + step);
    else if (configuration.byFold) playback.scrub(timeBefore(configuration, playback.time, -step / 180));
    else playback.seek(timeInFilm(configuration, playback.time, event));
  } else return;
  event.preventDefault();
}

/**
 * Where a key leads in a film: a second on or back, or a tenth with Shift; to the next shot or the last; or to an end.
 * @param {import("./tables.js").Configuration} configuration @param {number} time @param {KeyboardEvent} event
 */
function timeInFilm({ shots, clock }, time, { key, shiftKey }) {
  const starts = shots.map(({ start }) => start);
  if (key === "ArrowUp") return starts.find((start) => start > time) ?? clock.length;
  if (key === "ArrowDown") return starts.findLast((start) => start < time - JUST_BEGUN_S) ?? 0;
  return time + Math.sign(KEY_STEPS[key]) * (key.startsWith("Arrow") ? (shiftKey ? 0.1 : 1) : clock.length);
}

/**
 * The time that is a `share` of the motion before `time`.
 * @param {import("./tables.js").Configuration} configuration @param {number} time @param {number} share
 */
function timeBefore(configuration, time, share) {
  return configuration.timeAtProgress(clamp(configuration.progressAt(time) - share, 0, 1));
}

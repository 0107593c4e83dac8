// Moving the camera round its target, by drag, wheel or keys. The server works out where it then stands.

import { $, ARROWS, follow } from "./dom.js";
import { newGesture } from "./session.js";
import { tool } from "./viewer.js";

const DEGREES_ACROSS = 200; // for a drag across the canvas's longer side
const KEY_DEG = 5;
// Of the logarithm of the distance:
const STEP_PER_PIXEL = 0.0012;
/** @type {Record<string, number>} */
const KEY_STEPS = { "+": -0.1, "=": -0.1, "-": 0.1 };

/** @param {Session} session */
export function buildOrbit(session) {
  const frame = $("frame");

  /** @type {(gesture: string, azimuth: number, elevation: number, away?: number) => unknown} */
  const turn = (gesture, azimuth, elevation, away = 0) =>
    session.send({ turn: { azimuth, elevation, away }, time: $("player").time, shot: session.shotFor("eye"), gesture });

  /** @param {PointerEvent} down */
  function drag(down) {
    if (tool() === "zoom" || (tool() !== "orbit" && !down.shiftKey && down.button !== 2)) return;
    down.stopPropagation();
    const [gesture, rate] = [newGesture(), DEGREES_ACROSS / Math.max(frame.clientWidth, frame.clientHeight)];
    let last = down;
    follow(down, frame, (event) => {
      turn(gesture, (last.clientX - event.clientX) * rate, (event.clientY - last.clientY) * rate);
      last = event;
    });
  }

  /** @param {WheelEvent} event */
  function wheel(event) {
    if (tool() !== "orbit") return;
    event.preventDefault();
    turn(session.burst("orbit"), 0, 0, event.deltaY * STEP_PER_PIXEL);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const [[right, down] = [0, 0], away] = [ARROWS[event.key], KEY_STEPS[event.key]];
    if (tool() !== "orbit" || event.ctrlKey || event.metaKey || event.altKey || !(right || down || away)) return;
    event.preventDefault();
    event.stopPropagation(); // or the player would fold
    const degrees = event.shiftKey ? 1 : KEY_DEG;
    turn(session.burst("orbit"), right * degrees, -down * degrees, away);
  }

  frame.oncontextmenu = (/** @type {Event} */ event) => event.target === $("player") && event.preventDefault();
  frame.addEventListener("pointerdown", drag, { capture: true });
  frame.addEventListener("wheel", wheel, { passive: false });
  frame.addEventListener("keydown", press, { capture: true });
  $("reset-view").onclick = () => session.change({ eye: null, target: null });
  session.watch(() => ($("reset-view").hidden = !session.value("eye")));
}

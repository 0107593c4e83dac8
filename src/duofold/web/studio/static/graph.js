// The timeline's axis, and the curve of the fold over it.

import { $, h, percent, round } from "./dom.js";

const TICK_STEPS_S = [0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 120, 300];
const TICK_ROOM_PX = 56;
const SHOT_ROOM_PX = 56; // on average; a film that needs more scrolls

/** Fires "change" when it has been drawn. */
export class Graph extends EventTarget {
  /** The seconds across it. */
  span = 1;

  #session;
  #held = false;

  /** @param {Session} session */
  constructor(session) {
    super();
    this.#session = session;
    session.addEventListener("preview", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe($("track"));
    this.#draw();
  }

  /** While it is held, the axis stays still under a drag that changes the film's length. @param {boolean} held */
  hold(held) {
    this.#held = held;
    this.#draw();
  }

  /** Where `time` is, as a CSS length. @param {number} time */
  offset(time) {
    return percent(time / this.span);
  }

  /** The time and the fold under a pointer. @param {MouseEvent} event */
  under({ clientX, clientY }) {
    const { left, top, width, height } = $("track").getBoundingClientRect();
    return { time: (this.span * (clientX - left)) / width, fold: (180 * (clientY - top)) / height };
  }

  #draw() {
    const { curve, length, shots } = this.#session.state;
    if (!this.#held) this.span = length;
    const { span } = this;
    $("lanes").style.minWidth = `${shots.length * SHOT_ROOM_PX}px`;
    const line = curve.map(([time, fold]) => `${((1000 * time) / span).toFixed(2)} ${fold}`).join("L");
    $("curve").setAttribute("d", `M${line}`);
    $("area").setAttribute("d", `M0 180L${line}V180z`);

    const step = TICK_STEPS_S.find((one) => (one / span) * $("track").clientWidth >= TICK_ROOM_PX) ?? span;
    const ticks = Array.from({ length: Math.floor(span / step + 1e-6) + 1 }, (_, i) => round(i * step, 2));
    $("ticks").replaceChildren(
      ...ticks.map((time) => h("i", { "data-time": `${time} s`, style: { left: this.offset(time) } })),
    );
    this.dispatchEvent(new Event("change"));
  }
}

// The playhead: where it is, and how it moves by itself. It knows nothing of the page or of drawing.

import { clamp } from "./tables.js";

const GLIDE_S = 0.11; // the time constant of a glide
const GLIDE_ENDS_DEG = 0.05;
const LONGEST_STEP_S = 1; // after a stall, it skips no more than this

/** Emits `play`, `pause`, `ended`, `timeupdate` and `suspend`. It can be posed and played before it has a configuration. */
export class Playback extends EventTarget {
  /** @type {import("./tables.js").Configuration | null} */
  configuration = null;
  loops = false;
  /** Whether nothing has posed, played or paused it since the last `reset`. */
  untouched = true;
  /** Near 1. The sound sets it, to keep the picture in step. */
  speed = 1;

  #time = 0;
  /** Null while the time decides the fold. @type {number | null} */
  #heldFold = null;
  #direction = 0;
  /** @type {number | null} */
  #glideTo = null;
  /** @type {number | null} */
  #lastTick = null;
  #suspended = false;

  get time() {
    return this.#time;
  }

  get fold() {
    return this.#heldFold ?? this.configuration?.foldAt(this.#time) ?? NaN;
  }

  get duration() {
    return this.configuration?.clock.length ?? NaN;
  }

  get paused() {
    return !this.#direction;
  }

  /** 1 while the time runs forward, −1 backward, and 0 while it is paused or suspended. */
  get rate() {
    return this.#suspended ? 0 : this.#direction;
  }

  /** Whether it needs `tick` to be called. */
  get moving() {
    return !this.paused || this.#glideTo !== null;
  }

  /** Equal whenever the picture is, as it is throughout a hold. */
  get frameKey() {
    return this.#heldFold ?? `${this.configuration?.progressAt(this.#time)}`;
  }

  /** @param {import("./tables.js").Configuration} configuration */
  samples(configuration) {
    return configuration.samples(this.#heldFold, this.#time);
  }

  /** Keeps the playhead where it is. @param {Playback["configuration"]} configuration */
  configure(configuration) {
    this.configuration = configuration;
    this.#place(this.#heldFold, this.#time);
  }

  reset() {
    this.pause();
    this.#place(null, 0);
    this.untouched = true;
  }

  play() {
    if (this.#direction) return;
    const clock = this.configuration?.clock;
    const ended = clock && this.#time >= (clock.returns ? clock.length : clock.end);
    this.seek(ended && !this.loops ? 0 : this.#time);
    this.#direction = 1;
    this.#emit("play");
  }

  pause() {
    this.untouched = false;
    this.#glideTo = this.#lastTick = null;
    if (!this.#direction) return;
    this.#direction = 0;
    this.#emit("pause");
  }

  toggle() {
    if (this.paused) this.play();
    else this.pause();
  }

  /** Goes on playing, if it was. @param {number} time */
  seek(time) {
    this.untouched = false;
    this.#glideTo = null;
    this.#place(null, time);
  }

  /** Pauses at `time`. @param {number} time */
  scrub(time) {
    this.pause();
    this.seek(time);
  }

  /** Pauses at an angle, which the film need not reach by itself. @param {number} fold */
  hold(fold) {
    this.pause();
    this.#place(clamp(fold, 0, 180), this.#time);
  }

  /** Eases from the present angle to `fold`. @param {number} fold */
  glide(fold) {
    this.hold(this.fold);
    this.#glideTo = fold;
  }

  /** Moves on to an animation frame's time, in milliseconds. @param {number} now */
  tick(now) {
    this.#suspended = false;
    const elapsed = Math.min((now - (this.#lastTick ?? now)) / 1000, LONGEST_STEP_S);
    if (this.#glideTo !== null) {
      const left = (this.fold - this.#glideTo) * Math.exp(-elapsed / GLIDE_S);
      this.#place(this.#glideTo + (Math.abs(left) < GLIDE_ENDS_DEG ? 0 : left), this.#time);
      if (this.#heldFold === this.#glideTo) this.#glideTo = null;
    } else if (this.#direction) this.#advance(elapsed * this.speed);
    this.#lastTick = this.moving ? now : null;
  }

  /** The time from now until the next tick does not count, as when the element is out of view. */
  suspend() {
    this.#lastTick = null;
    this.#suspended = true;
    this.#emit("suspend");
  }

  /** A film that does not close again by itself loops by running backward. @param {number} elapsed */
  #advance(elapsed) {
    const { duration } = this;
    const time = this.#time + this.#direction * elapsed;
    const wraps = this.loops && this.configuration?.clock.returns;
    this.#place(null, wraps ? (time + duration) % duration : time);
    if (wraps || (time >= 0 && time <= duration)) return;
    if (this.loops) this.#direction *= -1;
    else {
      this.pause();
      this.#emit("ended");
    }
  }

  /** @param {number | null} fold @param {number} time */
  #place(fold, time) {
    this.#heldFold = fold;
    this.#time = Math.max(time, 0);
    if (!this.configuration) return;
    if (!this.configuration.byFold) this.#heldFold = null; // it can only go to where the film has that angle
    this.#time = fold === null ? Math.min(this.#time, this.duration) : this.configuration.timeAtFold(fold);
    this.#emit("timeupdate");
  }

  /** @param {string} type */
  #emit(type) {
    this.dispatchEvent(new Event(type));
  }
}

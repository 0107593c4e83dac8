// A picture's <video>. It plays while the playhead runs forward through it, and otherwise it is sought.

import { MediaFollower } from "./media.js";

const ROUNDING_S = 0.0006; // as Python finds the frame at a time

export class Recording {
  #follower;
  #clip;
  /** The time in the recording, and how fast it moves. @type {[number, number]} */
  #wanted = [0, 0];
  /** The time that it was last stopped at. @type {number | null} */
  #stopped = null;

  /** `changed` is called when there is a new frame to draw. @param {Clip} clip @param {() => void} changed */
  constructor(clip, changed) {
    this.#clip = clip;
    this.#follower = new MediaFollower("video", clip.file);
    const video = this.#follower.element;
    video.onloadeddata = video.onseeked = ({ type }) => {
      // A frame is drawn as soon as it is found, because a scroll sends the video on to the next one at once.
      if (type === "seeked") changed();
      else this.#stopped = null;
      this.follow(...this.#wanted);
      if (type !== "seeked") changed();
    };
    video.onerror = () => {
      console.warn("duo-fold: a recording cannot be played here, so one frame of it shows");
      changed();
    };
  }

  /** Whether the frame that it would give is not yet the playhead's. */
  get seeking() {
    const { element, isReloading } = this.#follower;
    if (isReloading || element.seeking) return true;
    return element.readyState < element.HAVE_CURRENT_DATA && !element.error && this.#wanted[0] !== this.#clip.still;
  }

  /** Undefined while the still serves. @returns {VideoFrameAt | undefined} */
  get frame() {
    const video = /** @type {HTMLVideoElement} */ (this.#follower.element);
    const isReady = video.readyState >= video.HAVE_CURRENT_DATA;
    if (!isReady && !video.seeking) return undefined;
    return video.seeking ? {} : { video, time: video.currentTime };
  }

  /** @param {number} time @param {number} rate */
  follow(time, rate) {
    const { element } = this.#follower;
    this.#wanted = [time, rate];
    if (rate <= 0) element.pause();
    if (element.seeking || element.readyState < element.HAVE_CURRENT_DATA || (rate <= 0 && time === this.#stopped))
      return;
    this.#stopped = rate > 0 ? null : time;
    this.#follower.follow(time - this.#clip.origin + ROUNDING_S, rate);
  }

  close() {
    this.#follower.element.onerror = null;
    this.#follower.close();
  }
}

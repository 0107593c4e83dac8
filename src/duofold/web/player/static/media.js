// Keeps a <video> or an <audio> in step with the playhead. A large gap is closed by a seek, and a small one by speed.

import { clamp } from "./tables.js";

const SEEK_BEYOND_S = 0.3; // while it plays; a seek itself takes a good part of this
const SAME_TIME_S = 0.001;

/** The speed at which to catch up with something that is `lead` seconds ahead. @param {number} lead */
export const catchingUp = (lead) => 1 + clamp(2 * lead, -0.25, 0.25);

export class MediaFollower {
  isReloading = false;
  #wasReloaded = false;

  /** @param {"video" | "audio"} tag @param {Blob | string} source a file, or its address */
  constructor(tag, source) {
    const src = typeof source === "string" ? source : URL.createObjectURL(source);
    const options = { crossOrigin: "anonymous", preload: "auto", playsInline: true, muted: tag === "video", src };
    this.element = Object.assign(document.createElement(tag), options);
    this.element.load(); // in the handler of a click, this is what lets Safari play its sound later
  }

  /**
   * Returns how far it is ahead of `time`, if it is playing. It plays only forward. A sound keeps its own speed, since
   * a change is heard. If the browser will not let it play, its element gets the event `blocked`.
   * @param {number} time @param {number} rate
   */
  follow(time, rate) {
    const { element } = this;
    if (!element.readyState) return 0; // WebKitGTK may lose the duration of one that plays before it is known
    const target = Math.min(time, element.duration);
    const lead = element.currentTime - target;
    const plays = rate > 0 && !(target < time);
    if (!plays) element.pause();
    // A server that cannot send part of a file may leave nothing to seek in.
    const canSeek = !element.seeking && element.seekable.length && element.seekable.end(0) >= target - SAME_TIME_S;
    const isFar = Math.abs(lead) > (plays ? SEEK_BEYOND_S : SAME_TIME_S);
    if (isFar && canSeek) element.currentTime = target;
    else if (isFar && !element.seeking) this.#reload();
    if (plays && element.paused && !element.ended) {
      element.play().catch(({ name }) => name === "NotAllowedError" && element.dispatchEvent(new Event("blocked")));
    }
    if (element.muted) element.playbackRate = Math.round(20 * catchingUp(-lead)) / 20;
    return isFar || element.paused || element.readyState < element.HAVE_FUTURE_DATA ? 0 : lead;
  }

  /** Once, from a copy in memory, where it can seek. A site's content security policy may refuse that. */
  async #reload() {
    const { element } = this;
    const { src } = element;
    if (this.#wasReloaded) return;
    this.#wasReloaded = this.isReloading = true;
    const file = await fetch(src).then(
      (response) => response.blob(),
      () => null,
    );
    this.isReloading = false;
    if (element.src !== src) return;
    element.src = file ? URL.createObjectURL(file) : src;
    element.addEventListener("error", () => element.src && (element.src = src), { once: true });
  }

  close() {
    URL.revokeObjectURL(this.element.src);
    this.element.removeAttribute("src");
    this.element.load();
  }
}

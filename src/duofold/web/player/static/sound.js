// Plays the film's sound while the playhead runs forward, and has the playhead keep pace with it.

import { isSet, write } from "./attributes.js";
import { catchingUp, MediaFollower } from "./media.js";

export class Sound {
  #host;
  #playback;
  /** Made when it is first heard. @type {MediaFollower | null} */
  #follower = null;
  /** @type {Blob | string | undefined} */
  #source;

  /** @param {HTMLElement} host @param {import("./playback.js").Playback} playback */
  constructor(host, playback) {
    this.#host = host;
    this.#playback = playback;
    for (const type of ["play", "pause", "timeupdate", "suspend"]) playback.addEventListener(type, () => this.update());
  }

  /** Safari lets a sound start only in the handler of a click or a key, so this does not wait for a frame. */
  update() {
    const [host, playback] = [this.#host, this.#playback];
    const source = host.isConnected ? playback.configuration?.sound : undefined;
    if (source !== this.#source) {
      this.#follower?.close();
      [this.#follower, this.#source] = [null, source];
    }
    const rate = isSet(host, "muted") ? 0 : playback.rate;
    if (source && rate > 0 && !this.#follower) {
      this.#follower = new MediaFollower("audio", source);
      this.#follower.element.addEventListener("blocked", () => write(host, "muted", true));
    }
    if (rate <= 0) this.#follower?.element.pause();
    playback.speed = catchingUp((rate > 0 && this.#follower?.follow(playback.time, rate)) || 0);
  }
}

// The recordings of the shots that are loaded, each told where the playhead is in it.

import { Recording } from "./recording.js";

export class Recordings {
  /** @type {Map<Picture, Recording>} */
  #open = new Map();
  #playback;
  #changed;

  /** @param {import("./playback.js").Playback} playback @param {() => void} changed is called when one has a new frame */
  constructor(playback, changed) {
    this.#playback = playback;
    this.#changed = changed;
    for (const type of ["play", "pause", "timeupdate", "suspend"])
      playback.addEventListener(type, () => this.#follow());
  }

  /** Whether one has yet to reach the playhead. */
  get seeking() {
    return [...this.#open.values()].some((recording) => recording.seeking);
  }

  /** Whether the picture may change although the device does not move. */
  get playing() {
    return this.#open.size > 0 && this.#playback.rate > 0;
  }

  /** @param {Picture} picture */
  frameOf(picture) {
    return this.#open.get(picture)?.frame;
  }

  /** Opens the videos of `pictures`, and closes the others. @param {Picture[]} pictures */
  keep(pictures) {
    const open = this.#open;
    for (const [picture, recording] of open) if (!pictures.includes(picture) && open.delete(picture)) recording.close();
    for (const picture of pictures) {
      if (picture.video && !open.has(picture)) open.set(picture, new Recording(picture.video, this.#changed));
    }
    this.#follow();
  }

  /** One that is not on show waits at its first frame. */
  #follow() {
    const { configuration, rate } = this.#playback;
    const samples = configuration && this.#open.size ? this.#playback.samples(configuration) : [];
    for (const [picture, recording] of this.#open) {
      const sample = samples.findLast(({ pictures }) => pictures.includes(picture));
      const display = sample?.pictures.indexOf(picture) ?? 0;
      const time = sample?.pictureTimes[display] ?? picture.video?.first ?? 0;
      recording.follow(time, rate * (sample?.pictureRates[display] ?? 0));
    }
  }
}

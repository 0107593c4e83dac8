// The size of a box in the display's own pixels, which a canvas must match to be sharp.

export class PixelSize {
  #box;
  /** As the browser last reported it, where it can. @type {number[]} */
  #exact = [];

  /** @param {Element} box */
  constructor(box) {
    this.#box = box;
  }

  /** The width and height now. A report comes after a frame's callbacks, so one that disagrees is out of date. */
  get pixels() {
    return [this.#box.clientWidth, this.#box.clientHeight].map((length, axis) => {
      const [estimate, exact] = [length * devicePixelRatio, this.#exact[axis]];
      return Math.max(Math.abs(exact - estimate) <= devicePixelRatio ? exact : Math.round(estimate), 1);
    });
  }

  /** Calls `changed` whenever the size may have changed. @param {() => void} changed @param {AbortSignal} signal */
  watch(changed, signal) {
    const observer = new ResizeObserver(([{ devicePixelContentBoxSize: sizes }]) => {
      this.#exact = sizes ? [sizes[0].inlineSize, sizes[0].blockSize] : [];
      changed();
    });
    const isExact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    observer.observe(this.#box, { box: isExact ? "device-pixel-content-box" : "content-box" });
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("resize", changed, { signal }); // Safari reports a zoom in no other way
  }
}

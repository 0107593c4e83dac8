// Keeps the canvas showing the playhead. It holds a context from when it is first seen until it leaves the document,
// and draws only while it is in view and something has changed. It holds the textures of three shots at most.

import { Compositor } from "./compositor.js";
import { Recordings } from "./recordings.js";
import { Renderer } from "./renderer.js";
import { PixelSize } from "./sizing.js";

const COMPILE_AFTER_MS = 50;

/** Emits `draw` after each frame, `unavailable` when there is no WebGL2 context, and `error`. */
export class View extends EventTarget {
  #shadow;
  #playback;
  #size;
  #recordings;
  /** @type {WebGL2RenderingContext | null} */
  #gl = null;
  /** @type {Renderer | null} */
  #renderer = null;
  /** @type {Compositor | null} */
  #compositor = null;
  /** The shots that it can draw, and those that it was last asked to. @type {Shot[]} */
  #loaded = [];
  /** @type {Shot[]} */
  #wanted = [];
  /** The configuration that the renderer can draw. @type {import("./tables.js").Configuration | null} */
  #prepared = null;
  #preparations = 0;
  /** The `frameKey` on the canvas, or null if it is out of date for another reason. @type {unknown} */
  #drawn = null;
  #visible = false;
  #request = 0;

  /** @param {import("./shadow.js").Shadow} shadow @param {import("./playback.js").Playback} playback */
  constructor(shadow, playback) {
    super();
    this.#shadow = shadow;
    this.#playback = playback;
    this.#size = new PixelSize(shadow.picture);
    this.#recordings = new Recordings(playback, () => this.#visible && this.#draw());
    for (const type of ["timeupdate", "play"]) playback.addEventListener(type, () => this.#schedule());
  }

  /** Works until `signal` aborts. @param {AbortSignal} signal @param {boolean} visible if that is known already */
  connect(signal, visible) {
    const observer = new IntersectionObserver((entries) => this.#see(entries[entries.length - 1].isIntersecting));
    observer.observe(this.#shadow.picture);
    this.#size.watch(() => this.#redraw(), signal);
    document.addEventListener("visibilitychange", () => this.#playback.suspend(), { signal });
    signal.addEventListener("abort", () => {
      observer.disconnect();
      this.#visible = false;
      this.#recordings.keep([]);
      close(this.#gl);
      this.#gl = this.#renderer = this.#prepared = null;
    });
    this.#see(visible);
  }

  /** Gets ready to draw the playback's configuration, and then does. */
  async prepare() {
    const { configuration } = this.#playback;
    if (!configuration) this.#recordings.keep([]);
    if (!configuration || !this.#visible) return;
    if (!this.#gl) return this.#emit("unavailable");
    if (!this.#renderer)
      this.#compositor = new Compositor((this.#renderer = new Renderer(this.#gl, configuration.resources)));
    const renderer = this.#renderer;
    const turn = ++this.#preparations;
    const isCurrent = () => turn === this.#preparations && configuration === this.#playback.configuration;
    try {
      const samples = this.#playback.samples(configuration);
      // The first frame waits for no other shot.
      const shots = this.#prepared ? configuration.shotsAround(this.#playback.time) : samples.map(({ shot }) => shot);
      [this.#wanted, this.#loaded] = [shots, this.#loaded.filter((shot) => shots.includes(shot))];
      const pictures = [...new Set(shots.flatMap((shot) => shot.pictures))];
      this.#recordings.keep(pictures);
      const draws = samples.flatMap((sample) => sample.draws);
      await Promise.all([
        renderer.prepare(configuration.resources, pictures, draws),
        this.#compositor?.prepare(shots),
        this.#shadow.backgroundShown,
      ]);
      if (!isCurrent() || renderer !== this.#renderer || renderer.gl.isContextLost()) return;
      const before = this.#prepared;
      if (before !== configuration) this.#drawn = null;
      [this.#prepared, this.#loaded] = [configuration, shots];
      if (!before) this.draw();
      // The other programs compile while this frame holds.
      const compile = () =>
        isCurrent() && renderer === this.#renderer && renderer.compile(configuration.drawsOf(shots));
      setTimeout(compile, COMPILE_AFTER_MS);
      this.#schedule();
    } catch (error) {
      if (isCurrent() && !renderer.gl.isContextLost()) this.#fail(error);
    }
  }

  /** Draws now, and returns the canvas. Null if it cannot yet. */
  draw() {
    const samples = this.#samples;
    if (!samples || !this.#prepared) return null;
    const { canvas } = this.#shadow;
    const [width, height] = this.#size.pixels;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#drawn = this.#playback.frameKey;
    this.#compositor?.draw(samples, this.#prepared.resources, this.#recordings);
    this.#shadow.showSurround(samples);
    this.#emit("draw");
    return canvas;
  }

  /** Whether the playhead's shot has yet to load, or a recording to reach it. */
  get seeking() {
    return this.#recordings.seeking || (this.#prepared !== null && !this.#samples);
  }

  /** How far a drag goes from closed to flat, or through a whole film, in CSS pixels. 0 before it can draw. */
  get travel() {
    if (!this.#renderer || !this.#prepared) return 0;
    const { clientWidth, clientHeight } = this.#shadow.picture;
    if (!this.#prepared.byFold) return clientWidth;
    const [state] = this.#playback.samples(this.#prepared);
    const focal = this.#renderer.focal(state, clientWidth, clientHeight);
    return (this.#prepared.resources.leafTravel * focal) / state.distance;
  }

  /** Those of the playhead's frame, if it has all that they need. */
  get #samples() {
    const { configuration } = this.#playback;
    if (!configuration || configuration !== this.#prepared) return null;
    const samples = this.#playback.samples(configuration);
    return samples.every(({ shot }) => this.#loaded.includes(shot)) ? samples : null;
  }

  /** @param {boolean} visible */
  #see(visible) {
    this.#visible = visible;
    this.#playback.suspend();
    if (visible && !this.#gl) this.#openContext();
    this.prepare();
  }

  #redraw() {
    this.#drawn = null;
    this.#schedule();
  }

  #openContext() {
    const canvas = this.#shadow.replaceCanvas();
    const gl = (this.#gl = canvas.getContext("webgl2", { antialias: false, depth: false }));
    if (!gl) return this.#emit("unavailable");
    canvas.addEventListener("webglcontextlost", (event) => {
      if (gl !== this.#gl) return;
      event.preventDefault();
      this.#gl = this.#renderer = this.#prepared = null;
      this.#emit("unavailable");
    });
    canvas.addEventListener("webglcontextrestored", () => {
      if (canvas !== this.#shadow.canvas || !canvas.isConnected) return close(gl);
      this.#gl = gl;
      this.prepare();
    });
  }

  #schedule() {
    this.#request ||= requestAnimationFrame((now) => this.#tick(now));
  }

  /** @param {number} now */
  #tick(now) {
    const canDraw = this.#visible && this.#samples;
    if (canDraw) this.#playback.tick(now);
    else this.#playback.suspend();
    this.#request = 0; // only now, so that the tick's own `timeupdate` asks for no frame
    const { configuration, time } = this.#playback;
    const around = configuration === this.#prepared ? configuration?.shotsAround(time) : [];
    if (around?.some((shot) => !this.#wanted.includes(shot))) this.prepare();
    if (!canDraw) return;
    if (this.#playback.moving) this.#schedule();
    if (this.#drawn !== this.#playback.frameKey || this.#recordings.playing) this.#draw();
  }

  #draw() {
    try {
      this.draw();
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#prepared = null;
    this.dispatchEvent(new ErrorEvent("error", { error }));
  }

  /** @param {string} type */
  #emit(type) {
    this.dispatchEvent(new Event(type));
  }
}

/** A browser allows a page few contexts, and frees them late. @param {WebGL2RenderingContext | null} gl */
function close(gl) {
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
}

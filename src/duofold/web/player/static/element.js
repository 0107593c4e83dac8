// <duo-fold>: docs/player.md describes its attributes, properties and events.

import { Controls } from "./controls.js";
import { KEY_STEPS, scrollProgress, watchDrags } from "./gestures.js";
import { fromBase64, unpack } from "./pack.js";
import { Renderer } from "./renderer.js";
import { Configuration, clamp } from "./tables.js";

const SWITCHES = ["projection", "focus", "tone", "motion", "camera", "ui"];
const GLIDE_S = 0.11;
const SETTLE_MS = 120;
const LONGEST_STEP_S = 1;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const toNumber = (text) => (text?.trim() && Number.isFinite(+text) ? +text : null);

class DuoFold extends HTMLElement {
  static observedAttributes = ["src", "fold", "time", "controls", "scroll", ...SWITCHES];
  static unpack = unpack;

  #controls = new Controls(this);
  #bundle = null;
  #configuration = null;
  #renderer = null;
  #prepared = null; // the configuration that the renderer can draw
  #connection = null;
  #resamplingKeys = "";
  #stale = true; // whether the canvas differs from the state
  #preparations = 0;
  #loads = 0;
  #visible = false;
  #devicePixels = null;
  #noticedSize = ""; // not the canvas's own, which a frame may change before an observer is told
  #request = 0;
  #settling = 0;
  #lastTick = null;

  #time = 0;
  #fold = null; // null while the time decides
  #placed = false; // whether anyone has chosen a pose, or to play or pause
  #direction = 0; // of play
  #glideTo = null;
  #captured = false;

  get bundle() {
    return this.#bundle;
  }

  set bundle(bundle) {
    if (bundle.background !== this.#bundle?.background) this.#controls.background = bundle.background;
    this.#bundle = bundle;
    this.#chooseConfiguration();
  }

  get duration() {
    return this.#configuration?.clock.length ?? NaN;
  }

  get paused() {
    return !this.#direction;
  }

  get fold() {
    return this.#fold ?? this.#configuration?.foldAt(this.#time) ?? NaN;
  }

  set fold(degrees) {
    if (!Number.isFinite(+degrees)) throw new TypeError("fold must be a number of degrees");
    this.pause();
    this.#place(clamp(+degrees, 0, 180), this.#time);
  }

  get time() {
    return this.#time;
  }

  set time(seconds) {
    if (!Number.isFinite(+seconds)) throw new TypeError("time must be a number of seconds");
    this.#glideTo = null;
    this.#place(null, +seconds);
  }

  play() {
    if (this.#direction) return;
    const ended = this.#configuration && this.#time >= (this.#configuration.clock.returns ? this.duration : this.#configuration.clock.end);
    this.time = ended && !this.hasAttribute("loop") ? 0 : this.#time;
    this.#direction = 1;
    this.#showState();
    this.#emit("play");
  }

  pause() {
    this.#placed = true;
    this.#glideTo = this.#lastTick = null;
    if (!this.#direction) return;
    this.#direction = 0;
    this.#showState();
    this.#emit("pause");
  }

  /** Draws now, and returns the canvas, which can be read until the current task ends. Null if it cannot yet. */
  draw() {
    if (!this.#configuration || this.#prepared !== this.#configuration) return null;
    const { canvas } = this.#controls;
    const [width, height] = this.#pixels();
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#stale = false;
    this.#renderer.draw(this.#frameState(), this.#configuration.atlases);
    this.removeAttribute("fallback");
    if (!this.hasAttribute("ready")) {
      this.setAttribute("ready", "");
      this.#emit("ready");
      // The other programs compile while the first frame holds.
      const { byFold, byProgress } = this.#configuration;
      setTimeout(() => this.#prepared && this.#renderer.compile((byProgress ?? byFold).orders.flat()), 50);
    }
    return canvas;
  }

  connectedCallback() {
    const { signal } = (this.#connection = new AbortController());
    // A property that was set before the element was defined would hide the real one.
    for (const name of ["time", "fold", "bundle"].filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      delete this[name];
      this[name] = value;
    }
    if (!this.hasAttribute("tabindex")) this.tabIndex = 0;
    if (!this.hasAttribute("aria-label")) this.setAttribute("aria-label", "A foldable phone opening");
    if (!this.#bundle) this.#readAddress();
    this.#showControls();

    const sight = new IntersectionObserver((entries) => this.#see(entries.at(-1).isIntersecting));
    const sizes = new ResizeObserver(([{ devicePixelContentBoxSize: exact }]) => {
      this.#devicePixels = exact && [exact[0].inlineSize, exact[0].blockSize];
      this.#resize();
    });
    sight.observe(this);
    const hasExactSizes = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    sizes.observe(this, { box: hasExactSizes ? "device-pixel-content-box" : "content-box" });
    signal.onabort = () => [sight, sizes].forEach((observer) => observer.disconnect());

    const isPage = this.hasAttribute("page");
    (isPage ? window : this).addEventListener("keydown", (event) => this.#press(event), { signal });
    addEventListener("scroll", () => this.#followScroll(), { signal, passive: true });
    addEventListener("resize", () => (this.#followScroll(), this.#resize()), { signal });
    reducedMotion.addEventListener("change", () => reducedMotion.matches && this.pause(), { signal });
    if (!this.#bundle) this.#load();
    if (isPage) this.#see(true);
  }

  disconnectedCallback() {
    this.#connection.abort();
    this.#visible = false;
    this.#renderer?.close();
    this.#renderer = this.#prepared = null;
  }

  attributeChangedCallback(name, _, value) {
    if (name === "fold" || name === "time") {
      if (toNumber(value) !== null) this[name] = +value;
    } else if (!this.#connection) return;
    else if (name === "src") this.#load();
    else if (name === "controls") this.#showControls();
    else if (name === "scroll") this.#followScroll();
    else if (this.#bundle) this.#chooseConfiguration();
  }

  /** On a page of its own, the address overrides the attributes. */
  #readAddress() {
    if (!this.hasAttribute("page")) return;
    const query = new URLSearchParams(location.search);
    for (const name of SWITCHES) if (query.has(name)) this.setAttribute(name, query.get(name));
    const [fold, time] = [toNumber(query.get("fold")), toNumber(query.get("t"))];
    if (fold !== null) this.fold = fold;
    else if (time !== null) this.time = time;
    this.#captured = fold !== null || time !== null;
  }

  async #load() {
    const load = ++this.#loads;
    const src = this.getAttribute("src");
    try {
      let home = this;
      if (src) {
        const response = await fetch(src);
        if (!response.ok) throw new Error(`${src} answered ${response.status}`);
        home = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("duo-fold");
        if (!home) throw new Error(`${src} is not a page that duofold wrote`);
      } else if (document.readyState === "loading" && !this.querySelector("template")) {
        await new Promise((resume) => document.addEventListener("readystatechange", resume, { once: true }));
      }
      if (home.querySelector("template[data-reel]"))
        throw new Error(`${src ?? "this film"} is from an earlier version of duofold; render it again`);
      const text = home.querySelector("template[data-bundle]")?.dataset.bundle;
      const bundle = text && (await unpack(fromBase64(text)));
      if (!bundle || load !== this.#loads) return;
      if (src && !this.querySelector("img:not([data-fetched])")) {
        this.replaceChildren(home.querySelector("img"));
        this.firstChild.dataset.fetched = "";
      }
      this.bundle = bundle;
    } catch (error) {
      if (load === this.#loads) this.#fail(error);
    }
  }

  #chooseConfiguration() {
    const { switches, configurations } = this.#bundle;
    const numbers = Object.entries(switches).map(([name, values]) => {
      const value = this.getAttribute(name)?.trim().toLowerCase();
      if (value && Object.hasOwn(values, value)) return values[value];
      if (value) console.warn(`duo-fold: ${name} is one of ${Object.keys(values).join(", ")}, not "${value}"`);
      return 0;
    });
    this.#configuration = new Configuration(this.#bundle, configurations[numbers.join("")]);
    if (!this.#placed && reducedMotion.matches)
      this.fold = this.#configuration.clock.fold.values.reduce((a, b) => Math.min(a, b));
    else if (!this.#placed && this.hasAttribute("autoplay") && !this.hasAttribute("scroll")) this.play();
    this.#place(this.#fold, this.#time);
    this.#followScroll();
    this.#prepare();
  }

  #see(visible) {
    this.#visible = visible;
    this.#lastTick = null;
    if (!visible) return;
    if (!this.#renderer) this.#openRenderer();
    this.#prepare();
  }

  /** The old atlases serve until the size has settled. */
  #resize() {
    if (String(this.#pixels()) === this.#noticedSize) return;
    this.#noticedSize = String(this.#pixels());
    this.#invalidate();
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#prepare(), SETTLE_MS);
  }

  /** The element's size in the display's own pixels. */
  #pixels() {
    return [this.clientWidth, this.clientHeight].map((length, axis) => {
      const estimate = length * devicePixelRatio;
      const exact = this.#devicePixels?.[axis];
      return Math.max(Math.abs(exact - estimate) <= devicePixelRatio ? exact : Math.round(estimate), 1);
    });
  }

  #openRenderer() {
    const canvas = this.#controls.replaceCanvas();
    let renderer = (this.#renderer = new Renderer(canvas));
    if (!renderer.gl) return this.toggleAttribute("fallback", true);
    canvas.addEventListener("webglcontextlost", (event) => {
      if (renderer !== this.#renderer) return;
      event.preventDefault();
      this.#renderer = this.#prepared = this.#lastTick = null;
      this.toggleAttribute("fallback", true);
    });
    canvas.addEventListener("webglcontextrestored", () => {
      if (canvas !== this.#controls.canvas) return renderer.close();
      renderer = this.#renderer = new Renderer(canvas);
      this.#prepare();
    });
    watchDrags(canvas, {
      begin: () => this.#beginDrag(),
      end: (flick) => flick && !reducedMotion.matches && !this.#configuration?.byProgress && this.#glide(90 + 90 * flick),
      tap: () => !this.#controls.bar.hidden && this.#controls.button.click(),
    });
  }

  async #prepare() {
    const [renderer, configuration] = [this.#renderer, this.#configuration];
    if (!renderer?.gl || !configuration || !this.#visible) return;
    const turn = ++this.#preparations;
    try {
      this.#noticedSize = String(this.#pixels());
      const resamplings = configuration.resamplings(...this.#pixels());
      const resamplingKeys = resamplings.map(({ key }) => key).join();
      await renderer.prepare(this.#bundle.resources, configuration.atlases, resamplings, this.#frameState().draws);
      if (turn !== this.#preparations || renderer !== this.#renderer || renderer.gl.isContextLost()) return;
      const fresh = this.#prepared !== configuration || this.#resamplingKeys !== resamplingKeys;
      [this.#prepared, this.#resamplingKeys] = [configuration, resamplingKeys];
      if (!this.hasAttribute("ready")) this.draw();
      else if (fresh) this.#stale = true;
      if (this.#stale || this.#direction) this.#schedule();
    } catch (error) {
      if (!renderer.gl.isContextLost()) this.#fail(error);
    }
  }

  #fail(error) {
    this.#prepared = null;
    this.toggleAttribute("fallback", true);
    console.error(`duo-fold: ${error.message}`);
    this.dispatchEvent(new ErrorEvent("error", { error, message: error.message }));
  }

  #frameState() {
    return this.#configuration.frameState(this.#fold, this.#time);
  }

  #place(fold, time) {
    const configuration = this.#configuration;
    const shown = () => this.#fold ?? `${configuration?.progressAt(this.#time)}`;
    const before = shown();
    this.#placed = true;
    this.#fold = fold;
    this.#time = Math.max(time, 0);
    if (!configuration) return;
    this.#time = fold === null ? clamp(time, 0, this.duration) : configuration.timeAtFold(fold);
    this.#stale ||= shown() !== before; // a hold needs no new frames
    this.#showState();
    this.#schedule();
    this.#emit("timeupdate");
  }

  #invalidate() {
    this.#stale = true;
    this.#schedule();
  }

  #schedule() {
    if (this.#request || !this.#visible || !this.#prepared) return;
    this.#request = requestAnimationFrame((now) => this.#tick(now));
  }

  #tick(now) {
    if (!this.#visible || !this.#prepared) return void (this.#request = 0);
    const elapsed = Math.min((now - (this.#lastTick ?? now)) / 1000, LONGEST_STEP_S);
    if (this.#glideTo !== null) {
      const left = (this.fold - this.#glideTo) * Math.exp(-elapsed / GLIDE_S);
      this.#place(this.#glideTo + (Math.abs(left) < 0.05 ? 0 : left), this.#time);
      if (this.#fold === this.#glideTo) this.#glideTo = null;
    } else if (this.#direction) this.#advance(elapsed);
    this.#request = 0;
    const moving = this.#direction || this.#glideTo !== null;
    this.#lastTick = moving ? now : null;
    try {
      if (this.#stale) this.draw();
    } catch (error) {
      this.#fail(error);
    }
    if (moving) this.#schedule();
  }

  /** A film that does not close again by itself loops by running backward. */
  #advance(elapsed) {
    const time = this.#time + this.#direction * elapsed;
    const loops = this.hasAttribute("loop");
    if (loops && this.#configuration.clock.returns) return this.#place(null, time % this.duration);
    this.#place(null, time);
    if (time >= 0 && time <= this.duration) return;
    if (loops) this.#direction *= -1;
    else (this.pause(), this.#emit("ended"));
  }

  #glide(fold) {
    this.#glideTo = fold;
    this.#invalidate();
  }

  /** The leaf follows the pointer. Under a camera that moves by the clock, the whole shot does. */
  #beginDrag() {
    if (!this.#prepared) return () => {};
    this.pause();
    const [configuration, fold, state] = [this.#configuration, this.fold, this.#frameState()];
    const progress = configuration.progressAt(this.#time);
    const focal = this.#renderer.focal(state, this.clientWidth, this.clientHeight);
    const travel = (this.#bundle.resources.leafTravel * focal) / state.distance;
    return (pixels) => {
      if (configuration.byProgress) this.time = configuration.timeAtProgress(clamp(progress - pixels / travel, 0, 1));
      else this.fold = fold + (180 * pixels) / travel;
    };
  }

  #press(event) {
    const { key, altKey, ctrlKey, metaKey, shiftKey } = event;
    const [target] = event.composedPath();
    if (altKey || ctrlKey || metaKey || !this.#configuration || target === this.#controls.slider) return;
    if (Object.hasOwn(KEY_STEPS, key)) {
      const step = shiftKey && key.startsWith("Arrow") ? Math.sign(KEY_STEPS[key]) : KEY_STEPS[key];
      this.fold = Math.round(this.fold) + step;
    } else if (key === " " && target !== this.#controls.button) this.#controls.button.click();
    else return;
    event.preventDefault();
  }

  #followScroll() {
    const selector = this.getAttribute("scroll");
    if (selector === null || !this.#configuration || reducedMotion.matches) return;
    const time = this.#configuration.timeAtProgress(scrollProgress((selector && document.querySelector(selector)) || this));
    if (time !== this.#time) (this.pause(), (this.time = time));
  }

  #showControls() {
    const shown = this.hasAttribute("controls") && !this.#captured;
    this.#controls.bar.hidden = !shown;
    this.setAttribute("role", shown ? "group" : "slider");
    for (const name of ["min", "max", "now", "text"]) this.removeAttribute(`aria-value${name}`);
    this.#showState();
  }

  #showState() {
    if (!this.#configuration) return;
    const now = Math.round(this.fold);
    const text = now === 0 ? "Open flat" : now === 180 ? "Closed" : `Folded ${now} degrees`;
    if (!this.#controls.bar.hidden) return this.#controls.show(this, text);
    for (const [name, value] of Object.entries({ min: 0, max: 180, now, text })) {
      if (this.getAttribute(`aria-value${name}`) !== String(value)) this.setAttribute(`aria-value${name}`, value);
    }
  }

  #emit(type) {
    this.dispatchEvent(new Event(type));
  }
}

if (!customElements.get("duo-fold")) customElements.define("duo-fold", DuoFold);

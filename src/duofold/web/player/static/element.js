// <duo-fold>: its attributes, properties and events, which docs/player.md describes. It only joins the other modules:
//
//   attributes -> loader -> bundle -> Playback -> View -> Compositor -> Renderer
//                  input, scroll, Controls ^     -> Sound

import {
  ATTRIBUTES,
  chosenConfiguration,
  isSet,
  read,
  reflectAttributes,
  SWITCHES,
  toNumber,
  upgradeProperties,
  write,
} from "./attributes.js";
import { Controls } from "./controls.js";
import { watchDrags } from "./gestures.js";
import { beginDrag, pressKey, reducedMotion } from "./input.js";
import { fetchBundle, inlineBundle } from "./loader.js";
import { unpack } from "./pack.js";
import { applyAddress, matchFrameColourScheme } from "./page.js";
import { Playback } from "./playback.js";
import { findTrack, scrollProgress, watchScroll } from "./scroll.js";
import { Shadow } from "./shadow.js";
import { Sound } from "./sound.js";
import { Configuration } from "./tables.js";
import { View } from "./view.js";

const POSES = ["fold", "time"];
const LABEL = "A foldable phone opening";

class DuoFold extends HTMLElement {
  static observedAttributes = ATTRIBUTES;
  static unpack = unpack;

  #playback = new Playback();
  #shadow = new Shadow(this);
  #view = new View(this.#shadow, this.#playback);
  #sound = new Sound(this, this.#playback);
  #controls = new Controls(this, this.#shadow.layers, this.#playback);
  /** @type {Bundle | null} */
  #bundle = null;
  /** Aborts when it leaves the document. @type {AbortController | null} */
  #connection = null;
  /** Aborts when the bundle that it was loading is no longer wanted. @type {AbortController | null} */
  #loading = null;
  /** Whichever of `fold` and `time` was set last, until the film plays. @type {string | undefined} */
  #posedBy;
  /** Whether the scroll has placed the playhead since the last restart. */
  #scrolled = false;
  /** The label that it gave itself. One that the page gives stays. @type {string | null} */
  #ownLabel = null;

  constructor() {
    super();
    const [playback, view] = [this.#playback, this.#view];
    playback.addEventListener("play", () => (this.#posedBy = undefined));
    for (const type of ["play", "pause", "ended", "timeupdate"]) {
      playback.addEventListener(type, () => this.dispatchEvent(new Event(type)));
    }
    view.addEventListener("draw", () => this.#showReady());
    view.addEventListener("unavailable", () => this.toggleAttribute("fallback", true));
    view.addEventListener("error", (event) => this.#fail(/** @type {ErrorEvent} */ (event).error));
    watchDrags(this.#shadow.picture, {
      begin: () => beginDrag(playback, view.travel),
      tap: () => this.#controls.shown && playback.toggle(),
    });
  }

  /** What it plays. A new one takes over at the same time or fold, so the studio can preview an edit. */
  get bundle() {
    return this.#bundle;
  }

  set bundle(bundle) {
    this.#loading?.abort();
    this.#bundle = bundle ?? null;
    if (!bundle) for (const name of ["ready", "fallback"]) this.removeAttribute(name);
    this.#shadow.message = "";
    this.#shadow.canvasSize = bundle?.size ?? null;
    // A contained film's background comes with each frame.
    if (!bundle?.size) this.#shadow.showBackground(bundle?.parts[bundle.background] ?? "");
    if (this.#connection) this.#label();
    if (bundle?.poster) this.#shadow.showPoster(bundle.poster);
    this.#configure();
  }

  get fold() {
    return this.#playback.fold;
  }

  set fold(degrees) {
    write(this, "fold", degrees);
  }

  get time() {
    return this.#playback.time;
  }

  set time(seconds) {
    write(this, "time", seconds);
  }

  get duration() {
    return this.#playback.duration;
  }

  get paused() {
    return this.#playback.paused;
  }

  get seeking() {
    return this.#view.seeking;
  }

  get ready() {
    return this.hasAttribute("ready");
  }

  get fallback() {
    return this.hasAttribute("fallback");
  }

  /** Returns a promise, because code that was written for `<video>` chains on one. */
  async play() {
    this.#playback.play();
  }

  pause() {
    this.#playback.pause();
  }

  /** Draws now, and returns the canvas, which can be read until the current task ends. Null if it cannot yet. */
  draw() {
    return this.#view.draw();
  }

  connectedCallback() {
    upgradeProperties(this);
    if (!this.hasAttribute("tabindex")) this.tabIndex = 0;
    this.#label();
    const isPage = isSet(this, "page");
    if (isPage && !this.#bundle) applyAddress(this);
    this.#shadow.showAttributes();
    this.#controls.update();

    const { signal } = (this.#connection = new AbortController());
    const press = (/** @type {Event} */ event) =>
      this.fallback ||
      pressKey(/** @type {KeyboardEvent} */ (event), this.#playback, this.#controls, this.#followsScroll);
    (isPage ? window : this).addEventListener("keydown", press, { signal });
    watchScroll(this, () => this.#followScroll(), signal);
    reducedMotion.addEventListener("change", () => reducedMotion.matches && this.pause(), { signal });
    if (isPage) matchFrameColourScheme(signal);
    this.#view.connect(signal, isPage);
    if (this.#bundle) this.#followScroll();
    else this.#load();
  }

  disconnectedCallback() {
    this.#connection?.abort();
    this.#loading?.abort();
    this.#connection = null;
    this.#sound.update();
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (POSES.includes(name)) this.#changePose(name);
    else if (SWITCHES.includes(name)) this.#configure();
    else if (name === "src") this.#changeSource();
    else if (name === "loop") this.#playback.loops = isSet(this, name);
    else if (name === "controls") this.#controls.shown = isSet(this, name);
    else if (name === "muted") this.#changeVolume();
    else if (name === "autoplay") this.#start();
    else if (name !== "scroll") this.#shadow.showAttributes();
    else if (isSet(this, name)) this.#followScroll();
    else if (this.#scrolled) this.#restart();
  }

  get #followsScroll() {
    return isSet(this, "scroll") && !reducedMotion.matches;
  }

  #label() {
    const label = this.getAttribute("aria-label");
    if (label !== null && label !== this.#ownLabel) return;
    write(this, "aria-label", (this.#ownLabel = this.#bundle?.label ?? LABEL));
  }

  #changeVolume() {
    this.#sound.update();
    this.#controls.update();
    this.dispatchEvent(new Event("volumechange"));
  }

  /** As on `<video>`, a new source starts afresh. */
  #changeSource() {
    this.bundle = null;
    this.#shadow.showPoster(undefined);
    this.#shadow.showAttributes();
    this.#restart();
    if (this.#connection) this.#load();
  }

  async #load() {
    this.#loading?.abort();
    const { signal } = (this.#loading = new AbortController());
    const src = read(this, "src");
    try {
      const showPoster = (/** @type {Blob} */ poster) => this.#shadow.showPoster(poster);
      const bundle = await (src ? fetchBundle(src, signal, showPoster) : inlineBundle(this));
      if (bundle && !signal.aborted) this.bundle = bundle;
    } catch (error) {
      if (!signal.aborted) this.#fail(/** @type {Error} */ (error));
    }
  }

  #configure() {
    const bundle = this.#bundle;
    this.#playback.configure(bundle && new Configuration(bundle, chosenConfiguration(this, bundle)));
    this.#controls.update();
    this.#sound.update();
    this.#start();
    this.#view.prepare();
  }

  /** Taking a pose away leaves the element as if it had never had it. @param {string} name */
  #changePose(name) {
    const text = read(this, name);
    const value = toNumber(text);
    if (value !== null) {
      this.#posedBy = name;
      if (name === "fold") this.#playback.hold(value);
      else this.#playback.seek(value);
      if (!this.paused) this.#posedBy = undefined;
    } else if (text?.trim()) console.warn(`duo-fold: ${name} is a number, not "${text}"`);
    else if (this.#posedBy === name) {
      this.#posedBy = POSES.find((other) => toNumber(read(this, other)) !== null);
      this.#restart();
    }
  }

  #restart() {
    this.#scrolled = false;
    this.#playback.reset();
    if (this.#posedBy) this.#changePose(this.#posedBy);
    this.#start();
  }

  /** What it does by itself, once it has a film. */
  #start() {
    const { configuration, untouched } = this.#playback;
    if (!configuration) return;
    if (this.#followsScroll) this.#followScroll();
    else if (untouched && reducedMotion.matches) {
      if (configuration.posterTime) this.#playback.scrub(configuration.posterTime);
      else this.#playback.hold(configuration.leastFold);
    } else if (untouched && isSet(this, "autoplay")) {
      if (configuration.sound) write(this, "muted", true); // nobody has asked to hear it
      this.play();
    }
  }

  #followScroll() {
    const { configuration } = this.#playback;
    if (!configuration || !this.#followsScroll || !this.isConnected) return;
    const time = configuration.timeAtProgress(scrollProgress(findTrack(this, read(this, "scroll") ?? "")));
    if (time !== this.time || !this.#scrolled) this.#playback.scrub(time);
    this.#scrolled = true;
  }

  #showReady() {
    if (this.fallback) this.removeAttribute("fallback");
    if (this.ready || this.seeking) return;
    this.setAttribute("ready", "");
    this.#followScroll(); // it may have had no box until now
    this.dispatchEvent(new Event("ready"));
  }

  /** @param {Error} error */
  #fail(error) {
    this.toggleAttribute("fallback", true);
    this.#shadow.message = error.message;
    console.error(`duo-fold: ${error.message}`);
    this.dispatchEvent(new ErrorEvent("error", { error, message: error.message }));
  }
}

reflectAttributes(DuoFold.prototype);
// A page may load the script more than once.
if (!customElements.get("duo-fold")) customElements.define("duo-fold", DuoFold);

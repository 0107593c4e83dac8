// The bar that plays and scrubs, and what a screen reader is told. Without the bar, the element is the slider.

import { write } from "./attributes.js";

const BAR = `<div class="bar" part="controls" hidden><button type="button"><svg viewBox="0 0 16 16" aria-hidden="true">
<path class="play" d="M4 2.8v10.4a.8.8 0 0 0 1.2.7l8.6-5.2a.8.8 0 0 0 0-1.4L5.2 2.1A.8.8 0 0 0 4 2.8z"/>
<path class="pause" d="M3.5 2.5h3v11h-3zm6 0h3v11h-3z"/></svg></button>
<input type="range" aria-label="Time" step="any"></div>`;

export class Controls {
  #host;
  #playback;
  #bar;

  /** @param {HTMLElement} host @param {Element} layers @param {import("./playback.js").Playback} playback */
  constructor(host, layers, playback) {
    this.#host = host;
    this.#playback = playback;
    layers.insertAdjacentHTML("beforeend", BAR);
    this.#bar = /** @type {HTMLElement} */ (layers.lastElementChild);
    this.button = this.#bar.getElementsByTagName("button")[0];
    this.slider = this.#bar.getElementsByTagName("input")[0];
    this.button.onclick = () => playback.toggle();
    this.slider.oninput = () => playback.scrub((this.slider.valueAsNumber / 100) * playback.duration);
    // The slider keeps the focus only when the keyboard gave it: after a click, the keys go on folding the phone.
    this.slider.onpointerup = this.slider.onclick = () => host.focus({ preventScroll: true });
    for (const type of ["timeupdate", "play", "pause"]) playback.addEventListener(type, () => this.update());
  }

  get shown() {
    return !this.#bar.hidden;
  }

  set shown(shown) {
    this.#bar.hidden = !shown;
    this.#bar.parentElement?.classList.toggle("with-bar", shown);
    this.update();
  }

  update() {
    const { configuration, fold, time, duration, paused } = this.#playback;
    const percent = (100 * time) / duration || 0;
    const [now, max] = configuration?.folds ? [Math.round(fold), 180] : [Math.round(percent), 100];
    const text = configuration?.folds ? describeFold(now) : `${now}% through the shot`;
    const isSlider = configuration && !this.shown;
    const values = { valuemin: 0, valuemax: max, valuenow: now, valuetext: text };
    setIfChanged(this.#host, "role", isSlider ? "slider" : "group");
    for (const [name, value] of Object.entries(values)) {
      setIfChanged(this.#host, `aria-${name}`, isSlider ? String(value) : null);
    }
    if (!this.shown) return;
    this.#bar.classList.toggle("playing", !paused);
    setIfChanged(this.button, "aria-label", paused ? "Play" : "Pause");
    setIfChanged(this.slider, "aria-valuetext", text);
    this.slider.valueAsNumber = percent;
    this.slider.style.setProperty("--played", `${percent}%`);
  }
}

/** @param {number} degrees */
const describeFold = (degrees) =>
  degrees === 0 ? "Open flat" : degrees === 180 ? "Closed" : `Folded ${degrees} degrees`;

/** Observers and screen readers notice every write. @param {Element} element @param {string} name @param {string | null} value */
function setIfChanged(element, name, value) {
  if (element.getAttribute(name) !== value) write(element, name, value);
}

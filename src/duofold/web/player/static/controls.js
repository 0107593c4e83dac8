// The bar that plays and scrubs, and what a screen reader is told. Without the bar, the element is the slider.

import { isSet, write } from "./attributes.js";

const BAR = `<div class="bar" part="controls" hidden><button type="button"><svg viewBox="0 0 16 16" aria-hidden="true">
<path class="play" d="M4 2.8v10.4a.8.8 0 0 0 1.2.7l8.6-5.2a.8.8 0 0 0 0-1.4L5.2 2.1A.8.8 0 0 0 4 2.8z"/>
<path class="pause" d="M3.5 2.5h3v11h-3zm6 0h3v11h-3z"/></svg></button>
<input type="range" aria-label="Time" step="any"><button type="button"><svg viewBox="0 0 16 16" aria-hidden="true">
<path d="M1 5.5h2.5L8 2v12l-4.5-3.5H1z"/><path class="waves" d="M10 5.5a3.5 3.5 0 0 1 0 5m2-7.5a6.8 6.8 0 0 1 0 10"/>
<path class="cross" d="m10.5 6 4 4m0-4-4 4"/></svg></button></div>`;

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
    const [button, muteButton] = this.#bar.getElementsByTagName("button");
    this.button = button;
    this.muteButton = muteButton;
    this.slider = this.#bar.getElementsByTagName("input")[0];
    this.button.onclick = () => playback.toggle();
    this.muteButton.onclick = () => this.toggleMuted();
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

  toggleMuted() {
    write(this.#host, "muted", !isSet(this.#host, "muted"));
  }

  update() {
    const { configuration, fold, time, duration, paused } = this.#playback;
    const percent = (100 * time) / duration || 0;
    const [now, max] = configuration?.folds ? [Math.round(fold), 180] : [Math.round(percent), 100];
    const timed = configuration?.byFold ? `${now}% through the shot` : `${time.toFixed(1)} of ${duration.toFixed(1)} s`;
    const text = configuration?.folds ? describeFold(now) : timed;
    const isSlider = configuration && !this.shown;
    const values = { valuemin: 0, valuemax: max, valuenow: now, valuetext: text };
    setIfChanged(this.#host, "role", isSlider ? "slider" : "group");
    for (const [name, value] of Object.entries(values)) {
      setIfChanged(this.#host, `aria-${name}`, isSlider ? String(value) : null);
    }
    if (!this.shown) return;
    this.#bar.classList.toggle("playing", !paused);
    setIfChanged(this.button, "aria-label", paused ? "Play" : "Pause");
    const muted = isSet(this.#host, "muted");
    this.#bar.classList.toggle("muted", muted);
    setIfChanged(this.muteButton, "hidden", configuration?.sound ? null : "");
    setIfChanged(this.muteButton, "aria-label", muted ? "Unmute" : "Mute");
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

// The element's shadow tree: the canvas, a slot for the still, and a bar that plays and scrubs.

const STYLE = `
:host { display: block; position: relative; aspect-ratio: 16 / 9; -webkit-tap-highlight-color: transparent; }
:host([hidden]), [hidden] { display: none !important; }
:host(:focus-visible) { outline: 2px solid Highlight; outline-offset: 2px; }
:host([page]:focus-visible) { outline: none; }
.background, canvas, ::slotted(img) { position: absolute; inset: 0; width: 100%; height: 100%; border-radius: inherit; }
.background { background: var(--duo-fold-background, var(--background)); }
::slotted(img) { object-fit: contain; }
canvas { cursor: grab; touch-action: pan-y pinch-zoom; user-select: none; -webkit-user-select: none; }
canvas:active { cursor: grabbing; }
:host(:not([fallback])) slot, :host([fallback]) .bar, :host(:not([ready])) .bar { display: none; }
:host([fallback]) canvas { visibility: hidden; }
.bar {
  position: absolute; left: 50%; bottom: min(20px, 3%); translate: -50%; box-sizing: border-box;
  display: flex; align-items: center; gap: 4px; width: min(320px, 100% - 24px); padding: 0 18px 0 4px;
  border-radius: 22px; color: #fff; background: #1c1c20c4; box-shadow: 0 0 0 1px #ffffff1f, 0 6px 20px #0002;
}
@media (hover: hover) {
  .bar { transition: opacity .25s; }
  :host(:not(:hover, :focus-within)) .bar.playing { opacity: 0; }
}
button { all: unset; flex: none; display: grid; place-items: center; width: 40px; height: 40px; border-radius: 50%; cursor: pointer; }
button:focus-visible, input:focus-visible { outline: 2px solid #fff; outline-offset: -4px; }
svg { width: 18px; fill: currentColor; }
.pause, .playing .play { display: none; }
.playing .pause { display: inline; }
input {
  appearance: none; flex: 1; min-width: 0; height: 40px; margin: 0; border-radius: 8px; cursor: pointer;
  background: linear-gradient(90deg, #fff var(--played), #ffffff47 0) center / 100% 3px no-repeat;
}
input::-webkit-slider-thumb { appearance: none; width: 13px; height: 13px; border-radius: 50%; background: #fff; }
input::-moz-range-thumb { width: 13px; height: 13px; border: 0; border-radius: 50%; background: #fff; }`;

const TREE = `
<div class="background"></div><slot></slot><canvas aria-hidden="true"></canvas>
<div class="bar" part="controls" hidden>
  <button type="button"><svg viewBox="0 0 16 16" aria-hidden="true">
    <path class="play" d="M4 2.8v10.4a.8.8 0 0 0 1.2.7l8.6-5.2a.8.8 0 0 0 0-1.4L5.2 2.1A.8.8 0 0 0 4 2.8z"/>
    <path class="pause" d="M3.5 2.5h3v11h-3zm6 0h3v11h-3z"/>
  </svg></button>
  <input type="range" aria-label="Time" min="0" max="1" step="0.002">
</div>`;

export class Controls {
  #root;
  #backgroundUrl;

  constructor(player) {
    const root = (this.#root = player.attachShadow({ mode: "open" }));
    // Unlike a style element, an adopted sheet needs no leave from a site's content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.innerHTML = TREE;
    this.bar = root.querySelector(".bar");
    [this.button, this.slider] = this.bar.children;
    this.button.onclick = () => (player.paused ? player.play() : player.pause());
    this.slider.oninput = () => {
      const time = this.slider.value * player.duration;
      player.pause();
      player.time = time;
    };
  }

  get canvas() {
    return this.#root.querySelector("canvas");
  }

  /** A canvas cannot be given a second context, so a new context needs a new canvas. */
  replaceCanvas() {
    this.canvas.replaceWith(this.canvas.cloneNode());
    return this.canvas;
  }

  /** A value of CSS's `background`, or an image file. */
  set background(value) {
    URL.revokeObjectURL(this.#backgroundUrl);
    if (value instanceof Blob) value = `url(${(this.#backgroundUrl = URL.createObjectURL(value))}) center / cover`;
    this.#root.firstElementChild.style.setProperty("--background", value);
  }

  show({ paused, time, duration }, description) {
    this.bar.classList.toggle("playing", !paused);
    this.button.setAttribute("aria-label", paused ? "Play" : "Pause");
    this.slider.value = time / duration;
    this.slider.setAttribute("aria-valuetext", description);
    this.slider.style.setProperty("--played", `${(100 * time) / duration}%`);
  }
}

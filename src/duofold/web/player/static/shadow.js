// The element's shadow tree. The element's own children belong to the page, and are only ever shown through the slot.

import { read, toNumber } from "./attributes.js";
import STYLE from "./element.css";

const NATURAL_WIDTH = 960; // in CSS pixels, where a layout asks the content how wide to be

const TREE = `<svg class="sizer" height="0"></svg><div class="layers"><div class="picture">
<canvas aria-hidden="true"></canvas><div class="poster"><div class="placeholder" hidden></div></div><slot></slot></div>
<div class="background"><div class="background-image"></div></div>
<p class="message" part="message" role="alert"></p></div>`;

export class Shadow {
  #host;
  #root;
  #sizeSheet = new CSSStyleSheet();
  /** @type {string | Blob} */
  #background = "";
  /** @type {Bundle["size"]} */
  #canvasSize = null;
  /** @type {Blob | undefined} */
  #filmPoster;
  /** Resolves once the background is on show. @type {Promise<unknown>} */
  backgroundShown = Promise.resolve();

  /** @param {HTMLElement} host */
  constructor(host) {
    this.#host = host;
    this.#root = host.attachShadow({ mode: "open" });
    // Unlike a style element, an adopted sheet is allowed by any content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.#root.adoptedStyleSheets = [sheet, this.#sizeSheet];
    this.#root.innerHTML = TREE;
    /** Fills the element. */
    this.layers = this.#find(".layers");
    /** The part of it that the device is drawn in. */
    this.picture = this.#find(".picture");
    this.#root.addEventListener("slotchange", () => this.showAttributes());
  }

  get canvas() {
    return /** @type {HTMLCanvasElement} */ (this.picture.firstElementChild);
  }

  /** A canvas cannot be given a second context, so a new context needs a new canvas. */
  replaceCanvas() {
    this.canvas.replaceWith(this.canvas.cloneNode());
    return this.canvas;
  }

  /** Applies the size and the poster. A child image comes before `poster`, and that before the film's own. */
  showAttributes() {
    const [width, height] = ["width", "height"].map((name) => toNumber(read(this.#host, name)));
    const rules = [
      this.#canvasSize && `aspect-ratio: ${this.#canvasSize.join("/")}`,
      width && `width: min(${width}px, 100%)`,
      height && (width ? `aspect-ratio: ${width} / ${height}` : `height: ${height}px`),
    ];
    this.#sizeSheet.replaceSync(`:host { ${rules.filter(Boolean).join(";")} }`);
    this.#find(".sizer").setAttribute("width", String(width ?? NATURAL_WIDTH));

    const [poster, url] = [this.#find(".poster"), read(this.#host, "poster")];
    this.#find(".placeholder").hidden = !read(this.#host, "src");
    poster.hidden = this.#host.querySelector("img") !== null;
    poster.classList.toggle("given", Boolean(url));
    poster.style.backgroundImage = url ? `url("${CSS.escape(url)}")` : "";
  }

  /** The film's own poster, for when the page gives none. @param {Blob | undefined} image */
  async showPoster(image) {
    this.#filmPoster = image;
    const canvas = image && (await canvasOf(image));
    if (image !== this.#filmPoster) return;
    this.#root.querySelector(".poster canvas")?.remove();
    if (canvas) this.#find(".poster").prepend(canvas);
  }

  /** A film that is laid out for one shape is contained in the element, as a video is. @param {Bundle["size"]} size */
  set canvasSize(size) {
    this.#canvasSize = size;
    this.layers.classList.toggle("contained", Boolean(size));
    this.layers.style.setProperty("--aspect", size && `${size[0] / size[1]}`);
    this.#find(".background").style.removeProperty("--mix");
    this.showAttributes();
  }

  /** Carries the samples' backgrounds on beyond a contained canvas. @param {Sample[]} samples */
  showSurround([first, second]) {
    if (!first.shot.background) return;
    const { style } = this.#find(".background");
    this.showBackground(first.shot.background.surround);
    style.setProperty("--next-background", second?.shot.background?.surround ?? "");
    style.setProperty("--mix", `${second?.weight ?? 0}`);
  }

  /** @param {string | Blob} background a value of CSS's `background`, or an image to cover the element with */
  showBackground(background) {
    if (background === this.#background) return;
    this.#background = background;
    const show = (colour = "", /** @type {Node[]} */ ...images) => {
      if (background !== this.#background) return;
      this.#find(".background").style.setProperty("--film-background", colour);
      this.#find(".background-image").replaceChildren(...images);
    };
    if (typeof background === "string") show(background);
    else this.backgroundShown = canvasOf(background).then((canvas) => canvas && show("", canvas));
  }

  /** @param {string} text */
  set message(text) {
    this.#find(".message").textContent = text;
  }

  /** @param {string} selector */
  #find(selector) {
    return /** @type {HTMLElement} */ (this.#root.querySelector(selector));
  }
}

/**
 * An image in a canvas, or null if it does not decode. A blob URL would have to be revoked, and `default-src 'self'`
 * forbids it.
 * @param {Blob} image
 */
async function canvasOf(image) {
  const bitmap = await createImageBitmap(image).catch(() => null);
  if (!bitmap) return null;
  const canvas = Object.assign(document.createElement("canvas"), { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  bitmap.close();
  return canvas;
}

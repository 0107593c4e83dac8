// Makes a frame of its samples: each is the device between its background and its text, and two are mixed by weight.
// It follows graphics/renderer.py's `start`.

const WHOLE = [0, 0, 1, 1];
const UPSIDE_DOWN = [0, 1, 1, 0];
const SHARPER = 0.5; // mipmap levels; trilinear filtering alone leaves text soft

/** @typedef {{ texture: WebGLTexture, width: number }} Layer */

export class Compositor {
  #renderer;
  /** @type {Map<Blob, Promise<void>>} */
  #loading = new Map();
  /** @type {Map<Blob, Layer>} */
  #layers = new Map();
  /** A copy of the canvas, which holds the first of two samples. @type {Layer} */
  #first;

  /** @param {import("./renderer.js").Renderer} renderer */
  constructor(renderer) {
    this.#renderer = renderer;
    this.#first = { texture: this.#texture(renderer.gl.LINEAR), width: 0 };
  }

  /** Loads the images of `shots`, and frees all others. @param {Shot[]} shots */
  prepare(shots) {
    const images = shots.flatMap(({ background, layers = [] }) =>
      [background, ...layers].flatMap((one) => one?.image ?? []),
    );
    for (const image of this.#loading.keys()) {
      if (images.includes(image)) continue;
      this.#renderer.gl.deleteTexture(this.#layers.get(image)?.texture ?? null);
      this.#layers.delete(image);
      this.#loading.delete(image);
    }
    for (const image of images) if (!this.#loading.has(image)) this.#loading.set(image, this.#load(image));
    return Promise.all(this.#loading.values());
  }

  /** @param {Sample[]} samples @param {Resources} resources @param {import("./recordings.js").Recordings} recordings */
  draw(samples, { square }, recordings) {
    const renderer = this.#renderer;
    const { gl } = renderer;
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    /** @type {(layer: Layer | undefined, sides: number[], opacity: number, from: number, to: number) => void} */
    const blend = (layer, sides, opacity, from, to) => {
      if (!layer || !opacity) return;
      const { program } = renderer.use("layer");
      const corners = sides.map((side, index) => (index % 2 ? 1 - 2 * side : 2 * side - 1));
      gl.uniform4fv(gl.getUniformLocation(program, "corners"), corners);
      gl.uniform1f(gl.getUniformLocation(program, "opacity"), opacity);
      gl.bindTexture(gl.TEXTURE_2D, layer.texture);
      // The shader asks for level 0, and this chooses the level.
      const level = Math.log2(layer.width / width / (sides[2] - sides[0])) - SHARPER;
      gl.texParameterf(gl.TEXTURE_2D, gl.TEXTURE_MIN_LOD, Math.max(level, 0));
      gl.disable(gl.CULL_FACE);
      gl.blendFunc(from, to);
      gl.drawArrays(gl.TRIANGLES, square.first, square.count);
    };

    samples.forEach((sample, index) => {
      const { background, layers = [] } = sample.shot;
      if (index) {
        gl.bindTexture(gl.TEXTURE_2D, this.#first.texture);
        gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 0, 0, width, height, 0);
      }
      renderer.draw(sample, recordings);
      // A mirror floor erases part of the canvas, so the background goes in afterward, underneath.
      if (background?.image) blend(this.#layers.get(background.image), WHOLE, 1, gl.ONE_MINUS_DST_ALPHA, gl.ONE);
      layers.forEach(({ image, sides }, layer) => {
        const [scale, across, down, opacity] = sample.layers.subarray(4 * layer);
        const moved = sides.map((side, index) => side * scale + (index % 2 ? down : across));
        blend(this.#layers.get(image), moved, opacity, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
      });
      gl.blendColor(0, 0, 0, sample.weight);
      if (index) blend(this.#first, UPSIDE_DOWN, 1, gl.ONE_MINUS_CONSTANT_ALPHA, gl.CONSTANT_ALPHA);
    });
  }

  /** @param {Blob} image */
  async #load(image) {
    const { gl } = this.#renderer;
    const bitmap = await createImageBitmap(image, { colorSpaceConversion: "none", premultiplyAlpha: "premultiply" });
    if (this.#loading.has(image) && !this.#layers.has(image)) {
      this.#layers.set(image, { texture: this.#texture(gl.LINEAR_MIPMAP_LINEAR), width: bitmap.width });
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
      gl.generateMipmap(gl.TEXTURE_2D);
    }
    bitmap.close();
  }

  /** A new texture, which it leaves bound. @param {number} filter */
  #texture(filter) {
    const { gl } = this.#renderer;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
    return texture;
  }
}

// One picture's blur pyramid, made by the passes of effect/passes.py as graphics/atlas.py makes it.

const PASS_FLOATS = 16;
const MARGIN = 0.01; // round a blurred span, which is interpolated
/** A picture is opaque and in sRGB already, so it needs no converted copy. @type {ImageBitmapOptions} */
const AS_STORED = { colorSpaceConversion: "none", premultiplyAlpha: "none" };

export class PictureTexture {
  /** The decoded patches. @type {Patch<ImageBitmap>[]} */
  #images = [];
  /** @type {Partial<Record<TextureName, WebGLTexture>>} */
  #textures = {};
  /** @type {PyramidStep | undefined} */
  #step;
  /** Which frame of a recording level 0 holds. @type {unknown} */
  #shown;
  /** The span of the other levels that is up to date. @type {number[] | null} */
  #made = null;
  #gl;
  #use;
  #ladder;
  #block;
  #framebuffer;

  /** @param {WebGL2RenderingContext} gl @param {(name: string) => LinkedProgram} use @param {Picture} picture */
  constructor(gl, use, { patches, pyramids }) {
    this.#gl = gl;
    this.#use = use;
    this.#ladder = pyramids;
    this.#block = gl.createBuffer();
    this.#framebuffer = gl.createFramebuffer();
    this.loaded = Promise.all(patches.map(([, , file]) => createImageBitmap(file, AS_STORED))).then((images) => {
      this.#images = patches.map(([x, y], index) => [x, y, images[index]]);
    });
  }

  /**
   * Fills what the atlas lacks for `scale` pixels to a millimetre. A recording's `frame` takes the place of its still.
   * @param {number} scale @param {ArrayLike<number>} blurred @param {VideoFrameAt} [frame]
   */
  update(scale, blurred, frame) {
    const gl = this.#gl;
    const { steps, perOctave, scale: largest } = this.#ladder;
    const index = Math.max(Math.floor(perOctave * Math.log2(largest / scale)), 0);
    const step = steps[Math.min(index, steps.length - 1)];
    // While a video seeks, it has no frame to give, so the atlas stays as it is.
    if (frame?.video || !this.#step || !frame) {
      const isNew = step !== this.#step;
      if (isNew) {
        this.#delete("atlas", "picture", "scratch", "reduction");
        gl.bindBuffer(gl.UNIFORM_BUFFER, this.#block);
        gl.bufferData(gl.UNIFORM_BUFFER, (this.#step = step).block, gl.STATIC_DRAW);
      }
      if (isNew || frame?.time !== this.#shown) {
        this.#bind("picture");
        for (const [x, y, image] of frame?.video ? /** @type {const} */ ([[0, 0, frame.video]]) : this.#images) {
          gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, gl.RGBA, gl.UNSIGNED_BYTE, image);
        }
        this.#run(step.scaling);
        this.#shown = frame?.time;
        this.#made = null;
      }
    }
    const [left, right] = index < steps.length ? Array.from(blurred) : [0, 1];
    const made = this.#made;
    if (left < right && !(made && made[0] <= left && made[1] >= right)) {
      // A first frame, or a recording's passing one, gets only what it reads. A picture that stays gets all.
      this.#made = made ? [0, 1] : [left - MARGIN, right + MARGIN];
      this.#run(/** @type {PyramidStep} */ (this.#step).blurring, this.#made);
    }
    if (!frame) this.#delete("picture", "scratch", "reduction");
  }

  /** @param {number} binding of the `Pyramid` block */
  bind(binding) {
    this.#gl.bindTexture(this.#gl.TEXTURE_2D, this.#textures.atlas ?? null);
    this.#gl.bindBufferBase(this.#gl.UNIFORM_BUFFER, binding, this.#block);
  }

  close() {
    this.#delete("atlas", "picture", "scratch", "reduction");
    this.#gl.deleteBuffer(this.#block);
    this.#gl.deleteFramebuffer(this.#framebuffer);
    for (const [, , image] of this.#images) image.close();
  }

  /** @param {TextureName[]} names */
  #delete(...names) {
    for (const name of names) {
      if (this.#textures[name]) this.#gl.deleteTexture(this.#textures[name]);
      delete this.#textures[name];
    }
  }

  /** Allocates it on first use, and returns its size. @param {TextureName} name */
  #bind(name) {
    const gl = this.#gl;
    const { TEXTURE_2D } = gl;
    const size = /** @type {PyramidStep} */ (this.#step).sizes[name];
    const isNew = !this.#textures[name];
    gl.bindTexture(TEXTURE_2D, (this.#textures[name] ??= gl.createTexture()));
    if (isNew) {
      const largest = gl.getParameter(gl.MAX_TEXTURE_SIZE);
      if (Math.max(...size) > largest)
        throw new Error(`textures here are at most ${largest} a side; use a smaller --size`);
      gl.texStorage2D(TEXTURE_2D, 1, gl.RGBA8, ...size);
      gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
    }
    return size;
  }

  /** @param {Passes} list @param {number[]} span */
  #run({ batches, passes }, [left, right] = [0, 1]) {
    const gl = this.#gl;
    gl.disable(gl.BLEND);
    gl.disable(gl.CULL_FACE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#framebuffer);
    let first = 0;
    for (const [name, source, target, count] of batches) {
      const size = this.#bind(target);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.#textures[target] ?? null, 0);
      this.#bind(source);
      const { program } = this.#use(name);
      gl.viewport(0, 0, ...size);
      gl.uniform2f(gl.getUniformLocation(program, "targetSize"), ...size);
      gl.uniform2f(gl.getUniformLocation(program, "skipped"), left, 1 - right);
      gl.uniform4fv(gl.getUniformLocation(program, "passes"), passes.subarray(first, (first += PASS_FLOATS * count)));
      gl.drawArrays(gl.TRIANGLES, 0, 6 * count);
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.flush(); // so that these run while the script waits for the next programs to link
  }
}

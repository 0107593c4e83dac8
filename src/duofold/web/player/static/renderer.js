// The WebGL2 host: it uploads what Python built and draws it, as graphics/renderer.py does.

import { decodeAtlas, fillAtlas } from "./atlases.js";

export class Renderer {
  #programs = new Map();
  #atlases = new Map();
  #blocks = new Map();
  #resources;
  #stateBuffer;
  #vertexBuffer;

  /** @param {WebGL2RenderingContext} gl @param {Resources} resources */
  constructor(gl, resources) {
    this.gl = gl;
    // With `flat` varyings and the default convention, ANGLE on Metal rebuilds the index buffer for every draw.
    const provoking = /** @type {any} */ (gl.getExtension("WEBGL_provoking_vertex"));
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
    this.#stateBuffer = gl.createBuffer();
    this.#vertexBuffer = gl.createBuffer();
    this.#resources = this.#upload(resources);
  }

  /**
   * Starts on all that `draws` need, and frees the other atlases. Resolves when they can be drawn.
   * @param {Resources} resources @param {Atlas[]} atlases @param {Resampling[]} resamplings @param {Draw[]} draws
   */
  prepare(resources, atlases, resamplings, draws) {
    for (const [atlas, held] of this.#atlases) {
      if (!atlases.includes(atlas)) this.#atlases.delete(atlas) && this.#free(held);
    }
    const fillings = atlases.map((atlas, index) => {
      const held = this.#atlases.get(atlas) ?? {};
      this.#atlases.set(atlas, held);
      if (held.wanted?.key !== resamplings[index].key)
        held.filling = this.#hold(atlas, (held.wanted = resamplings[index]));
      return held.filling;
    });
    if (resources !== this.#resources) this.#resources = this.#upload(resources);
    this.#link("resample");
    this.compile(draws);
    return Promise.all(fillings);
  }

  /** Has the driver start on the programs of `draws`, without waiting for it. @param {Draw[]} draws */
  compile(draws) {
    for (const [name] of draws) this.#link(name);
  }

  /** The focal length in pixels that shows a state's whole frame. @param {FrameState} state @param {number} width @param {number} height */
  focal({ block }, width, height) {
    const [across, down] = this.#resources.frame;
    return Math.min(width / 2 / block[across], height / 2 / block[down]);
  }

  /** @param {FrameState} state @param {Atlas[]} atlases */
  draw(state, atlases) {
    const { gl } = this;
    const { parts, bindings, erasing, mirroring } = this.#resources;
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const focal = this.focal(state, width, height);
    gl.viewport(0, 0, width, height);
    gl.clearColor(0, 0, 0, 0);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.enable(gl.BLEND);
    gl.enable(gl.CULL_FACE);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, bindings.Frame, this.#stateBuffer);
    gl.bufferData(gl.UNIFORM_BUFFER, state.block, gl.DYNAMIC_DRAW);
    for (const [name, partName] of state.draws) {
      const part = parts[partName];
      const { texture, buffer } = this.#atlases.get(atlases[part.display]);
      const { view } = this.use(name);
      gl.blendFunc(erasing.includes(name) ? gl.ZERO : gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
      gl.frontFace(mirroring.includes(name) ? gl.CW : gl.CCW);
      gl.uniform4f(view, width / 2, height / 2, focal, 1);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, bindings.Pyramid, buffer);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, bindings.Part, this.#blocks.get(partName));
      gl.drawArrays(gl.TRIANGLES, part.first, part.count);
    }
  }

  /** @param {Resources} resources */
  #upload(resources) {
    const { gl } = this;
    for (const buffer of this.#blocks.values()) gl.deleteBuffer(buffer);
    this.#blocks = new Map(Object.entries(resources.parts).map(([name, part]) => [name, this.#buffer(part.block)]));
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#vertexBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, resources.vertices, gl.STATIC_DRAW);
    const stride = resources.format.reduce((sum, [, size]) => sum + size, 0);
    let offset = 0;
    resources.format.forEach(([, size], location) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * stride, 4 * offset);
      offset += size;
    });
    return resources;
  }

  /** @param {Float32Array} block */
  #buffer(block) {
    const { gl } = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
    gl.bufferData(gl.UNIFORM_BUFFER, block, gl.STATIC_DRAW);
    return buffer;
  }

  /** @param {string} name */
  #link(name) {
    const { gl } = this;
    const sources = this.#resources.programs[name];
    // Two bundles of one version have the same text.
    const key = (sources.key ??= sources.join());
    if (!this.#programs.has(key)) {
      const program = gl.createProgram();
      sources.forEach((source, index) => {
        const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
        if (!shader) return; // the context is lost
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      });
      for (const [location, [name]] of this.#resources.format.entries()) gl.bindAttribLocation(program, location, name);
      gl.linkProgram(program);
      this.#programs.set(key, { program });
    }
    return this.#programs.get(key);
  }

  /** Makes a program current, and returns it with the place of its uniform `view`. @param {string} name */
  use(name) {
    const { gl } = this;
    const linked = this.#link(name);
    const { program } = linked;
    if (!("view" in linked)) {
      if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
        const logs = (gl.getAttachedShaders(program) ?? []).map((shader) => gl.getShaderInfoLog(shader));
        throw new Error(`a shader did not compile: ${logs.join("")}${gl.getProgramInfoLog(program)}`);
      }
      for (const [name, binding] of Object.entries(this.#resources.bindings)) {
        const index = gl.getUniformBlockIndex(program, name);
        if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, index, binding);
      }
      linked.view = gl.getUniformLocation(program, "view");
    }
    gl.useProgram(program);
    return linked;
  }

  /** @param {Atlas} atlas @param {Resampling} resampling */
  async #hold(atlas, resampling) {
    const { gl } = this;
    const images = await decodeAtlas(atlas);
    const held = this.#atlases.get(atlas);
    if (held?.wanted === resampling && held.resampling !== resampling && !gl.isContextLost()) {
      this.#free(held);
      const { program } = this.use("resample");
      Object.assign(held, {
        resampling,
        texture: fillAtlas(gl, program, atlas, images, resampling),
        buffer: this.#buffer(resampling.block),
      });
    }
    for (const [, , image] of images.flat()) image.close();
  }

  /** @param {{ texture: WebGLTexture, buffer: WebGLBuffer }} held */
  #free({ texture, buffer }) {
    this.gl.deleteTexture(texture);
    this.gl.deleteBuffer(buffer);
  }
}

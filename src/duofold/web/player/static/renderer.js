// The WebGL2 host: it uploads what Python built and draws it, as graphics/renderer.py does.

import { PictureTexture } from "./picture.js";

export class Renderer {
  #programs = new Map();
  /** @type {Map<Picture, PictureTexture>} */
  #textures = new Map();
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
   * Starts on all that `draws` need, and frees the other pictures. Resolves when they can be drawn.
   * @param {Resources} resources @param {Picture[]} pictures @param {Draw[]} draws
   */
  prepare(resources, pictures, draws) {
    for (const [picture, texture] of this.#textures) {
      if (!pictures.includes(picture) && this.#textures.delete(picture)) texture.close();
    }
    const loads = pictures.map((picture) => {
      const texture = this.#textures.get(picture) ?? new PictureTexture(this.gl, (name) => this.use(name), picture);
      this.#textures.set(picture, texture);
      return texture.loaded;
    });
    if (resources !== this.#resources) this.#resources = this.#upload(resources);
    for (const name of resources.filters) this.#link(name);
    this.compile(draws);
    return Promise.all(loads);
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

  /** @param {Sample} state @param {import("./recordings.js").Recordings} recordings */
  draw(state, recordings) {
    const { gl } = this;
    const { parts, bindings, erasing, mirroring } = this.#resources;
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const focal = this.focal(state, width, height);
    const textures = state.pictures.map((picture) => this.#textures.get(picture));
    for (const display of new Set(state.draws.map(([, name]) => parts[name].display))) {
      textures[display]?.update(focal / state.distance, state.blurred, recordings.frameOf(state.pictures[display]));
    }
    gl.viewport(0, 0, width, height);
    gl.clearColor(0, 0, 0, 0);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.enable(gl.BLEND);
    gl.enable(gl.CULL_FACE);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, bindings.Frame, this.#stateBuffer);
    gl.bufferData(gl.UNIFORM_BUFFER, state.block, gl.DYNAMIC_DRAW);
    for (const [name, partName] of state.draws) {
      const part = parts[partName];
      const { view } = this.use(name);
      gl.blendFunc(erasing.includes(name) ? gl.ZERO : gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
      gl.frontFace(mirroring.includes(name) ? gl.CW : gl.CCW);
      gl.uniform4f(view, width / 2, height / 2, focal, 1);
      textures[part.display]?.bind(bindings.Pyramid);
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

  /** Makes a program current, and returns it with the place of its uniform `view`. @param {string} name @returns {LinkedProgram} */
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
}

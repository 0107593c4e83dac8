// Puts an atlas together from the images of atlases.py, and shrinks it by the passes of resampling.py.

const PASS_LENGTH = 18;

/** The colour patches and the alpha patches, each as its place and its image. @param {Atlas} atlas */
export function decodeAtlas({ colour, alpha }) {
  /** @type {ImageBitmapOptions} */
  const asStored = { colorSpaceConversion: "none", premultiplyAlpha: "none" };
  /** @type {(patch: Patch<Blob>) => Promise<Patch<ImageBitmap>>} */
  const decode = async ([x, y, file]) => [x, y, await createImageBitmap(file, asStored)];
  return Promise.all([colour, alpha].map((patches) => Promise.all(patches.map(decode))));
}

/**
 * The texture of `atlas` at `resampling`. `program`, the bundle's "resample", is current.
 * @param {WebGL2RenderingContext} gl @param {WebGLProgram} program @param {Atlas} atlas
 * @param {Patch<ImageBitmap>[][]} images @param {Resampling} resampling
 */
export function fillAtlas(gl, program, atlas, [colour, alpha], resampling) {
  const { TEXTURE_2D } = gl;
  const largest = gl.getParameter(gl.MAX_TEXTURE_SIZE);
  const allocate = (/** @type {number[]} */ size) => {
    if (Math.max(...size) > largest)
      throw new Error(`textures here are at most ${largest} a side; use a smaller --size`);
    const texture = gl.createTexture();
    gl.bindTexture(TEXTURE_2D, texture);
    gl.texStorage2D(TEXTURE_2D, 1, gl.RGBA8, size[0], size[1]);
    gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
    return texture;
  };
  /** @type {(...patch: Patch<ImageBitmap>) => void} */
  const write = (x, y, image) => gl.texSubImage2D(TEXTURE_2D, 0, x, y, gl.RGBA, gl.UNSIGNED_BYTE, image);
  const aim = (/** @type {WebGLTexture} */ texture) =>
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
  /** @type {(source: WebGLTexture, viewport: number[], pass: number[]) => void} */
  const run = (source, viewport, pass) => {
    gl.bindTexture(TEXTURE_2D, source);
    const [x, y, width, height] = viewport.map(Math.round);
    gl.viewport(x, y, width, height);
    gl.uniform4fv(gl.getUniformLocation(program, "pass"), pass);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };

  const textures = [allocate(atlas.resamplings[0].size)];
  const target = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, target);
  aim(textures[0]);
  for (const patch of colour) write(...patch);
  gl.disable(gl.BLEND);
  gl.colorMask(false, false, false, true);
  gl.clearColor(0, 0, 0, atlas.neutral);
  gl.clear(gl.COLOR_BUFFER_BIT);
  for (const [x, y, image] of alpha) {
    const size = [image.width, image.height];
    const grey = allocate(size);
    write(0, 0, image);
    run(grey, [x, y, ...size], [1, 1, -x, -y, 0, 0, ...size, 0, 0, 0, 1]);
    gl.deleteTexture(grey);
  }
  gl.colorMask(true, true, true, true);

  if (resampling.passes) {
    textures.push(allocate(resampling.halfway), allocate(resampling.size));
    gl.uniform1fv(gl.getUniformLocation(program, "weights"), resampling.weights);
  }
  for (let start = 0; start < resampling.passes?.length; start += PASS_LENGTH) {
    const [from, to, ...pass] = resampling.passes.subarray(start, start + PASS_LENGTH);
    aim(textures[to]);
    run(textures[from], pass.splice(0, 4), pass);
  }
  gl.deleteFramebuffer(target);
  const resampled = textures.pop();
  for (const texture of textures) gl.deleteTexture(texture);
  return resampled;
}

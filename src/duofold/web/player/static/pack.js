// Reads what pack.py writes.

export const SIGNATURE = "duofold";
const VERSION = 2;

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {Bytes} bytes */
export const isPack = (bytes) => String.fromCharCode(...bytes.subarray(0, SIGNATURE.length)) === SIGNATURE;

/** `name` is what an error calls it, and `base` is its address. @param {Bytes} bytes @returns {Promise<Bundle>} */
export async function unpack(bytes, name = "this film", base = "") {
  if (!isPack(bytes) || bytes[SIGNATURE.length] !== VERSION) {
    throw new Error(`${name} is from another version of duofold than this script; render it again`);
  }
  try {
    return await readTree(bytes.subarray(SIGNATURE.length + 1), base);
  } catch (cause) {
    throw new Error(`${name} is damaged or cut short; copy it again`, { cause });
  }
}

/** Text that was cut short gives the bytes that it has. @param {string} whole @returns {Bytes} */
export function fromBase64(whole) {
  const text = whole.slice(0, whole.length - (whole.length % 4));
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const letters = atob(text);
  return new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i));
}

/** @param {Bytes} bytes @param {string} base */
async function readTree(bytes, base) {
  const [deflated, images] = splitAtLength(bytes);
  const inflating = new Response(deflated).body?.pipeThrough(new DecompressionStream("deflate"));
  const [json, arrays] = splitAtLength(new Uint8Array(await new Response(inflating).arrayBuffer()));
  const known = new Map();
  return JSON.parse(new TextDecoder().decode(json), (_, value) => {
    if (value?.$file) return new URL(value.$file, base).href;
    const place = value?.$floats ?? value?.$image;
    if (!place) return value;
    const [offset, length, type] = place;
    const key = String(place);
    if (!known.has(key)) {
      const data = (type ? images : arrays).subarray(offset, offset + length);
      if (data.length < length) throw new RangeError("past the end");
      known.set(key, type ? new Blob([data], { type }) : readFloats(data));
    }
    return known.get(key);
  });
}

/** @param {Bytes} bytes */
function splitAtLength(bytes) {
  const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return [bytes.subarray(4, end), bytes.subarray(end)];
}

/** @param {Bytes} bytes */
function readFloats(bytes) {
  const count = bytes.length / 4;
  const words = new Uint32Array(count);
  for (let i = 0, word = 0; i < count; i++) {
    word += bytes[i] | (bytes[i + count] << 8) | (bytes[i + 2 * count] << 16) | (bytes[i + 3 * count] << 24);
    words[i] = word;
  }
  return new Float32Array(words.buffer);
}

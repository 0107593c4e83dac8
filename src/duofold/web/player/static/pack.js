// Reads what pack.py writes.

function splitAtLength(bytes) {
  const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return [bytes.subarray(4, end), bytes.subarray(end)];
}

function readFloats(bytes) {
  const count = bytes.length / 4;
  const words = new Uint32Array(count);
  for (let i = 0, word = 0; i < count; i++) {
    word += bytes[i] | (bytes[i + count] << 8) | (bytes[i + 2 * count] << 16) | (bytes[i + 3 * count] << 24);
    words[i] = word;
  }
  return new Float32Array(words.buffer);
}

export async function unpack(bytes) {
  const [deflated, images] = splitAtLength(bytes);
  const inflating = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
  const [json, arrays] = splitAtLength(new Uint8Array(await new Response(inflating).arrayBuffer()));
  const known = new Map();
  return JSON.parse(new TextDecoder().decode(json), (_, value) => {
    const place = value?.$floats ?? value?.$image;
    if (!place) return value;
    const [offset, length, type] = place;
    const key = String(place);
    if (!known.has(key)) {
      const data = (type ? images : arrays).subarray(offset, offset + length);
      known.set(key, type ? new Blob([data], { type }) : readFloats(data));
    }
    return known.get(key);
  });
}

export function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const letters = atob(text);
  return new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i));
}

// Finds an element's bundle: in a data file, in another page, or in the element's own <template>.
//
// A fetched page is searched as text. Parsing it would report its inline style and images to the site's content
// security policy, and could not begin until all of it had come.

import { fromBase64, isPack, SIGNATURE, unpack } from "./pack.js";

const POSTER = /src="?data:image\/webp;base64,([\w+/=]+)[^\w+/=]/;
const POSTER_WITHIN = 2 ** 20; // characters from the start of a page, which puts it before the bundle
const BUNDLE = /<template data-(?:bundle|reel)="?([\w+/=]+)/; // version 0.1 wrote data-reel

/**
 * `showPoster` gets a page's poster while the rest is still on its way.
 * @param {string} src @param {AbortSignal} signal @param {(poster: Blob) => void} showPoster
 */
export async function fetchBundle(src, signal, showPoster) {
  const unreachable = () => {
    throw new Error(`${src} could not be fetched: it needs a server, and CORS if it is on another origin`);
  };
  const response = await fetch(src, { signal }).catch(unreachable);
  if (!response.ok) throw new Error(`${src} answered ${response.status}`);
  const shown = findPoster(response.clone()).then((poster) => poster && !signal.aborted && showPoster(poster));
  const [buffer] = await Promise.all([response.arrayBuffer(), shown]).catch(unreachable);
  const bytes = new Uint8Array(buffer);
  if (isPack(bytes)) return unpack(bytes, src, response.url);
  const text = BUNDLE.exec(new TextDecoder().decode(bytes))?.[1];
  if (!text) throw new Error(`${src} is not a page that duofold wrote`);
  return unpack(fromBase64(text), src);
}

/** Null if the element holds none. @param {Element} element */
export async function inlineBundle(element) {
  if (document.readyState === "loading" && !element.querySelector("template")) {
    await new Promise((resume) => document.addEventListener("readystatechange", resume, { once: true }));
  }
  const data = element.querySelector("template")?.dataset;
  const text = data?.bundle ?? data?.reel;
  return text ? unpack(fromBase64(text)) : null;
}

/** @param {Response} response */
async function findPoster({ body }) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let [text, found] = ["", ""];
  while (reader && !found && !text.startsWith(SIGNATURE) && text.length < POSTER_WITHIN) {
    const { value } = await reader.read();
    if (value === undefined) break;
    text += value;
    found = POSTER.exec(text)?.[1] ?? "";
  }
  reader?.cancel().catch(() => {}); // a failure of the download is reported by its other reader
  return found ? new Blob([fromBase64(found)]) : null;
}

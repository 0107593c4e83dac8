// Requests to routes.py.

/**
 * The response, or an error with the server's reason. A `Blob` is sent as it is, and anything else as JSON.
 * @param {string} path
 * @param {object} [body]
 */
export async function request(path, body, method = body ? "POST" : "GET") {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  let response;
  try {
    response = await fetch(`/api/${path}`, { method, body: sent, headers: { "X-Refusal-In-Body": "1" } });
  } catch {
    throw new Error(
      body instanceof File
        ? `${body.name} could not be sent; check that it is a file, and that the studio is still running`
        : "the studio has stopped, and has kept your work; run duofold studio again",
    );
  }
  if (response.headers.has("X-Refused")) throw new Error((await response.json()).error);
  if (!response.ok) throw new Error(`the studio answered ${response.status}; its terminal may say why`);
  return response;
}

/** @param {Parameters<typeof request>} given */
export const ask = async (...given) => (await request(...given)).json();

/** @param {string} path */
export const download = (path) =>
  Object.assign(document.createElement("a"), { href: `/api/${path}`, download: "" }).click();

/** @param {string} upload */
export const thumbnailOf = (upload) => `/api/uploads/${upload}/thumbnail`;

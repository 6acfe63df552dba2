// Requests to songform. One that fails throws an Error with the server's own message.

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("songform does not answer: is songform serve still running?");
  });
  if (response.ok) return response;
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Error(isJson ? (await response.json()).detail : await response.text());
}

export function post(path, body) {
  const headers = { "content-type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body) });
}

/** The song in a response. An id too large for a number keeps its digits, where the browser can. */
export async function songIn(response) {
  return JSON.parse(await response.text(), (key, value, context) =>
    key === "id" && Math.abs(value) > Number.MAX_SAFE_INTEGER && context
      ? JSON.rawJSON(context.source)
      : value,
  );
}

/** Gives a function that resolves as its promise does, but to null once a later one was given to it. */
export function latestOnly() {
  let count = 0;
  return async (promise) => {
    const turn = ++count;
    const result = await promise;
    return turn === count ? result : null;
  };
}

export const settings = await (await request("settings.json")).json();

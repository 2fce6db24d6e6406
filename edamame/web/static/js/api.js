// The one way to the server.

export class ApiError extends Error {
  /** `status` is 0 when the server cannot be reached. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Fires "lost" when the server stops answering, and "back" when it answers again. */
export const connection = Object.assign(new EventTarget(), { reachable: true });

function note(reachable) {
  if (reachable === connection.reachable) return;
  connection.reachable = reachable;
  connection.dispatchEvent(new Event(reachable ? "back" : "lost"));
}

export async function api(method, path, body) {
  const raw = body instanceof Blob;
  let response, text;
  try {
    response = await fetch(`/api${path}`, {
      method,
      headers: body ? { "Content-Type": raw ? "application/octet-stream" : "application/json" } : {},
      body: raw ? body : body && JSON.stringify(body),
    });
    text = await response.text();
  } catch {
    note(false);
    throw new ApiError(0, "The server does not answer. Is edamame serve still running?");
  }
  note(true);
  const answer = response.headers.get("Content-Type")?.includes("json") && text ? JSON.parse(text) : null;
  if (!response.ok) throw new ApiError(response.status, answer?.error ?? `The server failed (${response.status}).`);
  return answer;
}

/** A browser reports a refused upload as a lost connection, so the size and the file are checked here first. */
export async function upload(path, blob, limit) {
  if (blob.size > limit) throw new ApiError(413, `That is too large: the limit is ${size(limit)}.`);
  const bytes = await blob.arrayBuffer().catch(() => {
    throw new ApiError(400, "The file has changed or gone since you chose it. Choose it again.");
  });
  return api("POST", path, new Blob([bytes]));
}

/** Runs `ask` once the input has settled, and `show`s only the answer to the latest call. After an outage it asks again. */
export function latest(ask, show, fail) {
  let calls = 0;
  return function run() {
    const call = ++calls;
    const ifLatest = (then) => (result) => call === calls && then(result);
    const failed = (error) => {
      if (error.status === 0) connection.addEventListener("back", ifLatest(run), { once: true });
      fail(error);
    };
    setTimeout(() => call === calls && ask().then(ifLatest(show), ifLatest(failed)), 150);
  };
}

export const size = (bytes) => (bytes >= 1e6 ? `${bytes / 1e6} MB` : `${bytes / 1e3} kB`);

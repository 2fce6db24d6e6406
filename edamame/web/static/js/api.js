// The one way to the server.

export class ApiError extends Error {
  /** `status` is 0 when the server cannot be reached. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Fires "lost" when the server stops answering, and "back" when it answers again. */
export const connection = new EventTarget();
const RETRY_MS = 2000;
let reachable = true;

function note(nowReachable) {
  if (nowReachable === reachable) return;
  reachable = nowReachable;
  connection.dispatchEvent(new Event(reachable ? "back" : "lost"));
  if (!reachable) awaitReturn();
}

/** Most screens ask nothing by themselves, and would never learn that the trouble is over. */
function awaitReturn() {
  setTimeout(() => reachable || api("GET", "/status").catch(awaitReturn), RETRY_MS);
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

/** A browser reports a refused upload as a lost connection, so the size is checked here too. */
export async function upload(path, blob, limit) {
  if (blob.size > limit) throw new ApiError(413, `That is too large: the limit is ${size(limit)}.`);
  return api("POST", path, blob);
}

export const size = (bytes) => (bytes >= 1e6 ? `${bytes / 1e6} MB` : `${bytes / 1e3} kB`);

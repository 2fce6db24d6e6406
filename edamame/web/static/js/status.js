// What the server is set up with: its model, word lists and limits.

import { api } from "./api.js";
import { stored } from "./dom.js";

/** `server.status` is the latest; "change" fires when it is fetched again. */
export const server = Object.assign(new EventTarget(), { status: null });

/** The key and the address that it is for, if the player asked this tab to keep them. */
export const keptKey = stored("key", "sessionStorage");

export async function refreshStatus() {
  server.status = await api("GET", "/status");
  const { source, typed, address } = server.status.model;
  const kept = keptKey.get();
  if (source === "lost" && kept?.address === address) {
    await api("PUT", "/model", { ...typed, api_key: kept.api_key });
    server.status = await api("GET", "/status");
  }
  server.dispatchEvent(new Event("change"));
}

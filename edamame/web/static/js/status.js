// What the server is set up with: its model, word lists and limits.

import { api } from "./api.js";
import { stored } from "./dom.js";

/** `status` is the latest, and "change" fires when it is fetched again. `game` is the one on show, and "game" fires as it moves. */
export const server = Object.assign(new EventTarget(), { status: null, game: null });

/** Each typed key with the address that it is for, by setting, if the player asked this tab to keep them. */
export const keptKeys = stored("key", "sessionStorage");

export const policiesFor = (duet) => server.status.policies[duet ? "duet" : "classic"];

export function showGame(game) {
  server.game = game?.scene.outcome ? null : game;
  server.dispatchEvent(new Event("game"));
}

export async function refreshStatus() {
  server.status = await api("GET", "/status");
  const { typed, roles } = server.status.model;
  const kept = keptKeys.get() ?? {};
  const lost = roles.filter((role) => role.key === "lost");
  if (lost.length && lost.every((role) => kept[role.key_setting]?.address === role.address)) {
    await api("PUT", "/model", { ...typed, ...Object.fromEntries(lost.map((role) => [role.key_setting, kept[role.key_setting].key])) });
    server.status = await api("GET", "/status");
  }
  server.dispatchEvent(new Event("change"));
}

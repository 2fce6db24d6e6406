// What the server is set up with: its model, word lists and limits. Another tab may change them at any time.

import { api } from "./api.js";
import { stored } from "./storage.js";

const POLL_MS = 1500;

/** `status` is the latest, and "change" fires when it differs. `game` is the one on show, and "game" fires as it moves. */
export const server = Object.assign(new EventTarget(), { status: null, game: null });

const tabKeys = stored("key", "sessionStorage");
const typings = stored("key-typings"); // by setting, a random stamp of the last time that any tab typed its key

/** The typed keys that the player asked this tab to keep, by setting. One goes when it is replaced or forgotten. */
export function keptKeys() {
  const kept = tabKeys.get() ?? {};
  const current = ({ key_setting: name, key, address }) =>
    ["typed", "lost"].includes(key) && kept[name]?.address === address && kept[name].stamp === typings.get()?.[name];
  return Object.fromEntries(server.status.model.roles.filter(current).map(({ key_setting: name }) => [name, kept[name]]));
}

/** After a save. `typed` has the text of each key's box. */
export function noteKeys(typed, keep) {
  const kept = keptKeys();
  for (const { key_setting: name, address } of server.status.model.roles.filter((role) => typed[role.key_setting].trim())) {
    kept[name] = { key: typed[name], address, stamp: Math.random() };
    typings.set({ ...typings.get(), [name]: kept[name].stamp });
  }
  keepInTab(keep ? kept : {});
}

const keepInTab = (keys) => tabKeys.set(Object.keys(keys).length ? keys : null);

export const policiesFor = (duet) => server.status.policies[duet ? "duet" : "classic"];

export function showGame(game) {
  server.game = game?.scene.outcome ? null : game;
  server.dispatchEvent(new Event("game"));
}

/** Calls `changed` whenever `part` of the status differs, until the screen is left. */
export function watchStatus(part, changed, signal) {
  let seen = JSON.stringify(part(server.status));
  server.addEventListener("change", () => seen !== (seen = JSON.stringify(part(server.status))) && changed(), { signal });
}

let refreshing = Promise.resolve();

/** One at a time, so that an older answer never replaces a newer. */
export const refreshStatus = () => (refreshing = refreshing.then(fetchStatus, fetchStatus));

async function fetchStatus() {
  const before = JSON.stringify(server.status);
  server.status = await api("GET", "/status");
  const { typed, roles, revision } = server.status.model;
  const kept = keptKeys();
  if (tabKeys.get()) keepInTab(kept);
  const lost = roles.filter((role) => role.key === "lost").map((role) => role.key_setting);
  if (lost.length && lost.every((name) => kept[name])) {
    // If this is refused, another tab was first, or the page goes on saying that the key is needed.
    await api("PUT", "/model", { ...typed, revision, ...Object.fromEntries(lost.map((name) => [name, kept[name].key])) }).catch(() => {});
    server.status = await api("GET", "/status");
  }
  if (JSON.stringify(server.status) !== before) server.dispatchEvent(new Event("change"));
}

/** This is also how every screen learns that the server has gone, or is back. */
export function pollStatus() {
  const look = () => document.hidden || refreshStatus().catch(() => {});
  const again = () => setTimeout(async () => again(await look()), POLL_MS);
  document.addEventListener("visibilitychange", look);
  again();
}

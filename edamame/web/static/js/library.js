// Saved games, and the games of an uploaded file.

import { api, size, upload } from "./api.js";
import { confirmThen } from "./dialog.js";
import { button, field, form, h, patch, plural, redraw, remember, select, textbox, warnings } from "./dom.js";
import { server, watchStatus } from "./status.js";
import { gameView } from "./storage.js";

const ROWS_AT_ONCE = 100;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function row(game, ...actions) {
  const facts = [`seed ${game.seed}`, plural(game.turns, "turn"), game.saved && WHEN.format(game.saved * 1000)];
  return h("li", { "data-key": game.id ?? game.index },
    h(".about", h("strong", game.title), game.players && h("span", game.players), h("small", facts.filter(Boolean).join(" · "))),
    h("span.state", game.state),
    h(".buttons", actions));
}

export function gameRow(game, ...more) {
  const link = (label, href, extra) => h("a.button", { href, "aria-label": `${label} ${game.title}, seed ${game.seed}`, ...extra }, label);
  return row(game, game.over
    ? [link("Replay", `#/replay/${game.id}`), link("Download", `/api/games/${game.id}/record`, { download: true })]
    : link("Continue", `#/game/${game.id}`), more);
}

export async function libraryScreen({ signal }) {
  const { limits } = server.status;
  const list = h(".stack");
  const opened = h(".stack");
  const file = h("input", { type: "file", required: true });

  async function draw() {
    const [{ games, damaged }, { files }] = await Promise.all([api("GET", "/games"), api("GET", "/replays")]);
    const remove = (what, { id }, from = "games") => confirmThen(`Delete ${what}?`, "Delete it", async () => {
      await api("DELETE", `/${from}/${encodeURIComponent(id)}`);
      gameView(id).set(null);
      await draw();
    });
    patch(opened, files.length > 0 && [h("h2", "Files you opened"), h("ul.rows", files.map((copy) => h("li", { "data-key": copy.id },
      h("strong.about", copy.name),
      h(".buttons", h("a.button", { href: `#/file/${copy.id}` }, "Open"), button("Delete", () => remove(`the copy of ${copy.name}`, copy, "replays"), { look: ".quiet" })))))]);
    patch(list,
      damaged.length > 0 && h("ul.rows", damaged.map((file) => damagedRow(file, () => remove("this game's file", file)))),
      games.length
        ? h("ul.rows", games.map((game) => gameRow(game, button("Delete", () => remove(`the game “${game.seed}”`, game), { look: ".quiet" }))))
        : h(".panel.empty", h("p", "No games yet. Every game is saved here as you play it."), h("a.button.primary", { href: "#/" }, "Play one")));
  }

  async function open() {
    const [chosen] = file.files;
    const { id, games, notes } = await upload(`/replays?${new URLSearchParams({ name: chosen.name })}`, chosen, limits.replay_bytes);
    location.hash = games.length === 1 && !notes.length ? `#/replay/${id}/0` : `#/file/${id}`;
  }

  await draw();
  watchStatus((status) => status.games_changed_at, () => draw().catch(() => {}), signal);
  const help = `A downloaded game, or a file from edamame play or edamame arena, up to ${size(limits.replay_bytes)}. A copy of the last ${limits.replay_files} is kept.`;
  return h(".page", h("h1", "Saved games"), h(".split.wide-left", list, h(".stack",
    form(".panel.stack", open, [h("h2", "Replay a file"), field("Game file", file, help)], h("button", { type: "submit" }, "Open the file")),
    opened)));
}

export async function uploadedGamesScreen({ parts: [id], query }) {
  const file = await api("GET", `/replays/${id}`);
  const games = file.games.map((game, index) => ({ ...game, index }));
  const choice = (name, all) => select([["", all], ...[...new Set(games.map((game) => game[name]))].sort().map((value) => [value, value])], query.get(name));
  const players = choice("players", "Anyone");
  const state = choice("state", "Any result");
  const seed = textbox({ value: query.get("seed"), placeholder: "Any seed" });
  const count = h("p.muted", { role: "status" });
  const list = h(".stack");

  function draw(most = ROWS_AT_ONCE) {
    const wanted = { players: players.value, state: state.value, seed: seed.value.trim() };
    const found = games.filter((game) => Object.entries(wanted).every(([name, value]) => !value || game[name] === value));
    redraw(count, `${plural(found.length, "game")} ${found.length === 1 ? "matches" : "match"}.`);
    patch(list,
      found.length > 0 && h("ul.rows", found.slice(0, most).map((game) => row(game, h("a.button", { href: `#/replay/${id}/${game.index}` }, "Replay")))),
      found.length > most && button("Show more", () => draw(most + ROWS_AT_ONCE)));
    return wanted;
  }

  draw();
  return h(".page", h("h1", `${plural(games.length, "game")} in this file`), warnings(file.notes),
    h(".fields", { oninput: () => remember(draw()) }, field("Players", players), field("Result", state), field("Seed", seed)), count, list);
}

/** A file that cannot be read, with a way to be rid of it. */
export const damagedRow = ({ problem }, remove) => h("li", h("p.about.problem", problem), h(".buttons", button("Delete", remove, { look: ".quiet" })));

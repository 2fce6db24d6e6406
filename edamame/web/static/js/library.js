// Saved games, and the games of an uploaded file.

import { api, size, upload } from "./api.js";
import { confirmThen } from "./dialog.js";
import { button, field, form, h, patch, plural, redraw, remember, select, textbox } from "./dom.js";
import { server } from "./status.js";

const ROWS_AT_ONCE = 100;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function row(game, ...actions) {
  const facts = [`seed ${game.seed}`, plural(game.turns, "turn"), game.saved && WHEN.format(game.saved * 1000)];
  return h("li",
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

export async function libraryScreen() {
  const { limits } = server.status;
  const list = h(".stack");
  const file = h("input", { type: "file", required: true });

  async function draw() {
    const { games, damaged } = await api("GET", "/games");
    const remove = (what, { id }) => confirmThen(`Delete ${what}?`, "Delete it", () => api("DELETE", `/games/${encodeURIComponent(id)}`).then(draw));
    redraw(list,
      damaged.length > 0 && h("ul.rows", damaged.map((file) => damagedRow(file, () => remove("this game's file", file)))),
      games.length
        ? h("ul.rows", games.map((game) => gameRow(game, button("Delete", () => remove(`the game “${game.seed}”`, game), { look: ".quiet" }))))
        : h(".panel.empty", h("p", "No games yet. Every game is saved here as you play it."), h("a.button.primary", { href: "#/" }, "Play one")));
  }

  async function open() {
    const { id, games } = await upload("/replays", file.files[0], limits.replay_bytes);
    location.hash = games.length === 1 ? `#/replay/${id}/0` : `#/file/${id}`;
  }

  await draw();
  return h(".page", h("h1", "Saved games"), h(".split.wide-left", list,
    form(".panel.stack", open, [
      h("h2", "Replay a file"),
      field("Game file", file, `A downloaded game, or a file from edamame play or edamame arena, up to ${size(limits.replay_bytes)}.`),
    ], h("button", { type: "submit" }, "Open the file"))));
}

export async function uploadedGamesScreen({ parts: [id], query }) {
  const games = (await api("GET", `/replays/${id}`)).games.map((game, index) => ({ ...game, index }));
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
  return h(".page", h("h1", `${plural(games.length, "game")} in this file`),
    h(".fields", { oninput: () => remember(draw()) }, field("Players", players), field("Result", state), field("Seed", seed)), count, list);
}

/** A file that cannot be read, with a way to be rid of it. */
export const damagedRow = ({ problem }, remove) => h("li", h("p.about.problem", problem), h(".buttons", button("Delete", remove, { look: ".quiet" })));

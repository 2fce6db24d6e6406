// Saved games, and the games of an uploaded file.

import { api, size, upload } from "./api.js";
import { button, confirmThen, field, form, h, plural, redraw } from "./dom.js";
import { server } from "./status.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function row(game, ...actions) {
  const facts = [`seed ${game.seed}`, plural(game.turns, "turn"), game.saved && WHEN.format(game.saved * 1000)];
  return h("li",
    h(".about", h("strong", game.title), h("small", facts.filter(Boolean).join(" · "))),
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
    const { games, problems } = await api("GET", "/games");
    const remove = (game) => confirmThen(`Delete the game “${game.seed}”?`, "Delete it", () => api("DELETE", `/games/${game.id}`).then(draw));
    redraw(list,
      problems.map((problem) => h("p.notice.warning", problem)),
      games.length
        ? h("ul.rows", games.map((game) => gameRow(game, button("Delete", () => remove(game), { look: ".quiet" }))))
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

export async function uploadedGamesScreen({ parts: [id] }) {
  const { games } = await api("GET", `/replays/${id}`);
  return h(".page", h("h1", `${plural(games.length, "game")} in this file`), h("ul.rows",
    games.map((game, index) => row(game, h("a.button", { href: `#/replay/${id}/${index}` }, "Replay")))));
}

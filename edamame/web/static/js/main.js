// The page's shell: routes, the theme, and the banner for trouble with the server or the key.

import { advisorScreen } from "./advisor.js";
import { connection } from "./api.js";
import { closeDialogs } from "./dialog.js";
import { button, clearOutageErrors, h, patch, redraw } from "./dom.js";
import { keepFocus } from "./focus.js";
import { gameScreen } from "./game.js";
import { homeScreen } from "./home.js";
import { libraryScreen, uploadedGamesScreen } from "./library.js";
import { openModelDialog } from "./model.js";
import { replayScreen } from "./replay.js";
import { pollStatus, refreshStatus, server } from "./status.js";
import { stored } from "./storage.js";
import { wordListsScreen } from "./wordlists.js";

// Each screen takes its route's parts, the query, and a signal that fires when it is left.
const ROUTES = [
  [/^\/?$/, "Play", homeScreen],
  [/^\/game\/(\w+)$/, "Game", gameScreen],
  [/^\/advisor$/, "Advisor", advisorScreen],
  [/^\/games$/, "Saved games", libraryScreen],
  [/^\/file\/(\w+)$/, "Games in a file", uploadedGamesScreen],
  [/^\/replay\/(\w+)(?:\/(\d+))?$/, "Replay", replayScreen],
  [/^\/words$/, "Word lists", wordListsScreen],
];

const screen = document.getElementById("screen");
const banner = document.getElementById("banner");
const outage = document.getElementById("outage");
let visit;

async function show() {
  const first = !visit;
  visit?.abort();
  closeDialogs();
  const { signal } = (visit = new AbortController());
  const [path, query] = location.hash.slice(1).split("?");
  const [pattern, title, build] = ROUTES.find(([route]) => route.test(path)) ?? [];
  let content;
  try {
    if (!build) throw new Error("There is no such page.");
    await refreshStatus();
    content = await build({ parts: pattern.exec(path).slice(1), query: new URLSearchParams(query), signal });
  } catch (error) {
    if (error.status === 0) connection.addEventListener("back", show, { signal });
    content = h(".page.empty", h("h1", "Nothing to show"), h("p", error.message), h("a.button", { href: "#/" }, "Back to the start"));
  }
  if (signal.aborted) return;
  document.title = `${title ?? "Not found"} · Edamame`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${path || "/"}` ? "page" : null;
  }
  redraw(screen, content);
  scrollTo(0, 0);
  if (!first) screen.focus({ preventScroll: true });
}

/** In a game, the model shows as active only if that game uses it. */
function showModel() {
  const { model } = server.status;
  const scene = server.game?.scene;
  const idle = model.ready && scene?.policy === "offline";
  const pill = document.getElementById("model");
  pill.dataset.state = idle ? "idle" : scene?.faults.length ? "fault" : model.source;
  patch(pill, h("span.unseen", "Model: "), idle && "Not in use: ", model.stand_in && "Stand-in for ", model.ready ? model.primary_model : model.source === "lost" ? "Key needed" : "Add a model");
}

function showStatus() {
  const { model } = server.status;
  showModel();
  patch(banner, model.problem && h("p", model.problem), model.source === "lost" && h("p",
    "The server restarted, and the key you typed is gone: it is never saved. ",
    button("Enter it again", openModelDialog, { look: ".link" })));
}

function setUpTheme() {
  const choice = stored("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const toggle = document.getElementById("theme");
  const apply = (theme) => {
    document.documentElement.dataset.theme = theme ?? (system.matches ? "dark" : "light");
    toggle.ariaPressed = document.documentElement.dataset.theme === "dark";
  };
  toggle.addEventListener("click", () => {
    const theme = toggle.ariaPressed === "true" ? "light" : "dark";
    choice.set(theme);
    apply(theme);
  });
  system.addEventListener("change", () => apply(choice.get()));
  choice.watch(() => apply(choice.get()));
  apply(choice.get());
}

setUpTheme();
server.addEventListener("change", showStatus);
server.addEventListener("game", showModel);
connection.addEventListener("lost", () =>
  redraw(outage, h("p", "The server does not answer. Your games are saved: start edamame serve again to carry on.")));
connection.addEventListener("back", () => {
  redraw(outage);
  clearOutageErrors();
});
document.getElementById("model").addEventListener("click", openModelDialog);
addEventListener("hashchange", show);
keepFocus(screen);
pollStatus();
show();

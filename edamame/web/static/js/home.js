// The start screen: choose a game and deal it. A shared link fills the form in, and never deals by itself.

import { api } from "./api.js";
import { checkbox, field, form, h, icon, options, redraw, select, stored, textbox, tick } from "./dom.js";
import { howToPlay, policyChoices, RULES } from "./help.js";
import { gameRow } from "./library.js";
import { policiesFor, server } from "./status.js";

const SEATS = [
  ["player", "Duet", "Trade clues with an AI partner, and beat the timer together.", ["Agent", "Agent", "Bystander"]],
  ["codemaster", "Codemaster", "You hold the key. Steer an AI teammate past the assassin.", ["Red", "Assassin", "Blue"]],
  ["guesser", "Guesser", "The AI gives the clues. Work out what it means.", [null, "Red", null]],
  ["spectator", "Spectate", "Watch AIs play, and see the gate judge every clue.", ["Blue", "Bystander", "Red"]],
];
const TABLES = [["solo", "Alone, against the score"], ["teams", "Against an AI team"]];
const SPECTATOR_TABLES = [["teams", "Classic, two teams"], ["solo", "Classic, one team"], ["duet", "Duet"]];
const lastSetup = stored("setup");

/** The address that deals a game's board again. */
export function boardLink(setup) {
  const { policy, ...board } = setup; // whoever follows the link may have no model
  const given = Object.entries(board).filter(([, value]) => value !== null && value !== "");
  return `${location.origin}/#/?${new URLSearchParams(given)}`;
}

export async function homeScreen({ query, signal }) {
  const shared = query.has("seed");
  const start = shared ? Object.fromEntries(query) : lastSetup.get() ?? {};
  const { wordlists } = server.status;
  const open = (await api("GET", "/games")).games.filter((game) => !game.over).slice(0, 3);

  let seat = SEATS.some(([name]) => name === start.seat) ? start.seat : "player";
  const table = h("select", { onchange: () => refresh() });
  const seed = textbox({ value: start.seed, maxlength: 60, placeholder: "Any word, or blank" });
  const lists = [["", "Built-in words"], ...wordlists.map(({ name, count }) => [name, `${name} (${count})`])];
  const missingList = shared && start.wordlist && !wordlists.some(({ name }) => name === start.wordlist);
  const wordlist = select(missingList ? [...lists, [start.wordlist, `${start.wordlist} (not here)`]] : lists, start.wordlist);
  const policy = h("select");
  const rules = select(RULES, start.rules);
  const tokens = h("input", { type: "number", min: 1, max: server.status.limits.tokens, required: true, value: start.tokens ?? 9 });
  const first = select([["A", "You"], ["B", "Your partner"]], start.first);
  const capped = checkbox(shared ? start.capped === "true" : start.chose_cap === true);
  const banCovered = checkbox(String(start.ban_covered) === "true");

  const tableField = field("Game", table);
  const firstField = field("First clue", first);
  const policyHelp = h("span");
  const duetFields = h(".fields", field("Timer beans", tokens, `One for each turn, from 1 to ${server.status.limits.tokens}.`), firstField,
    tick("House rule: at most one extra guess a turn", capped), tick("Clues must avoid covered words too", banCovered));
  const help = h("section.panel.help");
  const isDuet = () => seat === "player" || table.value === "duet";

  function chooseSeat(chosen, chosenTable) {
    seat = chosen;
    redraw(table, options(seat === "spectator" ? SPECTATOR_TABLES : TABLES, chosenTable));
    redraw(help, h("h2", "How to play"), howToPlay(seat));
    refresh();
  }

  function refresh() {
    redraw(policy, options(policyChoices(policiesFor(isDuet())), policy.dataset.chosen));
    redraw(policyHelp, server.status.model.ready ? "" : "Add a model to unlock the other policies.");
    tableField.hidden = seat === "player";
    firstField.hidden = seat !== "player";
    duetFields.hidden = tokens.disabled = !isDuet();
  }

  async function deal() {
    const duet = { tokens: +tokens.value, first: seat === "player" ? first.value : "A", capped: capped.checked, ban_covered: banCovered.checked };
    const setup = { seat, table: isDuet() ? "duet" : table.value, wordlist: wordlist.value, rules: rules.value, ...(isDuet() && duet) };
    const sameList = shared && wordlist.value === start.wordlist;
    const game = await api("POST", "/games", {
      ...setup, seed: seed.value, policy: policy.value, wordlist_digest: (sameList && start.wordlist_digest) || "",
    });
    lastSetup.set({ ...setup, chose_cap: capped.checked }); // a stored `capped` may be an older default
    location.hash = `#/game/${game.id}`;
  }

  policy.addEventListener("change", () => (policy.dataset.chosen = policy.value));
  server.addEventListener("change", refresh, { signal });
  chooseSeat(seat, start.table);

  const modes = h("fieldset.modes", h("legend.unseen", "Way to play"), SEATS.map(([name, title, blurb, kinds]) =>
    h("label.mode",
      h("input.unseen", { type: "radio", name: "seat", checked: name === seat, onchange: () => chooseSeat(name) }),
      h("span.fan", kinds.map((kind) => h("i", { "data-kind": kind, "aria-hidden": true }, kind ? icon(kind) : "?"))),
      h("strong", title), h("span", blurb))));

  return h(".page.home",
    h(".hero", h("h1", "One word. ", h("em", "Checked twice.")),
      h("p", "Play Codenames with an AI that tries every clue on a listener before it tries it on you.")),
    shared && h("p.notice", `This link holds the board “${start.seed}”. Deal to play it.`),
    modes,
    h(".split",
      form(".panel.stack", deal, [
        h("h2", "Set the table"),
        h(".fields", tableField, field("Board seed", seed), field("Words", wordlist)),
        h("details", h("summary", "Policy and rules"),
          h(".stack", h(".fields", field("AI policy", policy, policyHelp), field("Clue rules", rules)), duetFields)),
      ], h("button.primary.large", { type: "submit" }, "Deal the cards")),
      help),
    open.length > 0 && h("section", h("h2", "Carry on"), h("ul.rows", open.map((game) => gameRow(game)))));
}

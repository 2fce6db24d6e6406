// The start screen: choose a game and deal it. A shared link fills the form in, and never deals by itself.

import { api } from "./api.js";
import { checkbox, field, form, h, icon, options, patch, plural, redraw, select, textbox, tick } from "./dom.js";
import { howToPlay, policyChoices, RULES } from "./help.js";
import { gameRow } from "./library.js";
import { policiesFor, server, watchStatus } from "./status.js";
import { stored } from "./storage.js";

const SEATS = [
  ["player", "Duet", "Trade clues with an AI partner, and beat the timer together.", ["Agent", "Agent", "Bystander"]],
  ["codemaster", "Codemaster", "You hold the key. Steer an AI teammate past the assassin.", ["Red", "Assassin", "Blue"]],
  ["guesser", "Guesser", "The AI gives the clues. Work out what it means.", [null, "Red", null]],
  ["spectator", "Spectate", "Watch AIs play, and see the gate judge every clue.", ["Blue", "Bystander", "Red"]],
];
const TABLES = [["solo", "Alone, against the score"], ["teams", "Against an AI team"]];
const SPECTATOR_TABLES = [["teams", "Classic, two teams"], ["solo", "Classic, one team"], ["duet", "Duet"]];
const USUAL_BEANS = 9;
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
  const carryOn = h("section");

  let seat = SEATS.some(([name]) => name === start.seat) ? start.seat : "player";
  let wantedTable = start.table; // these two outlast a choice of seat that cannot have them
  let wantedList = start.wordlist;
  const table = h("select", { oninput: () => (wantedTable = table.value) });
  const seed = textbox({ value: start.seed, maxlength: 60, placeholder: "Any word, or blank" });
  const wordlist = h("select", { oninput: () => (wantedList = wordlist.value) });
  const policy = h("select", { oninput: () => (policy.dataset.chosen = policy.value) });
  const rules = select(RULES, start.rules);
  const tokens = h("input", { type: "number", min: 1, max: server.status.limits.tokens, required: true, value: start.tokens ?? USUAL_BEANS });
  const first = select([["A", ""], ["B", ""]], start.first);
  const capped = checkbox(shared ? start.capped === "true" : start.chose_cap === true);
  const banCovered = checkbox(String(start.ban_covered) === "true");

  const tableField = field("Game", table);
  const unusual = h("small.unusual");
  const linkNote = h("p.notice", { hidden: !shared });
  const policyHelp = h("span");
  const duetFields = h(".fields", field("Timer beans", tokens, `One for each turn, from 1 to ${server.status.limits.tokens}.`), field("First clue", first),
    tick("House rule: at most one extra guess a turn", capped), tick("Clues must avoid covered words too", banCovered));
  const help = h("section.panel.help");
  const isDuet = () => seat === "player" || table.value === "duet";

  function chooseSeat(chosen) {
    seat = chosen;
    redraw(table, options(seat === "spectator" ? SPECTATOR_TABLES : TABLES, wantedTable));
    (seat === "player" ? ["You", "Your partner"] : ["Player A", "Player B"]).forEach((name, place) => (first.options[place].text = name));
    refresh();
  }

  /** A list may have been renamed since the link or the last game named it. */
  function offerChoices() {
    const { wordlists, model } = server.status;
    const found = wordlists.find(({ name }) => name === wantedList) ?? wordlists.find(({ formerly }) => formerly.includes(wantedList));
    const missing = shared && wantedList && !found ? [[wantedList, `${wantedList} (not here)`]] : [];
    redraw(wordlist, options([["", "Built-in words"], ...wordlists.map(({ name, count }) => [name, `${name} (${count})`]), ...missing], found?.name ?? wantedList));
    redraw(policyHelp, model.ready ? "" : "Add a model to unlock the other policies.");
    refresh();
  }

  /** Everything that will be dealt is in sight: whatever is unusual in the folded section is named beside Deal. */
  function refresh() {
    const duet = isDuet();
    const policies = policiesFor(duet);
    if (policies.join() !== [...policy.options].map(({ value }) => value).join()) redraw(policy, options(policyChoices(policies), policy.dataset.chosen));
    tableField.hidden = seat === "player";
    duetFields.hidden = tokens.disabled = !duet;
    const beans = tokens.validity.valid && tokens.value ? +tokens.value : USUAL_BEANS;
    redraw(unusual, [
      duet && beans !== USUAL_BEANS && plural(beans, "bean"),
      duet && first.value === "B" && (seat === "player" ? "your partner first" : "B first"),
      duet && capped.checked && "one extra guess",
      duet && banCovered.checked && "no covered words",
      rules.value === "strict" && "strict rules",
      policy.value !== policies[0] && policy.value,
    ].filter(Boolean).join(" · "));
    patch(help, h("h2", "How to play"), howToPlay({ seat, tokens: beans, capped: capped.checked }));
    redraw(linkNote, linkSays());
  }

  function linkSays() {
    const linked = start.table === "duet" ? "Duet" : "classic";
    const holds = `This link holds the ${linked} board “${start.seed}”.`;
    if (isDuet() !== (linked === "Duet")) return `${holds} This seat plays the other game, which has another key.`;
    return seed.value.trim() === start.seed && sameList() ? `${holds} Deal to play it.` : `${holds} With another seed or other words, you deal another board.`;
  }

  const sameList = () => (wantedList ?? "") === (start.wordlist ?? "");

  async function deal() {
    const duet = { tokens: +tokens.value, first: first.value, capped: capped.checked, ban_covered: banCovered.checked };
    const setup = { seat, table: isDuet() ? "duet" : table.value, wordlist: wordlist.value, rules: rules.value, ...(isDuet() && duet) };
    const game = await api("POST", "/games", {
      ...setup, seed: seed.value, policy: policy.value, wordlist_digest: (shared && sameList() && start.wordlist_digest) || "",
    });
    lastSetup.set({ ...setup, chose_cap: capped.checked }); // a stored `capped` may be an older default
    location.hash = `#/game/${game.id}`;
  }

  async function listOpenGames() {
    const open = (await api("GET", "/games")).games.filter((game) => !game.over).slice(0, 3);
    patch(carryOn, open.length > 0 && [h("h2", "Carry on"), h("ul.rows", open.map((game) => gameRow(game)))]);
  }

  await listOpenGames();
  watchStatus((status) => status.games_changed_at, () => listOpenGames().catch(() => {}), signal);
  watchStatus(({ wordlists, policies }) => [wordlists, policies], offerChoices, signal);
  chooseSeat(seat);
  offerChoices();

  const modes = h("fieldset.modes", h("legend.unseen", "Way to play"), SEATS.map(([name, title, blurb, kinds]) =>
    h("label.mode",
      h("input.unseen", { type: "radio", name: "seat", checked: name === seat, onchange: () => chooseSeat(name) }),
      h("span.fan", kinds.map((kind) => h("i", { "data-kind": kind, "aria-hidden": true }, kind ? icon(kind) : "?"))),
      h("strong", title), h("span", blurb))));

  return h(".page.home", { oninput: refresh },
    h(".hero", h("h1", "One word. ", h("em", "Checked twice.")),
      h("p", "Play Codenames with an AI that tries every clue on a listener before it tries it on you.")),
    linkNote,
    modes,
    h(".split",
      form(".panel.stack", deal, [
        h("h2", "Set the table"),
        h(".fields", tableField, field("Board seed", seed), field("Words", wordlist)),
        h("details", h("summary", "Policy and rules"),
          h(".stack", h(".fields", field("AI policy", policy, policyHelp), field("Clue rules", rules)), duetFields)),
      ], [h("button.primary.large", { type: "submit" }, "Deal the cards"), unusual]),
      help),
    carryOn);
}

// The advisor, for a game on a real table. Its board is kept in this browser.

import { api } from "./api.js";
import { Board, chip } from "./board.js";
import { button, confirmThen, field, form, h, icon, latest, percent, redraw, select, stored } from "./dom.js";
import { gather, targetMark } from "./evidence.js";

const ROLES = {
  own: { kind: "Agent", label: "Ours" },
  opponent: { kind: "Red", label: "Theirs" },
  neutral: { kind: "Civilian", label: "Bystander" },
  assassin: { kind: "Assassin", label: "Assassin" },
};
const saved = stored("advisor");

export function advisorScreen() {
  const kept = saved.get();
  const usable = Array.isArray(kept?.cards) && kept.cards.every((card) => ROLES[card?.role] && typeof card.word === "string");
  const state = { cards: [], risk: 0.5, rules: "table", ...(usable && kept) };
  const root = h("div");
  const showEntry = () => redraw(root, entry(state, showTable));
  const showTable = () => redraw(root, advisorTable(state, showEntry));
  (state.cards.length ? showTable : showEntry)();
  return root;
}

function entry(state, done) {
  const text = h("textarea", { rows: 7, required: true, spellcheck: "false", placeholder: "whale, piano, ice cream, moon, knight…" },
    state.cards.map(({ word }, index) => word + (index % 5 === 4 ? "\n" : ", ")).join("").replace(/, $/, ""));
  const layOut = async () => {
    const { words } = await api("POST", "/advisor/cards", { text: text.value });
    state.cards = words.map((word) => state.cards.find((card) => card.word === word) ?? { word, role: "neutral", covered: false });
    saved.set(state);
    done();
  };
  return h(".page", h("h1", "Advisor"), h(".split",
    form(".panel.stack", layOut,
      [h("h2", "Copy your table"), field("The words on the board", text, "Row by row, with commas or line ends between the cards.")],
      h("button.primary", { type: "submit" }, "Lay out the board")),
    h("section.panel.help", h("h2", "How it works"), h("ol.steps",
      h("li", "Type or paste the words of the game in front of you."),
      h("li", "Mark your cards, theirs and the assassin. For Duet, mark your agents and three assassins."),
      h("li", "Take a clue from the ranked list, as cautious or as bold as you like."),
      h("li", "Cover the cards as they are guessed, and the list follows.")))));
}

function advisorTable(state, edit) {
  let brush = state.cards.some((card) => card.role === "own") ? "cover" : "own";
  let advice = { clues: [], notes: [] };
  let chosen = null;
  const board = new Board(paint);
  const results = h(".stack", { "aria-live": "polite" });
  const risk = h("input", { type: "range", min: 0, max: 1, step: 0.1, value: state.risk, oninput: changed });
  const rules = select([["table", "Table: the rulebook"], ["strict", "Strict: the competition's"]], state.rules);
  const words = (role) => state.cards.filter((card) => card.role === role && !card.covered).map((card) => card.word);
  const roleOf = (word) => ROLES[state.cards.find((card) => card.word === word)?.role];
  const counts = Object.fromEntries(Object.keys(ROLES).map((role) => [role, h("b")]));
  const lists = () => Object.fromEntries(Object.keys(ROLES).map((role) => [role, words(role)]));
  const ask = latest(
    () => api("POST", "/advisor/clues", { ...lists(), risk: state.risk, rules: state.rules }),
    show,
    (error) => show({ clues: [], notes: [error.message] }));

  function paint(word, event) {
    if (event.detail === 2) return;
    const card = state.cards.find((candidate) => candidate.word === word);
    if (brush === "cover") card.covered = !card.covered;
    else card.role = card.role === brush ? "neutral" : brush;
    changed();
  }

  function changed() {
    saved.set(Object.assign(state, { risk: +risk.value, rules: rules.value }));
    chosen = null;
    drawBoard();
    results.ariaBusy = true;
    ask();
  }

  function show(answer, pick = null) {
    advice = answer;
    chosen = pick;
    results.ariaBusy = false;
    drawBoard();
    redraw(results,
      advice.notes.map((note) => h("p.notice.warning", note)),
      !words("own").length && h("p.muted", "Mark at least one uncovered card as ours to get clues."),
      h("ol.suggestions", advice.clues.map(suggestion)));
  }

  function suggestion(clue) {
    const open = clue === chosen;
    return h("li",
      h("button.suggestion", { "aria-pressed": open, "data-key": clue.clue, onclick: () => show(advice, open ? null : clue) },
        h("span.clue", clue.clue), h("span.number", clue.number),
        h("small", `${clue.expected_hits.toFixed(1)} cards · assassin ${percent(clue.assassin_chance)}`),
        h("span.chips", clue.targets.map((word) => chip(word)))),
      open && h(".detail",
        Object.entries(clue.reasons).map(([word, reason]) => h("p", h("strong", word), `: ${reason}`)),
        clue.danger && h("p", "Nearest wrong card: ", h("strong", clue.danger), ` (${roleOf(clue.danger).label.toLowerCase()}), ${percent(clue.danger_chance)}.`)));
  }

  function drawBoard() {
    const danger = chosen?.danger ? [[chosen.danger, { look: "danger", text: percent(chosen.danger_chance), spoken: "nearest wrong card" }]] : [];
    const marks = gather([...(chosen?.targets ?? []).map((word) => [word, targetMark]), ...danger]);
    for (const [role, count] of Object.entries(counts)) redraw(count, words(role).length);
    board.draw(state.cards.map(({ word, role, covered }) => ({
      word,
      enabled: true,
      marks: marks.get(word),
      faded: marks.size > 0 && !marks.has(word),
      ...(covered ? { covered: ROLES[role].kind, coveredLabel: ROLES[role].label } : { tint: ROLES[role].kind, bottom: ROLES[role] }),
    })));
  }

  const brushChoice = (name, kind, ...label) => h("label.brush", { "data-kind": kind },
    h("input.unseen", { type: "radio", name: "brush", checked: name === brush, onchange: () => (brush = name) }), icon(kind ?? "check"), label);
  const clear = () => confirmThen("Clear this board?", "Clear it", () => {
    saved.set(Object.assign(state, { cards: [] }));
    edit();
  });

  rules.addEventListener("change", changed);
  changed();
  return h(".table",
    h(".bar", h("h1", "Advisor", h("small", "pick a marker, then touch the cards")),
      h(".tools", button("Edit words", edit, { look: ".quiet" }), button("New board", clear, { look: ".quiet" }))),
    h(".play", h(".felt",
      h("fieldset.brushes", h("legend.unseen", "Marker"),
        Object.entries(ROLES).map(([role, { kind, label }]) => brushChoice(role, kind, label, counts[role])),
        brushChoice("cover", null, "Cover")),
      board.element),
      h(".dock.fields", h(".risk", field("Risk", risk), h("small", "Cautious"), h("small", "Bold")), field("Clue rules", rules))),
    h(".side", h("section.panel.log", h("h2", "Clues, best first"), h(".entries", results))));
}

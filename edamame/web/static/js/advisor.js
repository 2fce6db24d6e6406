// The advisor, for a game on a real table. Its board is kept in this browser, and all tabs share it.

import { api, latest } from "./api.js";
import { Board, chip } from "./board.js";
import { closeDialogs, confirmThen } from "./dialog.js";
import { button, field, form, h, icon, patch, percent, redraw, select, warnings } from "./dom.js";
import { gather, targetMark } from "./evidence.js";
import { RULES } from "./help.js";
import { carryMarks } from "./marks.js";
import { watchStatus } from "./status.js";
import { draft, stored } from "./storage.js";

const ROLES = {
  own: { kind: "Agent", label: "Ours" },
  opponent: { kind: "Red", label: "Theirs" },
  neutral: { kind: "Civilian", label: "Bystander" },
  assassin: { kind: "Assassin", label: "Assassin" },
};
const ESTIMATES = "The figures are the lexicon's estimates for the clue alone. Your teammates may read it otherwise, and an extra guess adds risk.";
const saved = stored("advisor");
const typing = draft("advisor");

/** Always read afresh: another tab may have changed it. `notes` are about the last edit of the words, and go with the next mark. */
function load() {
  const kept = saved.get();
  const usable = Array.isArray(kept?.cards) && kept.cards.every((card) => ROLES[card?.role] && typeof card.word === "string");
  return { cards: [], notes: [], risk: 0.5, rules: "table", ...(usable && kept) };
}

const change = (changes) => saved.set({ ...load(), ...changes });

export function advisorScreen({ signal }) {
  const root = h("div");
  let table = null;
  let editing = false;
  let brush = null; // outlasts an edit of the words
  const showEntry = () => {
    brush = table?.brush();
    table = null;
    editing = load().cards.length > 0;
    redraw(root, entry(showTable));
  };
  const showTable = () => {
    if (!load().cards.length || typing.get() !== null) return showEntry();
    table = advisorTable(showEntry, brush);
    redraw(root, table.element);
  };
  watchStatus((status) => status.model.revision, () => table?.update(), signal); // a restart may bring another lexicon
  saved.watch(() => {
    closeDialogs(".danger"); // it asked about the board as it was
    if (table) load().cards.length ? table.update() : showEntry();
    else if (!editing && !root.querySelector("textarea").value) showTable();
  }, signal);
  showTable();
  return root;
}

async function layOut(text) {
  const { words, repeats, notes } = await api("POST", "/advisor/cards", { text });
  const old = load().cards;
  const { cards, lost, fresh } = carryMarks(old, words);
  change({ cards, notes: [
    ...notes,
    ...repeats.map((word) => `${word} was typed more than once, and is on the board once.`),
    ...lost.map(({ word, role }) => `${word} is gone, and its mark (${ROLES[role].label.toLowerCase()}) with it.`),
    ...(fresh && old.length ? ["Most of the words are new, so this board starts with no marks."] : []),
  ] });
}

function entry(showTable) {
  const done = () => {
    typing.set(null);
    showTable();
  };
  const { cards } = load();
  const text = h("textarea", { rows: 7, required: true, spellcheck: "false", placeholder: "whale, piano, ice cream, moon, knight…", oninput: () => typing.set(text.value) },
    typing.get() ?? cards.map(({ word }, index) => word + (index % 5 === 4 ? "\n" : ", ")).join("").replace(/, $/, ""));
  const help = cards.length ? "A card that you correct keeps its mark." : "Row by row, with commas or line ends between the cards.";
  return h(".page", h("h1", "Advisor"), h(".split",
    form(".panel.stack", () => layOut(text.value).then(done),
      [h("h2", cards.length ? "Edit the words" : "Copy your table"), field("The words on the board", text, help)],
      [h("button.primary", { type: "submit" }, "Lay out the board"), cards.length > 0 && button("Cancel", done)]),
    h("section.panel.help", h("h2", "How it works"), h("ol.steps",
      h("li", "Type or paste the words of the game in front of you."),
      h("li", "Mark your cards, theirs and the assassin. For Duet, mark your agents and three assassins."),
      h("li", "Take a clue from the ranked list, as cautious or as bold as you like."),
      h("li", "Cover the cards as they are guessed, and the list follows.")))));
}

function advisorTable(edit, lastBrush) {
  let state = load();
  let brush = state.cards.some((card) => card.role === "own") ? lastBrush ?? "cover" : "own";
  let advice = { clues: [], notes: [] };
  let stale = true;
  let chosen = null;
  const board = new Board(paint);
  const results = h(".stack", { "aria-live": "polite" });
  const risk = h("input", { type: "range", min: 0, max: 1, step: 0.1, oninput: () => set({ risk: +risk.value }) });
  const rules = select(RULES);
  const words = (role) => state.cards.filter((card) => card.role === role && !card.covered).map((card) => card.word);
  const counts = Object.fromEntries(Object.keys(ROLES).map((role) => [role, h("b")]));
  const lists = () => Object.fromEntries(Object.keys(ROLES).map((role) => [role, words(role)]));
  const ask = latest(
    () => api("POST", "/advisor/clues", { ...lists(), layout: state.cards.map((card) => card.word), risk: state.risk, rules: state.rules }),
    answered,
    (error) => answered({ clues: [], notes: [error.message] }));

  function paint(word, event) {
    if (event.detail === 2) return;
    const painted = (card) => (brush === "cover" ? { covered: !card.covered } : { role: card.role === brush ? "neutral" : brush });
    set({ cards: load().cards.map((card) => (card.word === word ? { ...card, ...painted(card) } : card)), notes: [] });
  }

  function set(changes) {
    change(changes);
    update();
  }

  function update() {
    state = load();
    risk.value = state.risk;
    rules.value = state.rules;
    stale = true;
    draw();
    ask();
  }

  function answered(answer) {
    advice = answer;
    stale = false;
    draw();
  }

  async function join([first, second]) {
    const typed = load().cards.map(({ word }) => (word === first ? `${first} ${second}` : word)).filter((word) => word !== second);
    await layOut(typed.join(",\n"));
    update();
  }

  function draw() {
    const clue = !stale && advice.clues.find((candidate) => candidate.clue === chosen);
    const danger = clue?.danger ? [[clue.danger, { look: "danger", text: percent(clue.danger_chance), spoken: "nearest wrong card" }]] : [];
    const marks = gather([...(clue?.targets ?? []).map((word) => [word, targetMark]), ...danger]);
    for (const [role, count] of Object.entries(counts)) redraw(count, words(role).length);
    board.draw(state.cards.map(({ word, role, covered }) => ({
      word,
      enabled: true,
      marks: marks.get(word),
      faded: marks.size > 0 && !marks.has(word),
      ...(covered ? { covered: ROLES[role].kind, coveredLabel: ROLES[role].label } : { tint: ROLES[role].kind, bottom: ROLES[role] }),
    })));
    results.ariaBusy = stale;
    patch(results,
      advice.split?.map((pair) => h("p.notice.warning", `${pair.join(" and ")} may be one card. `, button(`Make it ${pair.join(" ")}`, () => join(pair), { look: ".link" }))),
      warnings([...state.notes, ...advice.notes]),
      !words("own").length && h("p.muted", "Mark at least one uncovered card as ours to get clues."),
      h("ol.suggestions", { "data-key": "clues" }, advice.clues.map(suggestion)),
      advice.clues.length > 0 && h("small", ESTIMATES));
  }

  function suggestion(clue) {
    const open = clue.clue === chosen;
    const choose = () => {
      chosen = open ? null : clue.clue;
      draw();
    };
    // Until the answer for the present marks is in, the figures are another board's.
    const figures = stale ? "…" : `${clue.expected_hits.toFixed(1)} cards${advice.risk_known ? ` · assassin ${percent(clue.assassin_chance)}` : ""}`;
    const role = ROLES[clue.danger_role];
    return h("li", { "data-key": clue.clue },
      h("button.suggestion", { "aria-pressed": open, onclick: choose },
        h("span.clue", clue.clue), h("span.number", clue.number), h("small", figures), h("span.chips", clue.targets.map((word) => chip(word)))),
      open && h(".detail",
        Object.entries(clue.reasons).map(([word, reason]) => h("p", h("strong", word), `: ${reason}`)),
        clue.danger && h("p", "Nearest wrong card: ", h("strong", clue.danger), ` (${role.label.toLowerCase()}), ${percent(clue.danger_chance)} to be guessed first.`)));
  }

  const brushChoice = (name, kind, label, count) => h("label.brush", { "data-kind": kind },
    h("input.unseen", { type: "radio", name: "brush", checked: name === brush, onchange: () => (brush = name) }), icon(kind ?? "check"), h("span", label), count);
  const clear = () => confirmThen("Clear this board?", "Clear it", () => {
    change({ cards: [], notes: [] });
    edit();
  });

  rules.addEventListener("change", () => set({ rules: rules.value }));
  update();
  const element = h(".table.advisor",
    h(".bar", h("h1", "Advisor", h("small", "Mark your cards")),
      h(".tools", button("Edit words", edit, { look: ".quiet" }), button("New board", clear, { look: ".quiet" }))),
    h(".play", h(".felt",
      h(".brushes", { role: "radiogroup", "aria-label": "Marker" },
        Object.entries(ROLES).map(([role, { kind, label }]) => brushChoice(role, kind, label, counts[role])),
        brushChoice("cover", null, "Cover")),
      board.element),
      h(".dock", field("Risk: cautious to bold", risk), field("Clue rules", rules))),
    h(".side", h("section.panel.log", h("h2", "Clues, best first"), h(".entries", results))));
  return { element, update, brush: () => brush };
}

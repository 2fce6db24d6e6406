// The table that a game and a replay share: headline, counters, board, caption, dock and log.

import { Board, bystanderToken, chip, kindName } from "./board.js";
import { dialog } from "./dialog.js";
import { button, h, icon, patch, warnings } from "./dom.js";
import { evidenceMarks, marksLegend, playedAttempt, verdictLine } from "./evidence.js";
import { bill, clueNumber, logEntries } from "./log.js";

const FATAL_MARK = { look: "fatal", text: "Fatal", spoken: "this guess ended the game" };

export class Table {
  tools = h(".tools");
  dock = h(".dock");
  aside = h(".aside.panel");
  /** The turn whose evidence the player has put on the board. */
  inspected = null;
  /** Whether a turn's explanation is open until the player closes it. */
  unfolded = false;
  #open = new Map();
  #attempts = new Map();
  #title = h("h1");
  #headline = h(".headline");
  #counters = h(".counters");
  #caption = h(".caption");
  #log = h(".entries", { tabindex: 0, role: "group", "aria-label": "Turns" });
  #fault = h(".fault");
  #bill = h(".bill");
  #felt = h(".felt");
  #followedTo = 0;

  /** `onInspect` is told when the player opens or closes a turn's evidence, and must draw again. */
  constructor(onPick, onInspect) {
    this.board = new Board(onPick);
    this.onInspect = onInspect;
    this.#felt.append(h(".status", this.#headline, this.#counters), this.board.element, this.#caption);
    this.element = h(".table",
      h(".bar", this.#title, this.tools),
      h(".play", this.#felt, this.dock),
      h(".side", this.aside, h("section.panel.log", { "aria-label": "Log" }, h("h2", "Log"), this.#log, this.#fault, this.#bill)));
  }

  /**
   * `view` has: position, headline, clue (a turn), turns, secrets, tintSide, marks, enabled, selected,
   * guessesHidden, evidence (the index of a turn) and news (a caption: {title, line, details}).
   */
  draw(scene, view) {
    const trace = scene.turns[view.evidence]?.evidence;
    const attemptOf = (index) => this.#attempts.get(index) ?? playedAttempt(scene.turns[index].evidence);
    const attempt = trace && attemptOf(view.evidence);
    const marks = view.marks ?? (trace && view.secrets ? evidenceMarks(trace, attempt) : null);
    const { clue } = view;
    patch(this.#title, scene.title, h("small", `seed ${scene.seed} · ${scene.policy === "offline" ? "the lexicon plays" : scene.policy}`));
    patch(this.#headline, h("p", view.headline), clue?.clue &&
      h(".given", { "--letters": clue.clue.length }, h("span.clue", clue.clue), h("span.number", clueNumber(clue))));
    patch(this.#counters, scene.duet ? duetCounters(scene, view.position) : classicCounters(scene, view.position));
    this.#drawCaption((trace && !view.marks && verdict(trace, attempt, view.secrets)) || view.news || { line: () => legend(scene, view) }, scene.faults);
    this.element.dataset.version = scene.version ?? "";
    this.#felt.dataset.phase = scene.phase;
    this.board.draw(scene.words.map((word) => {
      const fatal = word === scene.fatal && view.position === scene.position;
      const own = [...(marks?.get(word.toUpperCase()) ?? []), ...(fatal ? [FATAL_MARK] : [])];
      const enabled = view.enabled?.includes(word);
      return { ...card(scene, view, word), fatal, enabled, marks: own, faded: marks?.size > 0 && !own.length, selected: enabled ? word === view.selected : null };
    }));
    patch(this.#fault, scene.faults?.map((fault) => h("p", fault)));
    patch(this.#bill, bill(scene.usage));
    this.#drawLog(scene, view, attemptOf);
  }

  /** A fault that the line has no room for takes over its button, since the log may be out of sight. */
  #drawCaption({ title = "Fault", line, details, tellsFaults }, faults = []) {
    const untold = tellsFaults ? [] : faults;
    const open = () => dialog(title, h(".stack", warnings(untold), details && details()));
    patch(this.#caption, h(".text", line()), (details || untold.length > 0) &&
      button(untold.length ? "Fault" : "More", open, { "data-key": "more", "data-fault": untold.length > 0 }));
  }

  #drawLog(scene, view, attemptOf) {
    const log = this.#log;
    const atEnd = log.scrollTop + log.clientHeight >= log.scrollHeight - 4;
    const inUse = log.matches(":hover, :focus-within") || this.inspected !== null;
    const following = view.follow || (!inUse && (atEnd || log.scrollTop >= this.#followedTo - 4));
    patch(log, warnings(scene.notes ?? []), logEntries(view.turns ?? scene.turns, {
      ...view,
      attemptOf,
      isOpen: (index) => this.#open.get(index) ?? (this.unfolded || index === view.unfold),
      kindOf: (side, word) => kindOf(scene, side, word),
      inspect: (index, attempt) => {
        this.#open.set(index, true);
        this.#attempts.set(index, attempt);
        this.onInspect((this.inspected = index));
      },
      close: (index) => {
        this.#open.set(index, false);
        if (this.inspected === index) this.inspected = null;
        this.onInspect(null);
      },
    }));
    if (following) requestAnimationFrame(() => {
      log.scrollTop = log.querySelector(".turn:last-child")?.offsetTop ?? 0;
      this.#followedTo = log.scrollTop;
    });
  }
}

export const kindOf = (scene, side, word) => scene.keys[side]?.[scene.words.indexOf(word)];

function verdict(trace, attempt, secrets) {
  const line = () => [verdictLine(trace, attempt, secrets), secrets && marksLegend(trace, attempt)];
  return verdictLine(trace, attempt, secrets) && { title: "The gate's verdict", line, details: secrets && line };
}

// As at a real table, side A of Duet's key faces the player and side B faces away.
function card(scene, { position, secrets, tintSide }, word) {
  const covered = position.covered[word];
  const kind = (side) => (secrets ? kindOf(scene, side, word) : undefined);
  const edge = (side) => ({
    kind: covered && scene.phase !== "over" ? undefined : kind(side),
    owner: scene.owners[side],
    bystander: position.bystanders[side].includes(word),
  });
  if (scene.duet) return { word, covered, tint: kind(tintSide), bottom: edge("A"), top: edge("B") };
  return { word, covered, tint: kind("Red"), bottom: { kind: covered ? undefined : kind("Red") } };
}

function duetCounters(scene, { tokens, found }) {
  const beans = Array.from({ length: scene.tokens }, (_, index) => h(index < tokens ? "i" : "i.eaten"));
  return [
    h(".counter", h(".pod", { "aria-hidden": true, "--beans": scene.tokens }, beans), h("small", `${tokens} ${tokens === 1 ? "turn" : "turns"} left`)),
    h(".counter", h("b", icon("Agent"), `${found} / ${scene.agents}`), h("small", "agents found")),
  ];
}

function classicCounters(scene, { left, clues }) {
  const team = (name) => h(".counter", h("b.team", { "data-kind": name }, icon(name), left[name]), h("small", `${name} left`));
  return [team("Red"), team("Blue"), scene.solo && h(".counter", h("b", clues), h("small", `${clues === 1 ? "clue" : "clues"} given`))];
}

function legend(scene, { secrets, position }) {
  const list = (...items) => h("ul.legend", { "aria-label": "Legend" }, items);
  if (!scene.duet) return list(["Red", "Blue", "Civilian", "Assassin"].map((kind) => h("li", chip(kindName(kind), kind))));
  const both = secrets && scene.keys.B;
  const marked = position.bystanders.A.length + position.bystanders.B.length > 0;
  return list(
    h("li", !secrets ? "The key is hidden" : both
      ? `Lower edge: ${scene.owners.A} side. Upper: ${scene.owners.B}.`
      : `Lower edge: ${scene.owners.A} side of the key`),
    marked && h("li", bystanderToken("down"), "A bystander on the side it points to"));
}

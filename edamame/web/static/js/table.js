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
  #earlier = h("ol.earlier", { "aria-label": "Earlier clues" });
  #caption = h(".caption");
  #log = h(".entries", { tabindex: 0, role: "group", "aria-label": "Turns" });
  #fault = h(".fault");
  #bill = h(".bill");
  #felt = h(".felt");
  #followedTo = 0;
  #faultBox = null;

  /** `onInspect` is told when the player opens or closes a turn's evidence, and must draw again. */
  constructor(onPick, onInspect) {
    this.board = new Board(onPick);
    this.onInspect = onInspect;
    this.#felt.append(h(".status", this.#headline, this.#counters), this.#earlier, this.board.element, this.#caption);
    this.element = h(".table",
      h(".bar", this.#title, this.tools),
      h(".play", this.#felt, this.dock),
      h(".side", this.aside, h("section.panel.log", { "aria-label": "Log" }, h("h2", "Log"), this.#log, this.#fault, this.#bill)));
  }

  /**
   * `view` has: position, headline, clue (a turn), turns, secrets, tintSide, marks, enabled, selected,
   * guessesHidden, evidence (the index of a turn) and news (a caption: {title, line, details, moment}).
   */
  draw(scene, view) {
    const trace = scene.turns[view.evidence]?.evidence;
    const attemptOf = (index) => this.#attempts.get(index) ?? playedAttempt(scene.turns[index].evidence);
    const attempt = trace && attemptOf(view.evidence);
    const marks = view.marks ?? (trace && view.secrets ? evidenceMarks(trace, attempt) : null);
    const { clue } = view;
    const players = scene.outcome ? scene.played_by : scene.policy;
    const faults = faultLines(scene, view.secrets);
    patch(this.#title, scene.title, h("small", `seed ${scene.seed} · ${players === "offline" ? "the lexicon plays" : players}`));
    patch(this.#headline, h("p", view.headline), clue?.clue &&
      h(".given", { "--letters": clue.clue.length }, h("span.clue", clue.clue), h("span.number", clueNumber(clue))));
    patch(this.#counters, scene.duet ? duetCounters(scene, view.position) : classicCounters(scene, view.position));
    this.#drawCaption((trace && !view.marks && verdict(trace, attempt, view.secrets)) || view.news || { line: () => legend(scene, view) }, faults);
    patch(this.#earlier, earlierClues(scene, view));
    this.element.dataset.version = scene.version ?? "";
    this.#felt.dataset.phase = scene.phase;
    this.board.draw(scene.words.map((word) => {
      const fatal = word === scene.fatal && view.position === scene.position;
      const own = [...(marks?.get(word.toUpperCase()) ?? []), ...(fatal ? [FATAL_MARK] : [])];
      const enabled = view.enabled?.includes(word);
      return { ...card(scene, view, word), fatal, enabled, marks: own, faded: marks?.size > 0 && !own.length, selected: enabled ? word === view.selected : null };
    }));
    patch(this.#fault, faults.map((fault) => h("p", fault)));
    patch(this.#bill, bill(scene.usage));
    this.#drawLog(scene, view, attemptOf);
  }

  /** A fault that the line has no room for takes over its button, since the log may be out of sight. */
  #drawCaption({ title = "Fault", line, details, tellsFaults, moment }, faults) {
    const untold = tellsFaults ? [] : faults;
    if (!faults.length) this.#faultBox?.close();
    const open = () => {
      const box = dialog(title, h(".stack.details", warnings(untold), details && details()));
      if (moment) box.until(moment);
      this.#faultBox = faults.length ? box : null;
    };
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
      mixed: new Set(scene.turns.map((turn) => turn.policy).filter(Boolean)).size > 1,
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

/** A server's own words may quote a request, so they are hidden along with the key. */
export function faultLines({ faults = [], server_said: said = [], words_withheld: withheld }, secrets) {
  const quoted = secrets && said.length > 0 && `The server said: ${said.join(". ")}.`;
  const more = withheld ? "The server's own words could give the key away, so the log has them once the game is over." : quoted;
  return faults.map((fault, index) => (more && index === faults.length - 1 ? `${fault} ${more}` : fault));
}

/** The clues that still bear on the move at hand, latest first. On a phone the log is out of sight. */
function earlierClues({ turns: all, setup }, { turns = all, clue, tintSide }) {
  const seated = { player: tintSide ?? "B", codemaster: "Red", guesser: "Red" }[setup?.seat];
  const side = seated ?? tintSide;
  const given = turns.slice(0, clue ? turns.indexOf(clue) : undefined).filter((turn) => turn.clue && (!side || turn.side === side));
  const whose = !side ? "Earlier" : setup?.seat === "player" ? (side === "A" ? "You gave" : "Partner gave") : `${side} gave`;
  return given.length > 0 && [h("li.whose", whose), given.reverse().map((turn) => h("li", h("span.clue", turn.clue), ` ${clueNumber(turn)}`))];
}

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

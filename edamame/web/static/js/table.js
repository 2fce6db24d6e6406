// The table that a game and a replay share: headline, counters, board, dock and log.

import { Board, bystanderToken, chip, kindName } from "./board.js";
import { h, icon, redraw } from "./dom.js";
import { evidenceMarks, marksLegend, playedAttempt, verdictLine } from "./evidence.js";
import { bill, clueNumber, logEntries } from "./log.js";

export class Table {
  tools = h(".tools");
  dock = h(".dock");
  aside = h(".aside");
  /** The turn whose evidence is open, and which of its proposals. */
  open = null;
  attempt = -1;
  #title = h("h1");
  #headline = h(".headline");
  #counters = h(".counters");
  #verdict = h(".verdict");
  #legend = h("ul.legend", { "aria-label": "Legend" });
  #log = h(".entries");
  #bill = h(".bill");
  #felt = h(".felt");

  /** `onInspect` is told when the player opens or closes a turn's evidence, and must draw again. */
  constructor(onPick, onInspect) {
    this.board = new Board(onPick);
    this.onInspect = onInspect;
    this.#felt.append(h(".status", this.#headline, this.#counters), this.#verdict, this.board.element, this.#legend);
    this.element = h(".table",
      h(".bar", this.#title, this.tools),
      h(".play", this.#felt, this.dock),
      h(".side", this.aside, h("section.panel.log", { "aria-label": "Log" }, h("h2", "Log"), this.#log, this.#bill)));
  }

  inspect(scene, index, attempt) {
    const trace = scene.turns[index]?.evidence;
    this.open = index;
    this.attempt = attempt ?? (trace ? playedAttempt(trace) : -1);
  }

  /** `view` has: position, headline, clue (a turn), turns, secrets, tintSide, marks, enabled, selected, guessesHidden. */
  draw(scene, view) {
    this.scene = scene;
    const trace = view.secrets && scene.turns[this.open]?.evidence;
    const marks = view.marks ?? (trace ? evidenceMarks(trace, this.attempt) : null);
    const gateOnShow = trace && !view.marks;
    redraw(this.#title, scene.title, h("small", `seed ${scene.seed} · ${scene.policy}`));
    redraw(this.#headline, h("p", view.headline),
      view.clue?.clue && h(".given", h("span.clue", view.clue.clue), h("span.number", clueNumber(view.clue.number))));
    redraw(this.#counters, scene.duet ? duetCounters(scene, view.position) : classicCounters(scene, view.position));
    redraw(this.#verdict, gateOnShow && verdictLine(trace, this.attempt));
    redraw(this.#legend, gateOnShow ? marksLegend(trace, this.attempt) : legend(scene, view));
    this.element.dataset.version = scene.version ?? "";
    this.#felt.dataset.phase = scene.phase;
    this.board.draw(scene.words.map((word) => ({
      ...card(scene, view, word),
      marks: marks?.get(word.toUpperCase()),
      faded: Boolean(marks?.size) && !marks.has(word.toUpperCase()),
      enabled: view.enabled?.includes(word),
      selected: view.enabled?.includes(word) ? word === view.selected : null,
    })));
    redraw(this.#log, logEntries(view.turns ?? scene.turns, {
      ...view,
      open: this.open,
      attempt: this.attempt,
      kindOf: (side, word) => kindOf(scene, side, word),
      inspect: (index, attempt) => {
        this.inspect(scene, index, attempt);
        this.onInspect(index);
        if (index !== null) this.#felt.scrollIntoView({ block: "nearest" });
      },
    }));
    redraw(this.#bill, bill(scene.usage));
  }
}

export const kindOf = (scene, side, word) => scene.keys[side]?.[scene.words.indexOf(word)];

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
    h(".counter", h(".pod", { "aria-hidden": true, "--beans": scene.tokens }, beans), h("small", `${tokens} of ${scene.tokens} turns left`)),
    h(".counter", h("b", icon("Agent"), `${found} / ${scene.agents}`), h("small", "agents found")),
  ];
}

function classicCounters(scene, { left, clues }) {
  const team = (name) => h(".counter", h("b.team", { "data-kind": name }, icon(name), left[name]), h("small", `${name} left`));
  return [team("Red"), team("Blue"), scene.solo && h(".counter", h("b", clues), h("small", "clues given"))];
}

function legend(scene, { secrets, position }) {
  if (!scene.duet) return ["Red", "Blue", "Civilian", "Assassin"].map((kind) => h("li", chip(kindName(kind), kind)));
  const both = secrets && scene.keys.B;
  const token = (side, direction) =>
    position.bystanders[side].length > 0 && h("li", bystanderToken(direction), `Bystander on ${scene.owners[side]} side`);
  return [
    h("li", !secrets ? "The key is hidden" : `Lower edge: ${scene.owners.A} side of the key`),
    both && h("li", `Upper edge: ${scene.owners.B} side`),
    token("B", "up"),
    token("A", "down"),
  ];
}

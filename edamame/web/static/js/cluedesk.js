// Where a person writes a clue: checked as it is typed, tested or hinted on request.

import { api } from "./api.js";
import { chip } from "./board.js";
import { button, field, form, h, latest, options, percent, redraw, textbox } from "./dom.js";
import { gather, targetMark } from "./evidence.js";
import { kindOf } from "./table.js";

export class ClueDesk {
  /** What a test or hint wants drawn on the board, and said beside it. */
  marks = null;
  advice = null;
  #clue = textbox({ maxlength: 60, required: true, placeholder: "One word", "aria-describedby": "legality" });
  #number = h("select");
  #legality = h("p.legality", { id: "legality", role: "status" });

  /** `move` plays a move; `changed` asks the game to draw again. */
  constructor(scene, move, changed) {
    Object.assign(this, { scene, changed });
    const numbers = Array.from({ length: scene.max_number }, (_, index) => [index + 1, index + 1]);
    redraw(this.#number, options([...numbers, [0, "∞"]], Math.min(2, scene.max_number)));
    this.#check = latest(() => this.#ask("check"), (check) => this.#say(check), (error) => this.#say({ legal: false, reason: error.message }));
    this.#clue.addEventListener("input", () => this.#edited());
    this.#number.addEventListener("change", () => this.#advise(null, null));
    this.element = form(".clue-form", () => move({ action: "clue", ...this.#given() }),
      [field("Your clue", this.#clue), field("Number", this.#number), this.#legality],
      [
        h("button.primary", { type: "submit" }, "Give clue"),
        button("Test it", () => this.#test()),
        button("Hint", () => this.#hint()),
        scene.actions.includes("pass") && button("Pass", () => this.#confirmPass(move), { look: ".quiet" }),
      ]);
  }

  focus() {
    this.#clue.focus({ preventScroll: true });
  }

  #check;
  #given = () => ({ clue: this.#clue.value, number: +this.#number.value });
  #ask = (question) => api("POST", `/games/${this.scene.id}/${question}`, this.#given());
  #chip = (word, ...more) => chip(word, kindOf(this.scene, this.scene.side, word), ...more);

  #edited() {
    redraw(this.element.querySelector(".problem"));
    this.#advise(null, null);
    this.#check();
  }

  #say({ legal, certain, reason }) {
    const typed = this.#clue.value.trim() !== "";
    this.#clue.ariaInvalid = typed && !legal;
    this.#legality.dataset.state = !legal ? "illegal" : certain ? "legal" : "doubtful";
    redraw(this.#legality, typed && (!legal ? `Not allowed: ${reason}` : certain ? "That is a legal clue." : `In doubt: ${reason}`));
  }

  #advise(advice, marks) {
    if (!advice && !this.advice) return;
    this.advice = advice && h("section.panel.advice", { tabindex: -1 }, advice);
    this.marks = marks;
    this.changed();
    this.advice?.focus({ preventScroll: true });
    this.advice?.scrollIntoView({ block: "nearest" });
  }

  async #test() {
    if (!this.#clue.reportValidity()) return;
    const test = await this.#ask("test");
    const mark = ({ word, chance }) => [word, { look: "lexicon", text: percent(chance), spoken: `${percent(chance)} to be guessed first` }];
    this.#advise([
      h("h2", `Testing ${test.clue}`),
      test.notes.map((note) => h("p.notice.warning", note)),
      h(".figures",
        h("p", h("b", test.expected_hits.toFixed(1)), h("small", "cards expected")),
        h("p", { "data-risky": test.assassin_chance >= 0.05 }, h("b", percent(test.assassin_chance)), h("small", "assassin risk"))),
      h("ol.chances", { "aria-label": "Likely first guesses" }, test.guesses.map(({ word, chance }) =>
        h("li", this.#chip(word), h("i", { "--chance": chance }), h("span", percent(chance))))),
      h("small", "Each card's chance to be guessed first, by the lexicon's listener."),
    ], gather(test.guesses.filter(({ chance }) => chance >= 0.02).map(mark)));
  }

  async #hint() {
    const { clues } = await api("GET", `/games/${this.scene.id}/hints`);
    const use = ({ clue, number, targets }) => {
      this.#clue.value = clue;
      this.#number.value = number;
      this.marks = gather(targets.map((word) => [word, targetMark]));
      this.#check();
      this.changed();
      this.element.querySelector("[type=submit]").focus();
    };
    this.#advise([
      h("h2", "Hints"),
      h("ol.suggestions", clues.map((hint) => h("li", h("button.suggestion", { onclick: () => use(hint) },
        h("span.clue", hint.clue), h("span.number", hint.number), h("span.chips", hint.targets.map((word) => this.#chip(word))))))),
      h("small", "Pick one to put it in the clue box."),
    ], null);
  }

  #confirmPass(move) {
    this.#advise([
      h("h2", "Pass this turn?"),
      h("p", "You give no clue, and it still costs a bean."),
      h(".buttons", button("Pass the turn", () => move({ action: "pass" }), { look: ".danger" }), button("Keep thinking", () => this.#advise(null, null))),
    ], null);
  }
}

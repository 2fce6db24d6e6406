// Where a person writes a clue: checked as it is typed, tested or hinted on request.

import { api } from "./api.js";
import { chip } from "./board.js";
import { confirmThen, dialog } from "./dialog.js";
import { say, waiting } from "./dock.js";
import { button, h, latest, options, patch, redraw, textbox } from "./dom.js";
import { gather, targetMark } from "./evidence.js";
import { predictionView } from "./prediction.js";
import { kindOf } from "./table.js";

const NONE_OF_OURS = "none";
const NUMBERS = { [NONE_OF_OURS]: " 0 says that none of ours fit it.", 0: " ∞ puts no limit on the guesses." };

export class ClueDesk {
  /** What a test or hint has to show: {title, details, line, marks}. */
  advice = null;
  #clue = textbox({ maxlength: 60, placeholder: "Your clue", enterkeyhint: "send", "aria-label": "Your clue", "aria-describedby": "legality" });
  #number = h("select", { "aria-label": "Number" });
  #say = h(".say");
  #slots = h(".slots");
  #verdict = null;
  #busy = false;
  #turn = null;
  #check;

  constructor(game) {
    this.game = game;
    this.#check = latest(() => this.#ask("check"), (check) => this.#judge(check), (error) => error.status === 409 || this.#complain(error.message));
    this.#clue.addEventListener("input", () => this.#edited());
    this.#number.addEventListener("change", () => this.#edited());
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.#mayClue) this.#attempt(() => this.#give());
    };
    this.element = h("form.controls.clue-form", { "data-key": "clue", onsubmit }, h(".entry", this.#clue, this.#number), this.#say, this.#slots);
  }

  /** Start afresh when the game has moved on to another turn. */
  follow(scene) {
    const turn = `${scene.turns.length} ${scene.max_number}`;
    if (scene.thinking || turn === this.#turn) return;
    this.#turn = turn;
    this.#clue.value = "";
    this.#verdict = this.advice = null;
    const numbers = Array.from({ length: scene.max_number ?? 0 }, (_, index) => [index + 1, index + 1]);
    redraw(this.#number, scene.max_number && options([[NONE_OF_OURS, "0"], ...numbers, [0, "∞"]], Math.min(2, scene.max_number)));
  }

  draw() {
    const { scene } = this.game;
    const off = !this.#mayClue;
    const { state, text } = this.#verdict ?? { text: this.#clue.value ? "" : "One word, and how many cards it points at." };
    this.#slots.classList.toggle("thirds", !scene.duet);
    this.#clue.readOnly = off;
    this.#clue.ariaInvalid = state === "illegal";
    patch(this.#say, off ? waiting(scene) : say(h("p.legality", { id: "legality", role: "status", "data-state": state }, text)));
    patch(this.#slots,
      h("button.primary", { type: "submit", "aria-disabled": off || null }, "Give clue"),
      button("Test it", () => this.#attempt(() => this.#test()), { off }),
      button("Hint", () => this.#attempt(() => this.#hint()), { off }),
      scene.duet && button("Pass", () => this.#pass(), { off }));
  }

  get #mayClue() {
    return this.game.scene.actions.includes("clue");
  }

  #given = () => ({ clue: this.#clue.value, number: +this.#number.value || 0, none_of_ours: this.#number.value === NONE_OF_OURS });
  #ask = (question) => api("POST", `/games/${this.game.scene.id}/${question}`, this.#given());
  #chip = (word) => chip(word, this.game.secrets ? kindOf(this.game.scene, this.game.scene.side, word) : undefined);

  #edited() {
    this.#verdict = null;
    this.#advise(null);
    this.#check();
  }

  #judge({ legal, certain, reason, warning }) {
    const doubts = [!certain && `In doubt: ${reason}`, warning].filter(Boolean).join(" ");
    if (!this.#clue.value.trim()) this.#verdict = null;
    else if (!legal) this.#verdict = { state: "illegal", text: `Not allowed: ${reason}` };
    else this.#verdict = doubts ? { state: "doubtful", text: doubts } : { state: "legal", text: `That is a legal clue.${NUMBERS[this.#number.value] ?? ""}` };
    this.draw();
  }

  #complain(text) {
    if (this.#mayClue) this.#verdict = { state: "illegal", text };
    this.draw();
  }

  async #attempt(action) {
    if (this.#busy) return;
    this.#busy = true;
    try {
      await action();
    } catch (error) {
      await this.game.refresh().catch(() => {});
      this.#complain(error.message);
    } finally {
      this.#busy = false;
    }
  }

  #requireClue() {
    if (this.#clue.value.trim()) return;
    this.#clue.focus();
    throw new Error("Type a clue first.");
  }

  #advise(advice) {
    this.advice = advice;
    this.game.draw();
  }

  async #give() {
    this.#requireClue();
    const move = { action: "clue", ...this.#given() };
    const { legal, warning } = await this.#ask("check"); // the check as it is typed may not be back yet
    if (!legal || !warning) return this.game.move(move);
    confirmThen(`Give ${move.clue.trim().toUpperCase()} anyway?`, "Give it anyway", () => this.#attempt(() => this.game.move(move)),
      { cost: warning, refusal: "Think again" });
  }

  async #test() {
    this.#requireClue();
    const asked = JSON.stringify(this.#given());
    this.#verdict = { text: "Playing the turn through…" };
    this.draw();
    const test = await this.#ask("test");
    await this.game.refresh();
    if (asked !== JSON.stringify(this.#given())) return;
    this.#judge(test.check);
    this.#advise(predictionView(test, this.#chip));
  }

  async #hint() {
    const { clues } = await api("GET", `/games/${this.game.scene.id}/hints`);
    let box;
    const use = ({ clue, number, targets }) => {
      box?.close();
      this.#clue.value = clue;
      this.#number.value = number;
      this.#check();
      this.#advise({ ...hints, marks: this.game.secrets ? gather(targets.map((word) => [word, targetMark])) : null });
      this.#slots.querySelector("[type=submit]").focus();
    };
    const hints = {
      title: "Hints",
      details: () => [
        h("ol.suggestions", clues.map((hint) => h("li", h("button.suggestion", { onclick: () => use(hint) },
          h("span.clue", hint.clue), h("span.number", hint.number), this.game.secrets && h("span.chips", hint.targets.map(this.#chip)))))),
        h("small", this.game.secrets ? "Pick one to put it in the clue box." : "The key is hidden, so the cards that each means are too."),
      ],
    };
    this.#advise(hints);
    if (!this.game.table.aside.offsetParent) box = dialog(hints.title, h(".advice", hints.details()));
  }

  #pass() {
    confirmThen("Pass this turn?", "Pass the turn", () => this.game.move({ action: "pass" }),
      { cost: "You give no clue, and it still costs a bean.", refusal: "Keep thinking" });
  }
}

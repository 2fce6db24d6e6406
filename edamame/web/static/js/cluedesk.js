// Where a person writes a clue: checked as it is typed, tested or hinted on request.

import { api, latest } from "./api.js";
import { chip } from "./board.js";
import { dialog } from "./dialog.js";
import { say, waiting } from "./dock.js";
import { button, h, options, patch, redraw, textbox } from "./dom.js";
import { gather, targetMark } from "./evidence.js";
import { hiddenPredictionView, predictionView } from "./prediction.js";
import { draft } from "./storage.js";
import { kindOf } from "./table.js";

const NONE_OF_OURS = "none";
const NUMBERS = { [NONE_OF_OURS]: " 0 says that none of ours fit it.", 0: " ∞ puts no limit on the guesses." };

export class ClueDesk {
  #clue = textbox({ maxlength: 60, placeholder: "Your clue", enterkeyhint: "send", "aria-label": "Your clue", "aria-describedby": "legality" });
  #number = h("select", { "aria-label": "Number" });
  #say = h(".say");
  #slots = h(".slots");
  #verdict = null; // takes whether the key is on show, and returns {state, text}
  #doing = null; // what the desk is waiting for, in words
  #turn = null;
  #draft;
  #check;

  constructor(game, id) {
    this.game = game;
    this.#draft = draft(`clue.${id}`);
    this.#check = latest(() => this.#ask("check"), (check) => this.#judge(check), (error) => error.status === 409 || this.#complain(error));
    this.#clue.addEventListener("input", () => this.#edited());
    this.#number.addEventListener("change", () => this.#edited());
    const onsubmit = (event) => {
      event.preventDefault();
      this.#attempt("Giving the clue…", () => this.#give());
    };
    this.element = h("form.controls.clue-form", { "data-key": "clue", onsubmit }, h(".entry", this.#clue, this.#number), this.#say, this.#slots);
  }

  /** A clue that is being typed belongs to its turn. Its verdict also depends on who the teammate is. */
  follow(scene, changed) {
    const turn = `${scene.turns.length} ${scene.max_number}`;
    if (changed) this.#verdict = null;
    if (scene.thinking && this.#turn) return;
    if (turn !== this.#turn) {
      this.#turn = turn;
      const kept = this.#draft.get();
      const typed = kept?.turn === turn ? kept : { clue: "", number: Math.min(2, scene.max_number) };
      if (kept && typed !== kept && !scene.thinking) this.#draft.set(null);
      const numbers = Array.from({ length: scene.max_number ?? 0 }, (_, index) => [index + 1, index + 1]);
      this.#clue.value = typed.clue;
      redraw(this.#number, scene.max_number && options([[NONE_OF_OURS, "0"], ...numbers, [0, "∞"]], typed.number));
    }
    if (this.#clue.value && !this.#verdict) this.#check();
  }

  draw() {
    const { game } = this;
    const off = !this.#open;
    const { state, text } = this.#verdict?.(game.secrets) ?? { text: this.#clue.value ? "" : "One word, and how many cards it points at." };
    this.#slots.classList.toggle("thirds", !game.scene.duet);
    this.#clue.readOnly = !game.scene.actions.includes("clue");
    this.#clue.ariaInvalid = state === "illegal";
    patch(this.#say, off ? waiting(game, { doing: this.#doing }) : say(h("p.legality", { id: "legality", role: "status", "data-state": state }, text)));
    patch(this.#slots,
      h("button.primary", { type: "submit", "aria-disabled": off || null }, "Give clue"),
      button("Test it", () => this.#attempt("Playing the turn through…", () => this.#test()), { off }),
      button("Hint", () => this.#attempt("Looking for clues…", () => this.#hint()), { off }),
      game.scene.duet && button("Pass", () => this.#pass(), { off }));
  }

  get #open() {
    return this.game.may("clue") && !this.#doing;
  }

  #given = () => ({ clue: this.#clue.value, number: +this.#number.value || 0, none_of_ours: this.#number.value === NONE_OF_OURS });
  #ask = (question) => api("POST", `/games/${this.game.scene.id}/${question}`, this.#given());
  #kindOf = (word) => kindOf(this.game.scene, this.game.scene.side, word);

  #edited(advice = null) {
    this.#verdict = null;
    this.#draft.set({ turn: this.#turn, clue: this.#clue.value, number: this.#number.value });
    this.game.advise(advice);
    this.#check();
  }

  /** The warning weighs the clue against the player's own cards, so it is hidden along with the key. */
  #judge({ legal, certain, reason, warning }) {
    const verdict = (secrets) => {
      const doubts = [!certain && `In doubt: ${reason}`, secrets && warning].filter(Boolean).join(" ");
      if (!legal) return { state: "illegal", text: `Not allowed: ${reason}` };
      return doubts ? { state: "doubtful", text: doubts } : { state: "legal", text: `That is a legal clue.${NUMBERS[this.#number.value] ?? ""}` };
    };
    this.#verdict = this.#clue.value.trim() ? verdict : null;
    this.draw();
  }

  /** The dock itself tells of a server that is down, for just as long as it is. */
  #complain({ status, message }) {
    if (status !== 0 && this.game.may("clue")) this.#verdict = () => ({ state: "illegal", text: message });
    this.draw();
  }

  /** The desk does one thing at a time, and is switched off meanwhile. */
  async #attempt(doing, action) {
    if (!this.#open) return;
    this.#doing = doing;
    this.draw();
    try {
      await action();
    } catch (error) {
      await this.game.refresh().catch(() => {});
      this.#complain(error);
    } finally {
      this.#doing = null;
      this.draw();
    }
  }

  #requireClue() {
    if (this.#clue.value.trim()) return;
    this.#clue.focus();
    throw new Error("Type a clue first.");
  }

  async #give() {
    this.#requireClue();
    const move = { action: "clue", version: this.game.scene.version, ...this.#given() };
    const { legal, warning } = await this.#ask("check"); // the check as it is typed may not be back yet
    if (!legal || !warning) return this.game.move(move);
    this.game.confirm(`Give ${move.clue.trim().toUpperCase()} anyway?`, "Give it anyway", () => this.#attempt("Giving the clue…", () => this.game.move(move)),
      { cost: this.game.secrets ? warning : "Your partner may only be able to guess at it.", refusal: "Think again" });
  }

  async #test() {
    this.#requireClue();
    const { moment } = this.game;
    const asked = JSON.stringify(this.#given());
    const test = await this.#ask("test");
    await this.game.refresh();
    if (moment.aborted || asked !== JSON.stringify(this.#given())) return;
    this.#judge(test.check);
    this.game.advise((secrets) => (secrets ? predictionView(test, this.#kindOf) : hiddenPredictionView(test)));
  }

  async #hint() {
    const { moment } = this.game;
    const { clues } = await api("GET", `/games/${this.game.scene.id}/hints`);
    if (moment.aborted) return;
    let box;
    const use = ({ clue, number, targets }) => {
      box?.close();
      this.#clue.value = clue;
      this.#number.value = number;
      this.#edited((secrets) => ({ ...hints(secrets), marks: secrets ? gather(targets.map((word) => [word, targetMark])) : null }));
      this.#slots.querySelector("[type=submit]").focus();
    };
    const hints = (secrets) => ({
      title: "Hints",
      details: () => [
        h("ol.suggestions", clues.map((hint) => h("li", h("button.suggestion", { onclick: () => use(hint) },
          h("span.clue", hint.clue), h("span.number", hint.number), secrets && h("span.chips", hint.targets.map((word) => chip(word, this.#kindOf(word)))))))),
        h("small", secrets ? "Pick one to put it in the clue box." : "The key is hidden, so the cards that each means are too."),
      ],
    });
    this.game.advise(hints);
    if (!this.game.table.aside.offsetParent) box = dialog("Hints", h(".advice", hints(this.game.secrets).details())).until(moment);
  }

  #pass() {
    this.game.confirm("Pass this turn?", "Pass the turn", () => this.game.move({ action: "pass" }),
      { cost: "You give no clue, and it still costs a bean.", refusal: "Keep thinking" });
  }
}

// A game in play. The server says which actions are open; the page paces the AI's moves.

import { api } from "./api.js";
import { ClueDesk } from "./cluedesk.js";
import { dockFor, progress } from "./dock.js";
import { announce, button, dialog, field, h, percent, redraw, stored, textbox, toast } from "./dom.js";
import { gather } from "./evidence.js";
import { howToPlay, KEYBOARD } from "./help.js";
import { boardLink } from "./home.js";
import { spoken } from "./log.js";
import { refreshStatus } from "./status.js";
import { Table } from "./table.js";

const WAIT = { thinking: 400, idle: 1500, move: 700, watchedGuess: 1100, watchedClue: 3000 };
const keyHidden = stored("key-hidden");
const pausedGame = stored("paused", "sessionStorage");

export async function gameScreen({ parts: [id], signal }) {
  return new Game(await api("GET", `/games/${id}`), signal).table.element;
}

class Game {
  selected = null;
  hint = null;
  desk = null;
  #hidden = Boolean(keyHidden.get());
  #timer;

  constructor(scene, signal) {
    this.signal = signal;
    this.paused = pausedGame.get() === scene.id;
    this.table = new Table((word, event) => this.#pick(word, event), () => (this.watching ? this.pause(true) : this.#draw()));
    this.table.element.addEventListener("keydown", (event) => event.key === "Escape" && this.cancel());
    this.#accept(scene);
  }

  get watching() {
    return this.scene.setup.seat === "spectator";
  }

  /** Moves carry the version on show, so one made from a stale view is refused, not misapplied. */
  async move(move) {
    const { id, version } = this.scene;
    try {
      this.#accept(await api("POST", `/games/${id}/moves`, { version, ...move }));
    } catch (error) {
      if (error.status !== 409) throw error;
      await this.#refresh();
      if (move.action !== "advance") toast(error.message);
    }
  }

  pause(paused) {
    this.paused = paused;
    pausedGame.set(paused ? this.scene.id : null);
    this.#draw();
    this.#schedule();
  }

  cancel() {
    const word = this.selected;
    if (!word) return;
    this.selected = null;
    this.#draw();
    this.table.board.focus(word);
  }

  async showHint() {
    const { picks } = await api("GET", `/games/${this.scene.id}/hints`);
    this.hint = gather(picks.map(({ word, confidence }) =>
      [word, { look: "lexicon", text: percent(confidence), spoken: `hint: ${percent(confidence)}` }]));
    announce(`Hint: ${picks.map(({ word, confidence }) => `${word}, ${percent(confidence)}`).join("; ")}.`);
    this.#draw();
  }

  inspect(index) {
    this.table.inspect(this.scene, index);
    this.#draw();
  }

  #pick(word, event) {
    this.selected = word;
    this.#draw();
    if (event.detail === 0) this.table.dock.querySelector(".confirm").focus(); // by keyboard
  }

  async #refresh() {
    this.#accept(await api("GET", `/games/${this.scene.id}`));
  }

  #accept(scene) {
    const before = this.scene;
    if (this.signal.aborted || scene.version < before?.version) return;
    this.scene = scene;
    if (scene.version !== before?.version) this.#movedOn(before);
    else if (JSON.stringify(scene) !== JSON.stringify(before)) this.#draw();
    if (scene.stalled && scene.stalled !== before?.stalled) refreshStatus().catch(() => {});
    this.#schedule();
  }

  #movedOn(before) {
    const { scene, table } = this;
    const hadFocus = table.dock.contains(document.activeElement) || table.aside.contains(document.activeElement);
    const picked = this.selected;
    if (before?.actions.includes("guess") || !scene.guessable.includes(picked)) this.selected = null;
    this.hint = null;
    this.desk = null;
    const fresh = this.watching && scene.phase === "guess" && !scene.turns.at(-1).guesses.length;
    table.inspect(scene, fresh ? scene.turns.length - 1 : null);
    this.#draw();
    if (!before) return;
    const news = scene.turns.map((turn, index) => spoken(turn, before.turns[index]));
    announce([...news, scene.stalled, scene.headline, scene.outcome?.detail].filter(Boolean).join(" "));
    if (hadFocus && (picked || !table.dock.contains(document.activeElement))) table.board.focus(picked);
    // On a phone this would throw the keyboard over the board.
    if (table.board.element.contains(document.activeElement) && matchMedia("(hover: hover)").matches) this.desk?.focus();
  }

  #schedule() {
    clearTimeout(this.#timer);
    const { actions, thinking, phase } = this.scene;
    if (phase === "over" || this.signal.aborted) return;
    const advancing = actions.includes("advance") && !this.paused;
    const watched = this.table.open === null ? WAIT.watchedGuess : WAIT.watchedClue;
    const wait = advancing ? (this.watching ? watched : WAIT.move) : thinking ? WAIT.thinking : WAIT.idle;
    this.#timer = setTimeout(() => this.#tick(advancing), wait);
  }

  async #tick(advancing) {
    if (this.signal.aborted) return;
    try {
      await (advancing ? this.move({ action: "advance" }) : this.#refresh());
    } catch (error) {
      if (error.status) toast(error.message); // the banner speaks for a server that is down
      if (error.status !== 404) this.#timer = setTimeout(() => this.#tick(false), WAIT.idle);
    }
  }

  #draw() {
    if (this.scene.actions.includes("clue")) this.desk ??= new ClueDesk(this.scene, (move) => this.move(move), () => this.#draw());
    const { scene, table, desk } = this;
    const over = scene.phase === "over";
    const hasKey = Object.keys(scene.keys).length > 0 && !over;
    const secrets = !(hasKey && this.#hidden);
    const past = scene.turns[table.open];
    const current = scene.phase === "guess" ? scene.turns.at(-1) : null;
    this.lookingBack = Boolean(past) && past !== current;
    table.draw(scene, {
      secrets,
      position: this.lookingBack ? past.before : scene.position,
      headline: this.lookingBack ? `Looking back at turn ${table.open + 1}` : scene.headline,
      clue: past ?? current,
      tintSide: past?.side ?? (over || scene.phase === "sudden death" ? null : scene.side),
      marks: this.lookingBack || !secrets ? null : desk?.marks ?? this.hint,
      enabled: this.lookingBack ? [] : scene.guessable,
      selected: this.selected,
    });
    keep(table.dock, desk && !this.lookingBack ? desk.element : dockFor(this));
    keep(table.aside, desk && scene.thinking ? h(".panel", progress(scene)) : secrets && desk?.advice);
    redraw(table.tools,
      hasKey && button(secrets ? "Hide key" : "Show key", () => this.#hideKey(secrets), { look: ".quiet", "data-key": "hide" }),
      button("Share board", () => share(scene), { look: ".quiet" }),
      button("How to play", () => dialog("How to play", howToPlay(scene.setup.seat), h("small", KEYBOARD)), { look: ".quiet" }));
  }

  #hideKey(hidden) {
    keyHidden.set((this.#hidden = hidden));
    this.#draw();
  }
}

/** Like redraw, but an element that is already there keeps its caret and focus. */
function keep(parent, content) {
  if (parent.firstChild !== content) redraw(parent, content);
}

function share({ setup }) {
  const link = textbox({ readonly: true, value: boardLink(setup) });
  const said = h("small", { role: "status" });
  const copy = async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      redraw(said, "Copied.");
    } catch {
      redraw(said, "This browser will not copy for the page. The link is selected: copy it yourself.");
    }
  };
  const list = setup.wordlist && ` and has the word list “${setup.wordlist}”`;
  dialog("Share this board", h(".stack",
    field("Link", link, `It deals the same cards and key for anyone who runs Edamame${list}. So does the seed “${setup.seed}”.`),
    h(".buttons", button("Copy the link", copy, { look: ".primary" }), said)));
}

// A game in play. The server says which actions are open; the page paces the AI's moves.
// What arrives by itself leaves the player's selection, focus and open explanations alone.

import { api } from "./api.js";
import { ClueDesk } from "./cluedesk.js";
import { dockFor } from "./dock.js";
import { announce, h, patch, percent, redraw, stored, toast, warnings } from "./dom.js";
import { gather } from "./evidence.js";
import { spoken } from "./log.js";
import { refreshStatus, server, showGame } from "./status.js";
import { Table } from "./table.js";
import { toolsFor } from "./tools.js";

const WAIT = { thinking: 400, idle: 1500, move: 700, watchedGuess: 1100, watchedClue: 3000, settling: 500 };
const hiddenGame = stored("key-hidden", "sessionStorage");
const pausedGame = stored("paused", "sessionStorage");

export async function gameScreen({ parts: [id], signal }) {
  return new Game(await api("GET", `/games/${id}`), signal).table.element;
}

class Game {
  selected = null;
  #hint = null;
  #guessable = [];
  #desk = new ClueDesk(this);
  #advancing = null;
  #timer;

  constructor(scene, signal) {
    this.signal = signal;
    this.paused = pausedGame.get() === scene.id;
    this.keyHidden = hiddenGame.get() === scene.id;
    this.table = new Table((word, event) => this.#pick(word, event), (index) => (this.watching && index !== null ? this.pause(true) : this.draw()));
    this.table.element.classList.toggle("onlooker", scene.setup.seat === "spectator");
    this.table.unfolded = scene.setup.seat === "spectator" && !scene.outcome;
    this.table.element.addEventListener("keydown", (event) => event.key === "Escape" && this.#cancel());
    server.addEventListener("change", () => this.draw(), { signal });
    signal.addEventListener("abort", () => showGame(null));
    this.#accept(scene);
  }

  get watching() {
    return this.scene.setup.seat === "spectator";
  }

  get hasKey() {
    return Object.keys(this.scene.keys).length > 0 && this.scene.phase !== "over";
  }

  get secrets() {
    return !(this.hasKey && this.keyHidden);
  }

  /** Moves carry the version on show, so one made from a stale view is refused, not misapplied. */
  async move(move) {
    const hadFocus = this.table.dock.contains(document.activeElement);
    if (move.action === "guess") await this.#advancing; // in sudden death the partner may be making up its mind
    if (!(await this.#send(move))) return move.action === "advance" || toast("The game had moved on, so that was not played.");
    if (move.action === "guess" && hadFocus) this.table.board.focus(move.word);
  }

  async usePolicy(policy) {
    this.#accept(await api("PUT", `/games/${this.scene.id}/policy`, { policy }));
  }

  async refresh() {
    this.#accept(await api("GET", `/games/${this.scene.id}`));
  }

  /** A spectator who plays on is done with the turn that they were looking at. */
  pause(paused, { playOn = !paused } = {}) {
    if (playOn) this.table.inspected = null;
    this.paused = paused;
    pausedGame.set(paused ? this.scene.id : null);
    this.draw();
    this.#schedule();
  }

  hideKey(hidden) {
    this.keyHidden = hidden;
    hiddenGame.set(hidden ? this.scene.id : null);
    if (hidden) this.#desk.advice = this.#hint = null;
    this.draw();
  }

  stopLookingBack() {
    this.table.inspected = null;
    this.draw();
    this.table.board.focus();
  }

  async showHint() {
    const { picks } = await api("GET", `/games/${this.scene.id}/hints`);
    const said = picks.map(({ word, confidence }) => `${word} ${percent(confidence)}`).join(", ");
    this.#hint = {
      line: () => h("p", `The lexicon's estimates that a card is right: ${said || "it has none left"}.`),
      marks: gather(picks.map(({ word, confidence }) => [word, { look: "lexicon", text: percent(confidence), spoken: `hint: ${percent(confidence)}` }])),
    };
    announce(`Hint: ${said}.`);
    this.draw();
  }

  async #send(move) {
    const { id, version } = this.scene;
    try {
      const scene = await api("POST", `/games/${id}/moves`, { version, ...move });
      if (move.action === "guess" || move.action === "stop") this.selected = null;
      if (move.action !== "advance") this.table.inspected = null;
      this.#accept(scene);
      return true;
    } catch (error) {
      if (error.status !== 409) throw error;
      await this.refresh();
      return false;
    }
  }

  #pick(word, event) {
    this.selected = word;
    this.draw();
    if (event.detail === 0) this.table.dock.querySelector(".confirm")?.focus(); // by keyboard
  }

  #cancel() {
    const word = this.selected;
    if (!word) return;
    this.selected = null;
    this.draw();
    this.table.board.focus(word);
  }

  #accept(scene) {
    const before = this.scene;
    if (this.signal.aborted || scene.version < before?.version) return;
    if (JSON.stringify(scene) === JSON.stringify(before)) return this.#schedule();
    this.scene = scene;
    if (!scene.thinking) this.#guessable = scene.guessable;
    if (!this.#guessable.includes(this.selected)) this.selected = null;
    if (before && JSON.stringify(scene.position) + scene.side !== JSON.stringify(before.position) + before.side) this.#hint = null;
    this.#desk.follow(scene);
    showGame(this);
    this.draw();
    if (before && scene.version !== before.version) {
      const news = scene.turns.map((turn, index) => spoken(turn, before.turns[index]));
      announce([...news, scene.stalled, scene.headline, scene.outcome?.detail].filter(Boolean).join(" "));
    }
    if (scene.stalled && scene.stalled !== before?.stalled) refreshStatus().catch(() => {});
    this.#schedule();
  }

  #schedule() {
    clearTimeout(this.#timer);
    const { actions, thinking, phase, turns } = this.scene;
    if (phase === "over" || this.signal.aborted) return;
    const advancing = actions.includes("advance") && !this.paused;
    const watched = phase === "guess" && !turns.at(-1).guesses.length ? WAIT.watchedClue : WAIT.watchedGuess;
    const wait = advancing ? (this.watching ? watched : WAIT.move) : thinking ? WAIT.thinking : WAIT.idle;
    this.#timer = setTimeout(() => this.#tick(advancing), wait);
  }

  async #tick(advancing) {
    if (this.signal.aborted) return;
    const step = advancing ? this.#send({ action: "advance" }) : this.refresh();
    if (advancing) this.#advancing = step.catch(() => {});
    try {
      await step;
    } catch (error) {
      if (error.status) toast(error.message); // a server that is down has a notice of its own
      if (error.status !== 404) this.#timer = setTimeout(() => this.#tick(false), WAIT.idle);
    }
  }

  draw() {
    const { scene, table, secrets } = this;
    const over = scene.phase === "over";
    const latest = scene.turns.length - 1;
    const past = scene.turns[table.inspected];
    const current = scene.phase === "guess" ? scene.turns[latest] : null;
    this.lookingBack = Boolean(past) && past !== current;
    const advice = this.lookingBack ? null : this.#desk.advice ?? this.#hint;
    table.draw(scene, {
      secrets,
      position: this.lookingBack ? past.before : scene.position,
      headline: this.lookingBack ? `Looking back at turn ${table.inspected + 1}` : scene.headline,
      clue: past ?? current,
      tintSide: past?.side ?? (over || scene.phase === "sudden death" ? null : scene.side),
      evidence: table.inspected ?? (this.watching && current ? latest : null),
      marks: advice?.marks,
      news: advice?.line ? advice : news(scene),
      enabled: this.lookingBack ? [] : this.#guessable,
      selected: this.selected,
    });
    patch(table.aside, advice?.details && h(".advice", h("h2", advice.title), advice.details()));
    patch(table.tools, toolsFor(this));
    this.#drawDock();
  }

  #drawDock() {
    const { scene, table: { dock } } = this;
    const cluing = scene.duet ? scene.side === "A" && scene.phase !== "sudden death" && !this.watching : scene.setup.seat === "codemaster";
    const atDesk = cluing && !this.lookingBack && !scene.outcome && !scene.stalled;
    const content = atDesk ? this.#desk.element : dockFor(this);
    const shown = dock.firstChild?.dataset.key;
    if (atDesk) this.#desk.draw();
    if (shown === content.dataset.key) return atDesk || patch(dock, content);
    redraw(dock, content);
    if (!shown) return;
    // A finger on its way to the last set of controls must not land on this one.
    dock.dataset.settling = "";
    setTimeout(() => delete dock.dataset.settling, WAIT.settling);
  }
}

/** The log may be out of sight, so its warnings are repeated under the board while they are news. */
function news({ faults, notes, turns, outcome }) {
  const opening = turns.length < 2 && !turns[0]?.guesses.length;
  const lines = faults.length ? faults : [...(opening ? notes : []), ...(!outcome && turns.at(-1)?.notices || [])];
  const [title, verdict] = faults.length ? ["Fault", "reject"] : ["Note", "shorten"];
  const line = () => h("p", h("span.stamp", { "data-verdict": verdict }, title), lines.join(" "));
  return lines.length > 0 && { title, line, details: () => warnings(lines), tellsFaults: true };
}

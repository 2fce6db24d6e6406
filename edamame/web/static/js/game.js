// A game in play. The server says which actions are open; the page paces the AI's moves.
// What arrives by itself leaves the player's selection, focus and open explanations alone.

import { api, connection } from "./api.js";
import { ClueDesk } from "./cluedesk.js";
import { closeDialogs, confirmThen } from "./dialog.js";
import { dockFor } from "./dock.js";
import { announce, h, patch, percent, redraw, toast, warnings } from "./dom.js";
import { gather } from "./evidence.js";
import { spoken } from "./log.js";
import { showGame } from "./status.js";
import { gameView } from "./storage.js";
import { faultLines, Table } from "./table.js";
import { toolsFor } from "./tools.js";

const WAIT = { thinking: 400, idle: 1500, move: 700, watchedGuess: 1100, watchedClue: 3000, settling: 500 };

export async function gameScreen({ parts: [id], signal }) {
  return new Game(await api("GET", `/games/${id}`), signal).table.element;
}

class Game {
  selected = null;
  /** Aborted when the game or the model settings change. Advice and questions last only that long. */
  moment;
  #moments;
  #advice = null;
  #guessable = [];
  #desk;
  #view;
  #deleted = false;
  #stepsOwed = 0;
  #advancing = null;
  #timer;

  constructor(scene, signal) {
    this.signal = signal;
    this.#desk = new ClueDesk(this, scene.id);
    this.#view = gameView(scene.id);
    this.table = new Table((word, event) => this.#pick(word, event), (index) => (this.watching && index !== null ? this.pause(true) : this.draw()));
    this.table.element.classList.toggle("onlooker", scene.setup.seat === "spectator");
    this.table.unfolded = scene.setup.seat === "spectator" && !scene.outcome;
    this.#view.watch(() => this.#viewChanged(), signal);
    addEventListener("keydown", (event) => this.#key(event), { signal });
    for (const change of ["lost", "back"]) connection.addEventListener(change, () => this.draw(), { signal });
    signal.addEventListener("abort", () => showGame(null));
    this.#accept(scene);
  }

  get paused() {
    return Boolean(this.#view.get()?.paused);
  }

  get resting() {
    return this.paused && !this.#stepsOwed && !this.#advancing;
  }

  /** Why nothing at all can be played now, if that is so. */
  get halted() {
    if (this.#deleted) return "This game has been deleted.";
    return connection.reachable ? null : "Waiting for the server. Nothing is lost.";
  }

  may(action) {
    return !this.halted && this.scene.actions.includes(action);
  }

  get watching() {
    return this.scene.setup.seat === "spectator";
  }

  get hasKey() {
    return Object.keys(this.scene.keys).length > 0 && this.scene.phase !== "over";
  }

  get secrets() {
    return !(this.hasKey && this.#view.get()?.keyHidden);
  }

  /** Moves carry the version on show, so one made from a stale view is refused, not misapplied. */
  async move(move) {
    const hadFocus = this.table.dock.contains(document.activeElement);
    if (move.action === "guess") await this.#advancing; // in sudden death the partner may be making up its mind
    if (!(await this.#send(move))) return toast("The game had moved on, so that was not played.");
    if (move.action === "guess" && hadFocus) this.table.board.focus(move.word);
  }

  /** A question about the game as it stands now. */
  confirm(...question) {
    const box = confirmThen(...question);
    this.moment.addEventListener("abort", () => box.open && toast("The game has changed, so that question no longer stands."));
    box.until(this.moment);
  }

  /** `advice` takes whether the key is on show, and returns {title, details, line, marks}. */
  advise(advice) {
    this.#advice = advice;
    this.draw();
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
    this.#stepsOwed = 0;
    this.#changeView({ paused });
  }

  /** Each click is one move, however quickly it follows the last. */
  step() {
    const inProgress = !this.paused && (this.scene.thinking || this.#advancing);
    if (!inProgress) this.#stepsOwed++;
    this.table.inspected = null;
    this.#changeView({ paused: true });
  }

  hideKey(keyHidden) {
    this.#changeView({ keyHidden });
  }

  #changeView(changes) {
    const view = { ...this.#view.get(), ...changes };
    this.#view.set(view.paused || view.keyHidden ? view : null);
    this.#viewChanged();
  }

  #viewChanged() {
    if (!this.secrets) closeDialogs(".advice, .details");
    this.draw();
    this.#schedule();
  }

  stopLookingBack() {
    this.table.inspected = null;
    this.draw();
    this.table.board.focus();
  }

  async showHint() {
    const { moment } = this;
    const { picks } = await api("GET", `/games/${this.scene.id}/hints`);
    if (moment.aborted) return;
    const said = picks.map(({ word, confidence }) => `${word} ${percent(confidence)}`).join(", ");
    announce(`Hint: ${said}.`);
    this.advise(() => ({
      line: () => h("p", `The lexicon's estimates that a card is right: ${said || "it has none left"}.`),
      marks: gather(picks.map(({ word, confidence }) => [word, { look: "lexicon", text: percent(confidence), spoken: `hint: ${percent(confidence)}` }])),
    }));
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

  /** The arrow keys reach the board from wherever else they would do nothing. */
  #key({ key, target, altKey }) {
    if (target.closest("dialog")) return;
    if (key === "Escape") this.#cancel();
    if (key.startsWith("Arrow") && !altKey && target.matches("body, main, .dock button")) this.table.board.focus(this.selected);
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
    const changed = scene.version !== before?.version || scene.model_revision !== before.model_revision;
    if (changed) this.#newMoment();
    if (scene.stalled) this.#stepsOwed = 0;
    if (scene.outcome && this.#view.get()) this.#view.set(null);
    this.#desk.follow(scene, changed);
    showGame(this);
    this.draw();
    if (before && scene.version !== before.version) {
      const news = scene.turns.map((turn, index) => spoken(turn, before.turns[index]));
      announce([...news, scene.stalled, scene.headline, scene.outcome?.detail].filter(Boolean).join(" "));
    }
    this.#schedule();
  }

  #newMoment() {
    this.#moments?.abort();
    this.#moments = new AbortController();
    this.moment = this.#moments.signal;
    this.#advice = null;
  }

  #schedule() {
    clearTimeout(this.#timer);
    const { actions, thinking, phase, turns } = this.scene;
    if (phase === "over" || this.signal.aborted || this.#deleted || this.#advancing) return;
    const advancing = actions.includes("advance") && (!this.paused || this.#stepsOwed > 0);
    const watched = phase === "guess" && !turns.at(-1).guesses.length ? WAIT.watchedClue : WAIT.watchedGuess;
    const pace = this.paused ? 0 : this.watching ? watched : WAIT.move;
    this.#timer = setTimeout(() => this.#tick(advancing), advancing ? pace : thinking ? WAIT.thinking : WAIT.idle);
  }

  async #tick(advancing) {
    if (this.signal.aborted) return;
    try {
      await (advancing ? this.#advance() : this.refresh());
    } catch (error) {
      this.#deleted = error.status === 404;
      if (this.#deleted) return this.draw();
      if (error.status) toast(error.message); // a server that is down has a notice of its own
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#tick(false), WAIT.idle);
    }
  }

  async #advance() {
    this.#stepsOwed = Math.max(0, this.#stepsOwed - 1);
    const sent = this.#send({ action: "advance" }).finally(() => (this.#advancing = null));
    this.#advancing = sent.catch(() => {});
    await sent;
    this.#drawDock();
    this.#schedule();
  }

  draw() {
    const { scene, table, secrets } = this;
    const over = scene.phase === "over";
    const latest = scene.turns.length - 1;
    const past = scene.turns[table.inspected];
    const current = scene.phase === "guess" ? scene.turns[latest] : null;
    this.lookingBack = Boolean(past) && past !== current;
    const advice = this.lookingBack ? null : this.#advice?.(secrets);
    table.draw(scene, {
      secrets,
      position: this.lookingBack ? past.before : scene.position,
      headline: this.lookingBack ? `Looking back at turn ${table.inspected + 1}` : scene.headline,
      clue: past ?? current,
      tintSide: past?.side ?? (over || scene.phase === "sudden death" ? null : scene.side),
      evidence: table.inspected ?? (this.watching && current ? latest : null),
      marks: advice?.marks,
      news: advice?.line ? { ...advice, moment: this.moment } : news(scene, secrets),
      enabled: this.lookingBack || this.halted ? [] : this.#guessable,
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
function news(scene, secrets) {
  const { notes, turns, outcome } = scene;
  const faults = faultLines(scene, secrets);
  const opening = turns.length < 2 && !turns[0]?.guesses.length;
  const lines = faults.length ? faults : [...(opening ? notes : []), ...(!outcome && turns.at(-1)?.notices || [])];
  const [title, verdict] = faults.length ? ["Fault", "reject"] : ["Note", "shorten"];
  const line = () => h("p", h("span.stamp", { "data-verdict": verdict }, title), lines.join(" "));
  return lines.length > 0 && { title, line, details: () => warnings(lines), tellsFaults: true };
}

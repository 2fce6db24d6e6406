// The controls under the board. A seat's controls stay in their slots while it waits, switched off.

import { api } from "./api.js";
import { button, h, percent } from "./dom.js";
import { openModelDialog } from "./model.js";
import { policiesFor } from "./status.js";

const SKIP_AFTER_SECONDS = 2;

/** `name` tells one set of controls from another. */
export const controls = (name, words, slots, layout = "") =>
  h(".controls", { "data-key": name }, h(".say", words), h(`.slots${layout}`, slots));
export const say = (...words) => h(".text", words);

export function dockFor(game) {
  const { scene } = game;
  if (game.lookingBack) {
    return controls("past", say(h("p", "This is the board as it stood for that clue.")),
      button("Back to the game", () => game.stopLookingBack(), { look: ".primary" }), ".even");
  }
  if (scene.outcome) return ending(scene);
  if (scene.stalled) return stalled(game);
  return game.watching ? spectating(game) : guessing(game);
}

/** Why the controls are off, with a way out when a model is slow. `doing` is what this page itself has asked for. */
export function waiting({ scene: { id, thinking, headline, phase, setup }, halted }, { doing, note } = {}) {
  if (halted) return say(h("p.trouble", halted));
  const steps = thinking?.steps.join(" · ");
  const work = { test: "A clue is being tested", person: "Your move is being played" }[thinking?.purpose];
  const turn = phase === "sudden death" && setup.seat === "player" ? "Your partner is choosing a card" : headline;
  const seconds = thinking?.seconds > 0 && h("span.seconds", `${thinking.seconds} s`);
  return [
    say(h(".progress", h("span.beans", { "aria-hidden": true }, h("i"), h("i"), h("i")), h("p", steps || doing || work || turn), seconds), note),
    steps && thinking.seconds >= SKIP_AFTER_SECONDS && button("Skip the wait", () => api("POST", `/games/${id}/skip`)),
  ];
}

function guessing(game) {
  const { scene, selected } = game;
  const may = (action) => game.may(action);
  const label = selected ? `Guess ${selected}` : "Guess";
  return controls("guess", may("guess") || may("let") ? say(guessPrompt(game)) : waiting(game), [
    button(label, () => game.move({ action: "guess", word: selected }),
      { look: ".primary.confirm", off: !(selected && may("guess")), "data-key": "confirm", "--letters": Math.max(...label.split(" ").map((word) => word.length)) }),
    button("Stop guessing", () => game.move({ action: "stop" }), { off: !may("stop") }),
    button("Hint", () => game.showHint(), { off: !may("guess") }),
    scene.phase === "sudden death" && button("Let it guess", () => game.move({ action: "let" }), { off: !may("let"), "data-slot": 4 }),
  ], scene.duet ? "" : ".thirds");
}

function guessPrompt({ scene, selected }) {
  const { confidence, calibrated, notice } = scene.partner_guess ?? {};
  const prompt = selected ? "Sure? A guess cannot be taken back." : "Pick a card, then confirm it.";
  const may = (action) => scene.actions.includes(action);
  const turn = scene.turns.at(-1);
  const zero = scene.phase === "guess" && turn.none_of_ours && "A clue for 0 points at cards to avoid. ";
  return [
    h("p", may("guess") ? prompt : "You have no agent left to find, so only your partner guesses."),
    scene.phase === "guess" && h("small", zero, !may("stop") && "You must guess once. ", scene.guesses_left === null ? "Guess on for as long as you are right." : `Guesses left: ${scene.guesses_left}.`),
    scene.phase === "sudden death" && !may("let") && !may("advance") && h("small", "Your partner has no agent left to find, so only you guess."),
    scene.partner_guess && h("small", "Your partner is ", h("strong", `${percent(confidence)} sure`),
      ` of its next guess, by ${calibrated ? "its own estimate" : "the model's word"}. `, notice),
  ];
}

function stalled(game) {
  const { scene } = game;
  const offer = (action, label, look) => scene.actions.includes(action) && button(label, () => game.move({ action }), { look, off: !game.may(action) });
  return controls("stalled", say(h("p.trouble", game.halted ?? scene.stalled)), [
    offer("retry", "Try again", ".primary"),
    offer("lexicon", "Play the lexicon's clue"),
    offer("offline", "Go on with the lexicon"),
    offer("pass", "Pass the turn"),
    button("Model settings", openModelDialog),
  ], ".even");
}

function spectating(game) {
  const { scene } = game;
  const note = h("small", "1st, 2nd, 3rd: the order in which the guesses are expected.");
  return controls("watch", game.resting && !scene.thinking && !game.halted ? say(h("p", "Paused."), note) : waiting(game, { note }), [
    button(game.paused ? "Play" : "Pause", () => game.pause(!game.paused), { look: ".primary", "data-key": "pause" }),
    button("Step", () => game.step(), { repeats: true, off: Boolean(game.halted) }),
  ], ".halves");
}

function ending({ id, outcome, setup }) {
  const again = async () => {
    const policy = policiesFor(setup.table === "duet").includes(setup.policy) ? setup.policy : ""; // its model may have gone
    location.hash = `#/game/${(await api("POST", "/games", { ...setup, seed: "", policy })).id}`;
  };
  return controls("over", say(h(".ending", { "data-won": outcome.won }, h("h2", outcome.title), h("p", outcome.detail))), [
    button("Play again", again, { look: ".primary" }),
    h("a.button", { href: `#/replay/${id}` }, "Replay"),
    h("a.button", { href: `/api/games/${id}/record`, download: true }, "Download"),
  ], ".even");
}

// The log of turns, newest first, and the bill.

import { chip } from "./board.js";
import { h, plural } from "./dom.js";
import { attemptList, guesserNotes, meant } from "./evidence.js";

export const clueNumber = (number) => (number > 0 ? number : "∞");

/** `view` has: open (a turn's index), attempt, secrets, guessesHidden (an index), inspect(), kindOf(). */
export function logEntries(turns, view) {
  if (!turns.length) return h("p.muted", "Clues and guesses will appear here.");
  return h("ol.turns", turns.map((turn, index) => entry(turn, index, view)).reverse());
}

function entry(turn, index, view) {
  const kindOf = (word) => view.kindOf(turn.side, word);
  const evidence = view.secrets && turn.evidence;
  const guessed = index !== view.guessesHidden;
  const guesser = view.secrets && guessed && turn.guesser_trace;
  const open = index === view.open;
  const title = turn.clue
    ? [h("span.clue", turn.clue), h("span.number", clueNumber(turn.number))]
    : h("em", turn.guesses.length ? "Sudden death" : "Passed");
  return h("li.turn", { "data-side": turn.side, "data-open": open },
    h("header", h("h3", title), h("small", turn.clue || !turn.guesses.length ? turn.giver : turn.guesser)),
    guessed && turn.guesses.length > 0 && h(".line", h("small", "Guessed"), h("span.chips", turn.guesses.map(({ word, kind }) => chip(word, kind)))),
    evidence && !open && meant(evidence.targets, kindOf),
    turn.notices.map((notice) => h("p.notice.warning", notice)),
    (evidence || guesser) && h("button.link", {
      "aria-expanded": open, "data-key": `turn-${index}`, onclick: () => view.inspect(open ? null : index),
    }, open ? "Close" : evidence ? "Show the gate's evidence" : "Show the guesser's thinking"),
    open && evidence && attemptList(evidence, view.attempt, (attempt) => view.inspect(index, attempt), kindOf),
    open && guesser && guesserNotes(guesser, kindOf));
}

export function bill({ models, cost }) {
  if (!models.length) return null;
  return [
    models.map((use) => h("p", h("strong", use.model),
      ` ${plural(use.requests, "request")}, ${plural(use.prompt_tokens, "token")} in, ${use.completion_tokens.toLocaleString("en")} out`)),
    h("p", cost === null ? "Enter each model's prices in the model settings to see the cost." : `Cost: $${cost.toFixed(cost < 1 ? 4 : 2)}`),
  ];
}

/** A turn's news in words, for a screen reader: all of it, or what `before` lacked. */
export function spoken(turn, before) {
  const clue = !before && turn.clue && `${turn.giver}: ${turn.clue}, ${turn.number || "unlimited"}.`;
  const guesses = turn.guesses.slice(before?.guesses.length ?? 0).map(({ word, kind }) => `${turn.guesser} guessed ${word}: ${kind}.`);
  return [clue, ...guesses, ...turn.notices.slice(before?.notices.length ?? 0)].filter(Boolean).join(" ");
}

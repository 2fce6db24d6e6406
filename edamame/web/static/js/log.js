// The log of turns, and the bill. It grows downward, so that news moves nothing above it.

import { chip } from "./board.js";
import { h, plural, warnings } from "./dom.js";
import { attemptList, guesserNotes, meant } from "./evidence.js";

export const clueNumber = (turn) => (turn.number_text === "unlimited" ? "∞" : turn.number_text);

/** `view` has: secrets, mixed (the AI was changed), guessesHidden (an index), isOpen(), attemptOf(), inspect(), close() and kindOf(). */
export function logEntries(turns, view) {
  if (!turns.length) return h("p.muted", "Clues and guesses will appear here.");
  return h("ol.turns", { "data-key": "turns" }, turns.map((turn, index) => entry(turn, index, view)));
}

function entry(turn, index, view) {
  const kindOf = (word) => view.kindOf(turn.side, word);
  const evidence = view.secrets && turn.evidence;
  const guessed = index !== view.guessesHidden;
  const guesser = view.secrets && guessed && turn.guesser_trace;
  const open = view.isOpen(index);
  const title = turn.clue
    ? [h("span.clue", turn.clue), h("span.number", clueNumber(turn))]
    : h("em", turn.guesses.length ? "Sudden death" : "Passed");
  return h("li.turn", { "data-key": index, "data-side": turn.side, "data-open": open },
    h("header", h("h3", title), h("small", turn.clue || !turn.guesses.length ? turn.giver : turn.guesser, view.mixed && turn.policy && ` · ${turn.policy}`),
      (evidence || guesser) && h("button.link", {
        "aria-expanded": open,
        "aria-label": open ? "Close" : evidence ? "Why? Show the gate's evidence" : "Why? Show the guesser's thinking",
        onclick: () => (open ? view.close(index) : view.inspect(index)),
      }, open ? "Close" : "Why?")),
    evidence && !open && meant(evidence.targets, kindOf),
    open && evidence && attemptList(evidence, view.attemptOf(index), (attempt) => view.inspect(index, attempt), kindOf),
    guessed && turn.guesses.length > 0 && h(".line", h("small", "Guessed"), h("span.chips", turn.guesses.map(({ word, kind }) => chip(word, kind)))),
    open && guesser && guesserNotes(guesser, kindOf),
    guessed && turn.remarks.map((remark) => h("p.remark", remark)),
    warnings(turn.notices));
}

export function bill({ models, cost }) {
  if (!models.length) return null;
  const estimated = (use) => use.estimated_prompt_tokens > 0 || use.estimated_completion_tokens > 0;
  const mark = (guessed) => (guessed ? " (estimated)" : "");
  return [
    models.map((use) => h("p", h("strong", use.model),
      ` ${plural(use.requests, "request")}, ${plural(use.prompt_tokens, "token")} in, ${use.completion_tokens.toLocaleString("en")} out`,
      mark(estimated(use)))),
    h("p", cost === null
      ? "Enter each model's prices in the model settings to see the cost."
      : `Cost: $${cost.toFixed(cost < 1 ? 4 : 2)}${mark(models.some(estimated))}`),
    models.some(estimated) && h("p", "A cancelled request is billed with no count of its tokens, so they are estimated."),
  ];
}

/** A turn's news in words, for a screen reader: all of it, or what `before` lacked. */
export function spoken(turn, before) {
  const clue = !before && turn.clue && `${turn.giver}: ${turn.clue}, ${turn.number_text}.`;
  const fresh = (name) => turn[name].slice(before?.[name].length ?? 0);
  const guesses = fresh("guesses").map(({ word, kind }) => `${turn.guesser} guessed ${word}: ${kind}.`);
  return [clue, ...guesses, ...fresh("remarks"), ...fresh("notices")].filter(Boolean).join(" ");
}

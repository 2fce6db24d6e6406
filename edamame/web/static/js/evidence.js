// The gate's evidence: as marks on the cards, and as the list that explains them.

import { chip, markBadge } from "./board.js";
import { h, percent } from "./dom.js";

const SHOWN_GUESSES = 3;
const LISTENERS = {
  forecast: ["F", "Its own forecast"],
  literal: ["L", "Literal listener"],
  broad: ["B", "Broad listener"],
  lexicon: ["X", "Lexicon listener"],
};
const VERDICTS = { accept: "Accepted", shorten: "Shortened", reject: "Rejected" };

export const targetMark = { look: "target", icon: "target", spoken: "target" };

/** Marks by word, from [word, mark] pairs. */
export function gather(pairs) {
  const marks = new Map();
  for (const [word, mark] of pairs) marks.set(word, [...(marks.get(word) ?? []), mark]);
  return marks;
}

/** The attempt whose clue was played, as an index. */
export function playedAttempt(trace) {
  return trace.attempts.findLastIndex(({ source, proposal, decision }) =>
    source === trace.source && proposal?.clue.toUpperCase() === trace.clue?.toUpperCase() && decision?.verdict !== "reject");
}

function listeners({ proposal, rankings }) {
  const all = proposal?.forecast.length ? [{ listener: "forecast", words: proposal.forecast }, ...rankings] : rankings;
  return all.map(({ listener, words }) => {
    const [letter, name] = LISTENERS[listener] ?? ["?", listener];
    return { look: listener, letter, name, words: words.slice(0, Math.max(SHOWN_GUESSES, proposal?.number ?? 0)) };
  });
}

export function evidenceMarks(trace, index) {
  const attempt = trace.attempts[index];
  const targets = attempt?.proposal?.targets ?? trace.targets;
  const ranks = (attempt ? listeners(attempt) : []).flatMap(({ look, letter, name, words }) =>
    words.map((word, rank) => [word.toUpperCase(), { look, text: `${letter}${rank + 1}`, spoken: `${name}: guess ${rank + 1}` }]));
  return gather([...targets.map((word) => [word.toUpperCase(), targetMark]), ...ranks]);
}

function stamp({ verdict, number, value }) {
  // A clue that was given a value had nothing wrong with it; another was worth more.
  if (verdict === "reject" && value != null) return h("span.stamp", { "data-verdict": "runner-up" }, "Runner-up");
  return h("span.stamp", { "data-verdict": verdict }, VERDICTS[verdict], verdict === "shorten" && ` to ${number}`);
}

const chips = (words, kindOf) => h("span.chips", words.map((word) => chip(word, kindOf(word.toUpperCase()))));

export const meant = (words, kindOf) => words.length > 0 && h(".line", h("small", "Meant"), chips(words, kindOf));

/** One line for above the board: the proposal on show, and its verdict. */
export function verdictLine(trace, index) {
  const { proposal, decision } = trace.attempts[index] ?? {};
  return proposal && decision && [
    stamp(decision), h("strong", `${proposal.clue} ${proposal.number}`), h("span.reason", decision.reason)];
}

export function marksLegend(trace, index) {
  const attempt = trace.attempts[index];
  return [
    h("li", markBadge(targetMark), "Target"),
    (attempt ? listeners(attempt) : []).map(({ look, letter, name }) => h("li", markBadge({ look, text: `${letter}1` }), name)),
  ];
}

/** Every proposal of one clue. The `chosen` one is open; `choose` opens another. */
export function attemptList(trace, chosen, choose, kindOf) {
  const played = playedAttempt(trace);
  return h("ol.attempts", trace.attempts.map((attempt, index) => {
    const { proposal, decision, fault } = attempt;
    const who = attempt.model || attempt.source;
    if (!proposal) return fault && h("li.fault", h("strong", who), ` failed: ${fault}`);
    return h("li", { "data-open": index === chosen },
      h("button.attempt", { "aria-pressed": index === chosen, "data-key": `attempt-${index}`, onclick: () => choose(index) },
        h("strong", `${proposal.clue} ${proposal.number}`),
        h("small", who, index === played && " · played"),
        decision && stamp(decision)),
      index === chosen && h(".detail",
        (decision || fault) && h("p", decision?.reason ?? fault),
        meant(proposal.targets, kindOf),
        listeners(attempt).map(({ name, words }) => h(".line", h("small", name), chips(words, kindOf))),
        decision?.assassin_chance != null && h(".line", h("small", "Assassin risk"), percent(decision.assassin_chance)),
        proposal.reasoning && h("blockquote", proposal.reasoning)));
  }));
}

/** What an AI guesser had in mind. */
export function guesserNotes(trace, kindOf) {
  const picks = trace.picks.slice(0, Math.max(trace.take, SHOWN_GUESSES)).slice(0, 9);
  return picks.length > 0 && h(".detail",
    h(".line", h("small", `Guesser's confidence (${picks[0].calibrated ? "calibrated" : "the model's own"})`),
      h("span.chips", picks.map((pick) => chip(pick.word, kindOf(pick.word), h("b", percent(pick.confidence)))))),
    trace.reasoning && h("blockquote", trace.reasoning));
}

// The gate's evidence: as marks on the cards, and as the list that explains them.

import { chip, markBadge } from "./board.js";
import { h, ordinal, percent } from "./dom.js";

const SHOWN_GUESSES = 3;
// Each listener's name on a card, and in full.
const LISTENERS = {
  forecast: ["forecast", "The codemaster's forecast"],
  literal: ["literal", "Literal listener"],
  broad: ["broad", "Broad listener"],
  lexicon: ["lexicon", "The lexicon"],
};
const VERDICTS = { accept: "Accepted", shorten: "Shortened", reject: "Rejected" };

export const targetMark = { look: "target", icon: "target", spoken: "target" };

/** Marks by word, from [word, mark] pairs. */
export function gather(pairs) {
  const marks = new Map();
  for (const [word, mark] of pairs) marks.set(word.toUpperCase(), [...(marks.get(word.toUpperCase()) ?? []), mark]);
  return marks;
}

/** The attempt whose clue was played, as an index. */
export function playedAttempt(trace) {
  return trace.attempts.findLastIndex(({ source, proposal, decision }) =>
    source === trace.source && proposal?.clue.toUpperCase() === trace.clue?.toUpperCase() && decision?.verdict !== "reject");
}

function listeners(attempt) {
  const { proposal, rankings = [] } = attempt ?? {};
  const all = proposal?.forecast.length ? [{ listener: "forecast", words: proposal.forecast }, ...rankings] : rankings;
  return all.map(({ listener, words }) => {
    const [short, name] = LISTENERS[listener] ?? [listener, listener];
    return { look: listener, short, name, words: words.slice(0, Math.max(SHOWN_GUESSES, proposal?.number ?? 0)) };
  });
}

export function evidenceMarks(trace, index) {
  const attempt = trace.attempts[index];
  const targets = attempt?.proposal?.targets ?? trace.targets;
  const ranks = listeners(attempt).flatMap(({ look, short, name, words }) =>
    words.map((word, rank) => [word, { look, whose: `${short}'s`, text: ordinal(rank + 1), spoken: `${name}: ${ordinal(rank + 1)} guess` }]));
  return gather([...targets.map((word) => [word, targetMark]), ...ranks]);
}

function stamp({ verdict, number, value }) {
  // A clue that was given a value had nothing wrong with it; another was worth more.
  if (verdict === "reject" && value != null) return h("span.stamp", { "data-verdict": "runner-up" }, "Runner-up");
  return h("span.stamp", { "data-verdict": verdict }, VERDICTS[verdict], verdict === "shorten" && ` to ${number}`);
}

const chips = (words, kindOf) => h("span.chips", words.map((word) => chip(word, kindOf(word.toUpperCase()))));

export const meant = (words, kindOf) => words.length > 0 && h(".line", h("small", "Meant"), chips(words, kindOf));

/** One line for under the board: the proposal on show, and its verdict. The reason can name a card's side. */
export function verdictLine(trace, index, secrets) {
  const { proposal, decision } = trace.attempts[index] ?? {};
  return proposal && decision && h("p.verdict",
    stamp(decision), h("strong", `${proposal.clue} ${proposal.number}`), secrets ? decision.reason : "Show the key to see why.");
}

export function marksLegend(trace, index) {
  return h("ul.legend", { "aria-label": "Legend" },
    h("li", markBadge(targetMark), "Meant"),
    listeners(trace.attempts[index]).map(({ look, name }) =>
      h("li", markBadge({ look, text: "1st" }), look === "forecast" ? name : `${name}'s guess`)));
}

const failure = ({ model, source, fault, reply }) => h("li.failed", h("strong", model || source), ` failed: ${fault}`, reply && h("blockquote", reply));

/** Every proposal of one clue. The `chosen` one is open; `choose` opens another. */
export function attemptList(trace, chosen, choose, kindOf) {
  const played = playedAttempt(trace);
  return h("ol.attempts", { "data-key": "attempts" }, trace.attempts.map((attempt, index) => {
    const { proposal, decision, fault } = attempt;
    const who = attempt.model || attempt.source;
    const open = index === chosen;
    if (!proposal) return fault && failure(attempt);
    return h("li", { "data-open": open },
      h("button.attempt", { "aria-pressed": open, onclick: () => choose(index) },
        h("strong", `${proposal.clue} ${proposal.number}`),
        h("small", who, index === played && " · played"),
        decision && stamp(decision),
        !open && h("small.why", decision?.reason ?? fault)),
      open && h(".detail",
        (decision || fault) && h("p", decision?.reason ?? fault),
        meant(proposal.targets, kindOf),
        listeners(attempt).map(({ look, name, words }) =>
          h(".line", h("small", look === "forecast" ? name : `${name} would guess`), chips(words, kindOf))),
        decision?.assassin_chance != null && h("small", "Any risk stated is an estimate for this clue alone. A guess on an earlier clue adds to it."),
        proposal.reasoning && h("blockquote", proposal.reasoning)));
  }));
}

/** What an AI guesser had in mind. */
export function guesserNotes(trace, kindOf) {
  const picks = trace.picks.slice(0, Math.max(trace.take, SHOWN_GUESSES)).slice(0, 9);
  const byModel = ["primary", "backup"].includes(trace.source) && !picks[0]?.calibrated;
  const failed = trace.attempts?.filter((attempt) => attempt.fault) ?? [];
  return picks.length > 0 && h(".detail",
    failed.length > 0 && h("ol.attempts", failed.map(failure)),
    h(".line", h("small", `How sure the guesser was, by ${byModel ? "the model's word" : "its own estimate"}`),
      h("span.chips", picks.map((pick) => chip(pick.word, kindOf(pick.word), h("b", percent(pick.confidence)))))),
    trace.reasoning && h("blockquote", trace.reasoning));
}

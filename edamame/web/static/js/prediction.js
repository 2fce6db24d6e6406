// What "Test it" shows: the teammate's whole turn, and how far that can be known.

import { h, ordinal, percent, warnings } from "./dom.js";
import { gather } from "./evidence.js";

const RISKY = 0.05;
const LEAST_MARKED = 0.05;

/** `chip` draws a card. Returns the caption's title, line and details, and the marks for the board. */
export function predictionView(test, chip) {
  const sampled = test.basis === "sampled";
  const [likeliest] = test.turns;
  const words = likeliest.words.join(", then ");
  const fatal = test.assassin_chance ?? Number(likeliest.fatal);
  const risk = fatal ? `about ${Math.round(fatal * 100)}%` : `under ${percent(test.least_chance)}`;
  const outcome = likeliest.fatal ? " That is the assassin." : "";
  const summary = {
    exact: `Your teammate will take ${words}.${outcome}`,
    sampled: `Assassin risk ${risk}. Likeliest: ${words} (${share(likeliest.chance)}), but your partner's side of the key may sway it.`,
    trial: `Asked once, the model took ${words}.${outcome}`,
    unanswered: `No model answered. The lexicon took ${words}.${outcome}`,
  }[test.basis];
  const figures = () => h(".figures",
    h("p", h("b", sampled ? test.expected_hits.toFixed(1) : likeliest.hits), h("small", sampled ? "of your cards, on average" : "of your cards found")),
    h("p", { "data-risky": fatal >= RISKY },
      h("b", sampled ? risk : test.basis === "exact" ? (fatal ? "Certain" : "None") : "Not known"), h("small", "assassin risk this turn")));
  const marks = sampled
    ? test.guesses.filter(({ chance }) => chance >= LEAST_MARKED).map(({ word, chance }) => [word, { look: "lexicon", text: share(chance), spoken: `guessed this turn: ${share(chance)}` }])
    : likeliest.words.map((word, place) => [word, { look: "lexicon", text: ordinal(place + 1), spoken: `${ordinal(place + 1)} guess` }]);
  return {
    title: `Testing ${test.clue}`,
    line: () => h("p", summary),
    marks: gather(marks),
    details: () => [
      warnings(test.notes),
      figures(),
      h("ol.courses", { "aria-label": "How the turn may go" }, test.turns.map((turn) =>
        h("li", h("span.chips", turn.words.map(chip)), sampled && h("small", share(turn.chance))))),
      h("small", test.caveat),
    ],
  };
}

// The shares come from a sample, so none is shown as a certainty.
const share = (chance) => (chance > 0.97 ? "over 97%" : percent(chance));

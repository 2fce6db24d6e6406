// What "Test it" shows: the teammate's whole turn, and how far that can be known.

import { chip } from "./board.js";
import { h, ordinal, percent, warnings } from "./dom.js";
import { gather } from "./evidence.js";

const RISKY = 0.05;
const LEAST_MARKED = 0.05;

const placeMark = (word, place) => [word, { look: "lexicon", text: ordinal(place + 1), spoken: `${ordinal(place + 1)} guess` }];

/** Returns the caption's title, line and details, and the marks for the board. The risk comes first, since a phone cuts the line short. */
export function predictionView(test, kindOf) {
  const sampled = test.basis === "sampled";
  const [likeliest] = test.turns;
  const words = likeliest.words.join(", then ");
  const fatal = test.assassin_chance ?? Number(likeliest.fatal);
  const risk = sampled ? `Assassin risk ${percent(fatal)}. ` : likeliest.fatal && `${likeliest.words.at(-1)} is the assassin! `;
  const summary = {
    exact: `Your teammate will take ${words}.`,
    sampled: `Likeliest: ${words} (${percent(likeliest.chance)}), but your partner's side of the key may sway it.`,
    trial: `Asked once, the model took ${words}.`,
    unanswered: `No model answered. The lexicon took ${words}.`,
  }[test.basis];
  const figures = () => h(".figures",
    h("p", { "data-risky": fatal >= RISKY },
      h("b", sampled ? percent(fatal) : test.basis === "exact" ? (fatal ? "Certain" : "None") : fatal ? "Hit in this test" : "Not known"), h("small", "assassin risk this turn")),
    h("p", h("b", sampled ? test.expected_hits.toFixed(1) : likeliest.hits), h("small", sampled ? "of your cards, on average" : "of your cards found")));
  const marks = sampled
    ? test.guesses.filter(({ chance }) => chance >= LEAST_MARKED).map(({ word, chance }) => [word, { look: "lexicon", text: percent(chance), spoken: `guessed this turn: ${percent(chance)}` }])
    : likeliest.words.map(placeMark);
  return {
    title: `Testing ${test.clue}`,
    line: () => h("p", risk && h("strong.risk", { "data-risky": fatal >= RISKY }, risk), summary),
    marks: gather(marks),
    details: () => [
      figures(),
      warnings([test.check.warning, ...test.notes].filter(Boolean)),
      h("ol.courses", { "aria-label": "How the turn may go" }, test.turns.map((turn) =>
        h("li", h("span.chips", turn.words.map((word) => chip(word, kindOf(word)))), sampled && h("small", percent(turn.chance))))),
      h("small", test.caveat),
    ],
  };
}

/** While the key is hidden. Only the first guess is shown, since even where the turn stops tells of the key. */
export function hiddenPredictionView(test) {
  const start = {
    exact: "Your teammate will start with",
    sampled: "Your partner will most likely start with",
    trial: "Asked once, the model started with",
    unanswered: "No model answered. The lexicon started with",
  }[test.basis];
  const line = () => h("p", `Show the key to see how the turn goes. ${start} ${test.first}.`);
  return { title: `Testing ${test.clue}`, line, marks: gather([placeMark(test.first, 0)]), details: () => [line(), warnings(test.notes)] };
}

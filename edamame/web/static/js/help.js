// How to play, in a few lines for each game, and the names of the choices.

import { h, plural } from "./dom.js";
import { server } from "./status.js";

const CLUES = "A clue is one English word and a number. It may not be a form or part of a visible card.";
const CLASSIC_GOAL = "Your team, Red, must find its 9 cards. Alone, fewer clues score better; against Blue, finish first.";
const CLASSIC_MISS = "A bystander or a blue card ends the turn. The assassin loses the game.";

const steps = ({ tokens, capped }) => ({
  player: [
    `You and your partner must find 15 agents in ${plural(tokens, "turn")}. Each of you sees 9 of them, and 3 assassins.`,
    `Take turns to give a clue for the agents on your side. ${CLUES}`,
    `A guess is judged on the clue giver's side, so your own assassin may be their agent. ${capped ? "Guess at most once more than the number." : "Guess for as long as you are right."} A bystander ends the turn; an assassin ends the game.`,
    "Every turn eats a bean. When the pod is empty it is sudden death: no more clues, and any miss loses.",
  ],
  codemaster: [
    CLASSIC_GOAL,
    `You see the key and your teammate does not. ${CLUES}`,
    `Your teammate may guess one more card than the number. ∞ lifts that cap, and 0 says that none of ours fit. ${CLASSIC_MISS}`,
    "Test a clue before you give it, and your teammate plays the whole turn through. With a model, a test is a paid request.",
  ],
  guesser: [
    CLASSIC_GOAL,
    "Your codemaster gives a word and a number: that many red cards fit the word.",
    `Pick a card, then confirm it. Guess at least once, and at most once more than the number. ${CLASSIC_MISS}`,
    "When the game ends you see the key, and what each clue meant.",
  ],
  spectator: [
    "The AI takes every seat, and you see every key. Pause, or step one move at a time.",
    "No clue is played unchecked: listeners that cannot see the key say what they would guess.",
    "The gate then accepts the clue, shortens its number, or rejects it. Its evidence is drawn on the board.",
  ],
});

export const policyChoices = (names) => names.map((name) => [name, `${name}: ${new Map(server.status.policy_summaries).get(name)}`]);
export const RULES = [["table", "Table: the rulebook"], ["strict", "Strict: the competition's"]];
export const howToPlay = (setup) => h("ol.steps", steps(setup)[setup.seat].map((step) => h("li", step)));

export const KEYBOARD =
  "Keyboard: the arrow keys move over the board, Enter picks a card, Enter again confirms, and Escape cancels.";

// A finished game, turn by turn: each clue with its evidence, then what was guessed.

import { api } from "./api.js";
import { controls } from "./dock.js";
import { announce, h, redraw, remember } from "./dom.js";
import { gather } from "./evidence.js";
import { spoken } from "./log.js";
import { Table } from "./table.js";

const unplayed = (turn) => ({ ...turn, guesses: [], remarks: [] });

export async function replayScreen({ parts: [id, index], query, signal }) {
  const scene = await api("GET", index ? `/replays/${id}/${index}` : `/games/${id}/replay`);
  const steps = [
    ...scene.turns.flatMap((turn, at) => [turn.clue && { at, guessed: false }, { at, guessed: true }]).filter(Boolean),
    { at: scene.turns.length },
  ];
  const table = new Table(undefined, inspected);
  const slider = h("input", { type: "range", min: 0, max: steps.length - 1, value: 0, "aria-label": "Moment", oninput: () => go(+slider.value) });
  const back = h("button", { onclick: () => go(step - 1) }, "Back");
  const next = h("button.primary", { onclick: () => go(step + 1) }, "Next");
  const ending = () => h("p.outcome", scene.outcome.detail);
  let step = 0;

  function go(to) {
    slider.value = step = Math.max(0, Math.min(to, steps.length - 1));
    const { at, guessed } = steps[step];
    const turn = scene.turns[at];
    table.inspected = null;
    draw(true);
    announce(!turn ? scene.outcome.detail : guessed ? spoken(turn, unplayed(turn)) : spoken(unplayed(turn)));
  }

  function inspected(at) {
    if (at !== null) slider.value = step = steps.findIndex((moment) => moment.at === at);
    draw();
  }

  function draw(follow) {
    if (!signal.aborted) remember({ step });
    const { at, guessed } = steps[step];
    const turn = scene.turns[at];
    const headline = turn ? `Turn ${at + 1} of ${scene.turns.length} · ${guessed ? turn.guesser : turn.giver}` : scene.outcome.title;
    const order = ({ word }, rank) => [word, { look: "guess", text: `Guess ${rank + 1}`, spoken: `guess ${rank + 1}` }];
    table.draw(scene, {
      follow,
      secrets: true,
      evidence: guessed ? null : at,
      unfold: at,
      news: !turn && { title: scene.outcome.title, line: ending, details: ending },
      headline,
      clue: turn,
      tintSide: turn?.side,
      position: (guessed ? scene.turns[at + 1] : turn)?.before ?? scene.position,
      turns: scene.turns.slice(0, at + 1),
      guessesHidden: guessed ? null : at,
      marks: guessed ? gather(turn.guesses.map(order)) : null,
    });
    slider.ariaValueText = headline;
    back.ariaDisabled = step === 0;
    next.ariaDisabled = step === steps.length - 1;
  }

  addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && !event.altKey && !event.target.closest("input, .board, dialog")) go(step + by);
  }, { signal });
  table.element.classList.add("onlooker");
  redraw(table.dock, controls("replay", slider, [back, next], ".halves"));
  redraw(table.tools, h("a.button.quiet", { href: index ? `#/file/${id}` : "#/games" }, index ? "This file's games" : "Saved games"));
  go(Math.trunc(query.get("step")) || 0);
  return table.element;
}

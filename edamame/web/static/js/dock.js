// The controls under the board, for every moment but writing a clue.

import { api } from "./api.js";
import { button, h, percent } from "./dom.js";
import { openModelDialog } from "./model.js";

const row = (say, ...buttons) => h(".dock-row", h(".say", say), h(".buttons", buttons));

export function dockFor(game) {
  const { scene } = game;
  if (game.lookingBack) {
    return row(h("p", "This is the board as it stood for that clue."), button("Back to the game", () => game.inspect(null), { look: ".primary" }));
  }
  if (scene.outcome) return ending(scene);
  if (scene.stalled) return stalled(game);
  if (game.watching) return spectating(game);
  if (scene.actions.includes("guess") || scene.actions.includes("let")) {
    return [scene.actions.includes("guess") && guessing(game), scene.actions.includes("let") && partnerOffer(game), scene.thinking && row(progress(scene))];
  }
  return row(progress(scene));
}

export function progress({ thinking, headline }) {
  const steps = thinking?.steps.join(" · ");
  return h(".progress", h("span.beans", { "aria-hidden": true }, h("i"), h("i"), h("i")),
    h("p", steps || headline, thinking?.seconds > 0 && h("small", ` ${thinking.seconds} s`)));
}

function guessing(game) {
  const { scene, selected } = game;
  const left = scene.guesses_left === null ? "" : ` Guesses left: ${scene.guesses_left}.`;
  const hint = game.hint && " The figures are the lexicon's chances that a card is right.";
  return row(
    h("p", selected ? "Sure? A guess cannot be taken back." : "Pick a card, then confirm it.", h("small", left, hint)),
    button(selected ? `Guess ${selected}` : "Guess", () => game.move({ action: "guess", word: selected }),
      { look: ".primary.confirm", disabled: !selected, "data-key": "confirm" }),
    scene.phase === "guess" && button("Stop guessing", () => game.move({ action: "stop" }), { disabled: !scene.actions.includes("stop") }),
    button("Hint", () => game.showHint(), { look: ".quiet" }));
}

function partnerOffer(game) {
  const { confidence, calibrated, notice } = game.scene.partner_guess;
  return row(
    [
      h("p", "Your partner is ", h("strong", `${percent(confidence)} sure`), " of its next guess.",
        h("small", calibrated ? " That figure is calibrated." : " That is the model's own figure, not calibrated.")),
      notice && h("p.notice.warning", notice),
    ],
    button("Let it guess", () => game.move({ action: "let" })));
}

function stalled(game) {
  const { scene } = game;
  const offer = (action, label, look) => scene.actions.includes(action) && button(label, () => game.move({ action }), { look });
  return row(h("p.notice.warning", scene.stalled),
    offer("retry", "Try again", ".primary"),
    offer("lexicon", "Play the lexicon's clue"),
    offer("offline", "Go on with the lexicon"),
    offer("pass", "Pass the turn"),
    button("Model settings", openModelDialog, { look: ".quiet" }));
}

function spectating(game) {
  const step = () => {
    game.pause(true);
    return game.scene.thinking ? null : game.move({ action: "advance" });
  };
  return row(game.paused && !game.scene.thinking ? h("p", "Paused.") : progress(game.scene),
    button(game.paused ? "Play" : "Pause", () => game.pause(!game.paused), { look: ".primary", "data-key": "pause" }),
    button("Step", step));
}

function ending({ id, outcome, setup }) {
  const again = async () => {
    location.hash = `#/game/${(await api("POST", "/games", { ...setup, seed: "", wordlist_digest: "" })).id}`;
  };
  return row(h(".ending", { "data-won": outcome.won }, h("h2", outcome.title), h("p", outcome.detail)),
    button("Play again", again, { look: ".primary" }),
    h("a.button", { href: `#/replay/${id}` }, "Replay"),
    h("a.button.quiet", { href: `/api/games/${id}/record`, download: true }, "Download"));
}

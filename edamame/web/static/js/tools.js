// The tools above a game: who plays the AI's seats, the key, sharing and help.

import { dialog } from "./dialog.js";
import { button, field, form, h, icon, redraw, select, textbox } from "./dom.js";
import { howToPlay, KEYBOARD, policyChoices } from "./help.js";
import { boardLink } from "./home.js";
import { openModelDialog } from "./model.js";
import { policiesFor, server } from "./status.js";

export function toolsFor(game) {
  const { scene } = game;
  const tool = (key, picture, label, action, more) =>
    button([icon(picture), h("span", label)], action, { look: ".quiet", title: label, "data-key": key, ...more });
  // Those that go when the game ends come first, so that the rest stay where they are.
  return [
    !scene.outcome && tool("policy", "swap", "Change AI", () => choosePolicy(game)),
    game.hasKey && tool("hide", "eye", game.secrets ? "Hide key" : "Show key", () => game.hideKey(game.secrets), { "data-on": !game.secrets }),
    tool("share", "share", "Share board", () => share(scene)),
    tool("help", "help", "How to play", () => dialog("How to play", howToPlay(scene.setup), h("small", KEYBOARD))),
  ];
}

function choosePolicy(game) {
  const policyAtFirst = game.scene.policy;
  const policy = select(policyChoices(policiesFor(game.scene.duet)), policyAtFirst);
  const use = async () => {
    await game.usePolicy(policy.value);
    box.close();
  };
  const { ready } = server.status.model;
  const box = dialog("Who plays the AI's seats", form(".stack", use,
    field("AI policy", policy, ready ? "The change holds at once, even for a move that is being worked out." : "Only the lexicon can play until you add a model."),
    [h("button.primary", { type: "submit" }, "Use in this game"), button("Model settings", openModelDialog)]));
  // The choices on offer depend on the model, and the one marked may be changed in another tab.
  const stale = () => game.scene.outcome || game.scene.policy !== policyAtFirst || server.status.model.ready !== ready;
  const closed = new AbortController();
  box.addEventListener("close", () => closed.abort());
  for (const news of ["game", "change"]) server.addEventListener(news, () => stale() && box.close(), { signal: closed.signal });
}

function share({ setup }) {
  const link = textbox({ readonly: true, value: boardLink(setup) });
  const said = h("small", { role: "status" });
  const copy = async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      redraw(said, "Copied.");
    } catch {
      redraw(said, "This browser will not copy for the page. The link is selected: copy it yourself.");
    }
  };
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  const reach = local ? "so it opens only on a computer that runs Edamame at that same address" : "so it opens only for someone who can reach this server";
  const token = server.status.needs_token ? " It holds no access token: their browser must have opened the server's own link first." : "";
  const game = setup.table === "duet" ? "Duet" : "a classic game";
  const list = setup.wordlist ? `, with a copy of your word list “${setup.wordlist}”` : "";
  dialog("Share this board", h(".stack",
    field("Link", link, `It deals a new game with the same cards and key. It holds your own address, ${location.host}, ${reach}.${token}`),
    h(".buttons", button("Copy the link", copy, { look: ".primary" }), said),
    h("p", "Anyone with their own Edamame gets this board by dealing ", game, " with the seed ", h("strong", setup.seed), `${list}.`)));
}

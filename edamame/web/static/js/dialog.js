// Dialogs. An open one has an entry in the history, so that Back closes it and stays on the screen.

import { button, h } from "./dom.js";

// The entry outlives its dialog, since taking it back would race with whatever the player does next.
const onDialogEntry = () => Boolean(history.state?.dialog);
let here = { spare: onDialogEntry(), address: location.hash };

addEventListener("popstate", () => {
  const open = [...document.querySelectorAll("dialog[open]")];
  const wentNowhere = here.spare && !onDialogEntry() && here.address === location.hash && !open.length;
  here = { spare: onDialogEntry(), address: location.hash };
  open.forEach((box) => box.close());
  if (wentNowhere) history.back();
});

/** `until(signal)` closes the dialog when what it shows is no longer true. */
export function dialog(title, ...content) {
  const close = h("button.round", { "aria-label": "Close", onclick: () => box.close() }, "×");
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, h("header", h("h2", title), close), content);
  box.until = (signal) => {
    signal.addEventListener("abort", () => box.close());
    return box;
  };
  closeDialogs();
  if (!onDialogEntry()) history.pushState({ dialog: true }, "");
  here = { spare: true, address: location.hash };
  document.body.append(box);
  box.showModal();
  return box;
}

/** All of them, or those that hold a `part`. */
export const closeDialogs = (part = "*") => document.querySelectorAll(`dialog[open]:has(${part})`).forEach((box) => box.close());

export function confirmThen(question, label, action, { cost = "This cannot be undone.", refusal = "Keep it" } = {}) {
  const agree = async () => {
    box.close();
    await action();
  };
  const box = dialog(question, h("p", cost), h(".buttons", button(label, agree, { look: ".danger" }), button(refusal, () => box.close())));
  return box;
}

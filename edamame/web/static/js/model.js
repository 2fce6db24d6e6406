// The dialog for the player's key, server, models and prices.

import { api } from "./api.js";
import { button, checkbox, dialog, field, form, h, plural, redraw, textbox, tick } from "./dom.js";
import { keptKey, refreshStatus, server } from "./status.js";

const SOURCES = {
  none: () => "No model is set, so the built-in lexicon plays. It is instant and free.",
  environment: (model) => `Using ${model.address}, as the server was started. Its key, if it has one, is never sent to this page.`,
  typed: (model) => `Using ${model.address}, ${model.has_typed_key ? "with the key you typed" : "with no key"}.`,
  lost: () => "The server restarted, and the key you typed is gone. Type it again, or forget it.",
};
const ROLES = [["primary_model", "Primary model"], ["backup_model", "Backup model"], ["listener_model", "Listener model"]];

export function openModelDialog() {
  if (!server.status) return;
  const { model } = server.status;
  const key = textbox({ type: "password", maxlength: 1000, placeholder: model.has_typed_key ? "Kept for this address" : null });
  const address = textbox({ value: model.typed.base_url, maxlength: 500, placeholder: model.default_address, inputmode: "url" });
  const keep = checkbox(Boolean(keptKey.get()));
  const names = h("datalist", { id: "model-names" });
  const listed = h("small", { role: "status" });
  const rows = ROLES.map(([role, label]) => modelRow(role, label, model));
  const provider = () => ({ api_key: key.value, base_url: address.value });

  async function listModels() {
    redraw(listed, "Asking the provider…");
    try {
      const { models } = await api("POST", "/model/names", provider());
      redraw(names, models.map((value) => h("option", { value })));
      redraw(listed, `${plural(models.length, "model")} found. Pick one in a model box, or type any name.`);
    } catch (error) {
      redraw(listed, error.message);
    }
  }

  async function save() {
    const saved = await api("PUT", "/model", {
      ...provider(),
      ...Object.fromEntries(rows.map((row) => [row.role, row.name.value])),
      prices: Object.assign({}, ...rows.map((row) => row.price()).reverse()),
    });
    if (!keep.checked || !saved.has_typed_key) keptKey.set(null);
    else if (key.value.trim()) keptKey.set({ api_key: key.value, address: saved.address });
    await finish();
  }

  async function forget() {
    keptKey.set(null);
    await api("DELETE", "/model");
    await finish();
  }

  async function finish() {
    await refreshStatus();
    box.close();
  }

  const box = dialog("Your model", h("p.notice", SOURCES[model.source](model)), form(".stack", save, [
    field("API key", key, "Held in the server's memory, and sent only to the address below."),
    tick("Keep it in this tab too, to outlast a server restart", keep),
    field("Server address", address, "Any server that speaks OpenAI's API. A local one needs no key."),
    h(".buttons", button("List its models", listModels), listed),
    rows.map((row) => row.element),
    h("small", "Prices are yours to enter, in dollars per million tokens. Without them a game shows tokens only."),
    names,
  ], [
    h("button.primary", { type: "submit" }, "Save"),
    ["typed", "lost"].includes(model.source) && button("Forget key and address", forget),
  ]));
}

function modelRow(role, label, model) {
  const name = textbox({ value: model.typed[role], maxlength: 200, placeholder: model.defaults[role] ?? "the backup", list: "model-names" });
  const current = () => name.value.trim() || model.defaults[role];
  const known = model.typed.prices[current()];
  const [input, output] = ["input", "output"].map((side) =>
    h("input", { type: "number", min: 0, step: "any", value: known?.[side], "aria-label": `${label}, ${side} price` }));
  return {
    role,
    name,
    price: () => current() && (input.value || output.value) && { [current()]: { input: +input.value, output: +output.value } },
    element: h(".model-row", field(label, name), field("$ in", input), field("$ out", output)),
  };
}

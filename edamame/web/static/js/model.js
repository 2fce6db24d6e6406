// The dialog for the models: each role's name, server, key and options, and each model's prices.

import { api } from "./api.js";
import { dialog } from "./dialog.js";
import { button, checkbox, field, form, h, plural, redraw, textbox, tick, toast } from "./dom.js";
import { keptKeys, policiesFor, refreshStatus, server } from "./status.js";

const SOURCES = {
  none: () => "No model is set, so the built-in lexicon plays. It is instant and free.",
  environment: (model) => `Using ${model.address}, as the server was started. Its key, if it has one, is never sent to this page.`,
  typed: (model) => `Using ${model.address}, ${{ typed: "with the key you typed", environment: "with the server's own key" }[model.roles[0].key] ?? "with no key"}.`,
  lost: () => "The server restarted, and the key you typed is gone. Type it again, or forget it.",
};
const ROLES = {
  primary: { title: "Primary", job: "Its clues and guesses are played first." },
  backup: { title: "Backup", job: "It is asked at the same time, in case the primary fails.", follows: "primary" },
  listener: { title: "Listener", job: "It tries clues without seeing the key.", follows: "backup" },
};

export function openModelDialog() {
  if (!server.status) return;
  const { model } = server.status;
  const { game } = server;
  const keep = checkbox(Boolean(keptKeys.get()));
  const keepTick = tick("Keep it in this tab too, like any key below, to outlast a server restart", keep);
  const roles = model.roles.map((role, index) => roleFields(role, model, () => typedServers(), index === 0 && keepTick));
  const prices = priceTable(model.typed.prices, () => roles.map((role) => role.modelName()));
  const switchOver = game?.scene.policy === "offline" && checkbox(true);
  const typedServers = () => Object.assign({}, ...roles.map((role) => role.server()));

  async function save() {
    const typed = Object.assign(typedServers(), ...roles.map((role) => role.choices()));
    const saved = await api("PUT", "/model", { ...typed, prices: prices.read() });
    const kept = saved.roles.filter((role) => keep.checked && role.key === "typed").map(({ key_setting: name, address }) =>
      [name, typed[name].trim() ? { key: typed[name], address } : keptKeys.get()?.[name]]);
    keptKeys.set(kept.length ? Object.fromEntries(kept) : null);
    await refreshStatus();
    if (switchOver?.checked && saved.ready) await game.usePolicy(policiesFor(game.scene.duet).find((name) => name !== "offline"));
    await finish(saved.dropped);
  }

  async function forget() {
    keptKeys.set(null);
    await api("DELETE", "/model");
    await refreshStatus();
    await finish([]);
  }

  async function finish(notes) {
    box.close();
    if (notes.length) toast(notes.join(" "));
    await game?.refresh();
  }

  const editor = form(".stack", save, [
    switchOver && tick("Let the model take over from the lexicon in this game", switchOver),
    roles.map((role) => role.element),
    prices.element,
  ], [
    h("button.primary", { type: "submit" }, "Save"),
    ["typed", "lost"].includes(model.source) && button("Forget keys and addresses", forget),
  ]);
  editor.addEventListener("input", () => {
    let inherited = null;
    for (const role of roles) inherited = role.followAddress(inherited);
    prices.follow();
  });
  const box = dialog("Your model", model.problem && h("p.notice.warning", model.problem), h("p.notice", SOURCES[model.source](model)), editor);
}

function roleFields(role, model, typedServers, underKey) {
  const { title, job, follows } = ROLES[role.name];
  const [nameSetting, optionsSetting] = [`${role.name}_model`, `${role.name}_options`];
  const label = (text) => (follows ? `${title}'s ${text}` : text[0].toUpperCase() + text.slice(1));
  const names = h("datalist", { id: `${role.name}-names` });
  const name = textbox({ value: model.typed[nameSetting], maxlength: 200, placeholder: model.defaults[nameSetting] ?? "The backup's", list: names.id });
  const key = textbox({ type: "password", maxlength: 1000, placeholder: role.key === "typed" ? "Kept for this address" : null });
  const address = textbox({ value: model.typed[role.address_setting], maxlength: 500, placeholder: role.default_address ?? `The ${follows}'s`, inputmode: "url" });
  const options = textbox({ value: model.typed[optionsSetting], maxlength: 4000, placeholder: role.has_default_options ? "As the server was started" : '{"temperature": 0.2}' });
  const dropped = h(".stack", { role: "status" });
  const listed = h("small", { role: "status" });

  async function listModels() {
    redraw(listed, "Asking the server…");
    try {
      const { models } = await api("POST", `/model/names?role=${role.name}`, typedServers());
      redraw(names, models.map((value) => h("option", { value })));
      redraw(listed, `${plural(models.length, "model")} found. Pick one in the model box, or type any name.`);
    } catch (error) {
      redraw(listed, h("span.problem", error.message));
    }
    listed.scrollIntoView({ block: "nearest" });
  }

  /** Takes the address of the role before, and returns this role's. */
  function followAddress(inherited) {
    const now = address.value.trim().replace(/\/+$/, "") || role.default_address || inherited;
    const leavesKey = role.key !== "none" && now !== role.address && !key.value;
    key.placeholder = role.key === "typed" && !leavesKey ? "Kept for this address" : "";
    redraw(dropped, leavesKey && h("p.notice.warning", `The key for ${role.address} is dropped: it is never sent to another address. Type a key if this one needs it.`));
    return now;
  }

  const own = [
    h(".fields",
      field(label("server address"), address, "Any server that speaks OpenAI's API."),
      field(label("API key"), key, "Sent only to that address. A local server needs none.")),
    dropped,
    underKey,
    h(".buttons", button(follows ? `List the ${role.name}'s models` : "List its models", listModels), listed),
  ];
  const optionsField = field(label("request options"), options, "A JSON object that is merged into each request. null removes a parameter.");
  const nameField = field(`${title} model`, name, job);
  const unfolded = Boolean(options.value || (follows && (address.value || role.key !== "none")));
  return {
    followAddress,
    modelName: () => name.value.trim() || model.defaults[nameSetting],
    server: () => ({ [role.address_setting]: address.value, [role.key_setting]: key.value }),
    choices: () => ({ [nameSetting]: name.value, [optionsSetting]: options.value }),
    element: h("section.role.stack", { "aria-label": `The ${role.name}` }, names, !follows && own, nameField,
      h("details", { open: unfolded }, h("summary", follows ? "Its own server, key and options" : "Request options"), h(".stack", follows && own, optionsField))),
  };
}

/** A price is kept under its model's name, whichever role uses that model, if any does. */
function priceTable(saved, modelNames) {
  const rows = new Map();
  const list = h(".stack");
  const rowFor = (name) => {
    const known = Object.hasOwn(saved, name) ? saved[name] : {};
    const [input, output] = ["input", "output"].map((side) =>
      h("input", { type: "number", min: 0, max: 1e6, step: "any", value: known[side], placeholder: side === "input" ? "$ in" : "$ out", "aria-label": `${name}, ${side} price` }));
    return { input, output, element: h(".model-row", h("span", name), input, output) };
  };
  const shown = () => [...new Set(modelNames().filter(Boolean))];

  function follow() {
    for (const name of shown()) if (!rows.has(name)) rows.set(name, rowFor(name));
    const wanted = shown().map((name) => rows.get(name).element);
    if (wanted.length !== list.children.length || wanted.some((row, index) => row !== list.children[index])) redraw(list, wanted);
  }

  function read() {
    const prices = new Map(Object.entries(saved));
    for (const name of shown()) {
      const { input, output } = rows.get(name);
      if (input.value && output.value) prices.set(name, { input: +input.value, output: +output.value });
      else if (!input.value && !output.value) prices.delete(name);
      else {
        (input.value ? output : input).focus();
        throw new Error(`Give both prices of ${name}, or neither. Type 0 if one is free.`);
      }
    }
    return Object.fromEntries(prices);
  }

  follow();
  const help = "In dollars per million tokens, in and out. Without them a game shows tokens only.";
  return { follow, read, element: h("section.role.stack", h("div", h("h3", "Prices"), h("small", help)), list) };
}

// The dialog for the models: each role's name, server, key and options, and each model's prices.

import { api } from "./api.js";
import { dialog } from "./dialog.js";
import { button, checkbox, errorText, field, form, h, plural, redraw, textbox, tick, toast, warnings } from "./dom.js";
import { keptKeys, noteKeys, policiesFor, refreshStatus, server } from "./status.js";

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

const CHANGED = "The settings were changed elsewhere, so nothing was saved. Here they are, with what you typed. Check them, and try again.";

export async function openModelDialog() {
  await refreshStatus().then(() => showDialog(), (error) => toast(errorText(error)));
}

/** The dialog belongs to one revision of the settings. `earlier` is one that a newer revision overtook. */
function showDialog(earlier) {
  const { model } = server.status;
  const { game } = server;
  const keep = checkbox(earlier?.keep ?? Object.keys(keptKeys()).length > 0);
  const keepTick = tick("Keep it in this tab too, like any key below, to outlast a server restart", keep);
  const roles = model.roles.map((role, index) => roleFields(role, model, () => typedServers(), index === 0 && keepTick));
  const prices = priceTable(model.typed.prices, () => roles.map((role) => role.modelName()));
  const switchOver = game?.scene.policy === "offline" && checkbox(true);
  const typedServers = () => Object.assign({}, ...roles.map((role) => role.server()));

  /** Returns null if the settings have changed since, and then shows them afresh. */
  async function send(...request) {
    const answer = await api(...request).catch((error) => {
      if (error.status !== 412) throw error;
      return null;
    });
    await refreshStatus();
    if (!answer) showDialog({ editor, model, keep: keep.checked });
    return answer;
  }

  async function save() {
    const typed = Object.assign(typedServers(), ...roles.map((role) => role.choices()));
    if (keep.checked) roles.forEach((role) => role.requireKeyToKeep());
    const saved = await send("PUT", "/model", { ...typed, prices: prices.read(), revision: model.revision });
    if (!saved) return;
    noteKeys(typed, keep.checked);
    if (switchOver?.checked && saved.ready && !game.scene.outcome) await game.usePolicy(policiesFor(game.scene.duet).find((name) => name !== "offline"));
    await finish(saved.dropped);
  }

  async function forget() {
    if (await send("DELETE", `/model?revision=${model.revision}`)) await finish([]);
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
  const follow = () => {
    let inherited = null;
    for (const role of roles) inherited = role.followAddress(inherited);
    prices.follow();
  };
  editor.addEventListener("input", follow);
  if (earlier) carryOver(earlier, editor, model, follow);
  const box = dialog("Your model", warnings([earlier && CHANGED, model.problem].filter(Boolean)), h("p.notice", SOURCES[model.source](model)), editor);
}

/** What was typed into the earlier dialog, less any key whose address has changed under it. */
function carryOver(earlier, editor, model, follow) {
  const moved = model.roles.some((role, index) => role.address !== earlier.model.roles[index].address);
  for (const { name, value, defaultValue, type } of earlier.editor.querySelectorAll("input[name]")) {
    const box = editor.elements.namedItem(name);
    if (box && value !== defaultValue && !(moved && type === "password")) box.value = value;
    follow(); // a model's name brings its price boxes
  }
}

function roleFields(role, model, typedServers, underKey) {
  const { title, job, follows } = ROLES[role.name];
  const [nameSetting, optionsSetting] = [`${role.name}_model`, `${role.name}_options`];
  const label = (text) => (follows ? `${title}'s ${text}` : text[0].toUpperCase() + text.slice(1));
  const names = h("datalist", { id: `${role.name}-names` });
  const name = textbox({ name: nameSetting, value: model.typed[nameSetting], maxlength: 200, placeholder: model.defaults[nameSetting] ?? "The backup's", list: names.id });
  const key = textbox({ name: role.key_setting, type: "password", maxlength: 1000, placeholder: role.key === "typed" ? "Kept for this address" : null });
  const address = textbox({ name: role.address_setting, value: model.typed[role.address_setting], maxlength: 500, placeholder: role.default_address ?? `The ${follows}'s`, inputmode: "url" });
  const options = textbox({ name: optionsSetting, value: model.typed[optionsSetting], maxlength: 4000, placeholder: role.has_default_options ? "As the server was started" : '{"temperature": 0.2}' });
  const dropped = h(".stack", { role: "status" });
  const listed = h("small", { role: "status" });

  async function listModels() {
    redraw(listed, "Asking the server…");
    try {
      const { models } = await api("POST", `/model/names?role=${role.name}`, typedServers());
      redraw(names, models.map((value) => h("option", { value })));
      redraw(listed, `${plural(models.length, "model")} found. Pick one in the model box, or type any name.`);
    } catch (error) {
      redraw(listed, h("span.problem", errorText(error)));
    }
    listed.scrollIntoView({ block: "nearest" });
  }

  const forgetList = () => [names, listed].forEach((part) => redraw(part));
  for (const box of [address, key]) box.addEventListener("input", forgetList);

  /** Takes the address of the role before, and returns this role's. */
  function followAddress(inherited) {
    const now = address.value.trim().replace(/\/+$/, "") || role.default_address || inherited;
    const leavesKey = role.key !== "none" && now !== role.address && !key.value;
    key.placeholder = role.key === "typed" && !leavesKey ? "Kept for this address" : "";
    redraw(dropped, leavesKey && h("p.notice.warning", `The key for ${role.address} is dropped: it is never sent to another address. Type a key if this one needs it.`));
    return now;
  }

  /** The page never gets a saved key back, so it can keep only one that is typed now. */
  function requireKeyToKeep() {
    if (role.key !== "typed" || key.value.trim() || dropped.firstChild || keptKeys()[role.key_setting]) return;
    key.closest("details")?.setAttribute("open", "");
    key.focus();
    throw new Error(`To keep the ${role.name}'s key in this tab, type it again. The server never sends a key back.`);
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
    requireKeyToKeep,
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
      h("input", { name: `${side} price of ${name}`, type: "number", min: 0, max: 1e6, step: "any", value: known[side], placeholder: side === "input" ? "$ in" : "$ out", "aria-label": `${name}, ${side} price` }));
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

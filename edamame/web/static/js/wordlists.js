// The player's own word lists. What a file gives is shown before it is saved.

import { api, latest, size, upload } from "./api.js";
import { chip } from "./board.js";
import { confirmThen } from "./dialog.js";
import { button, errorText, field, form, h, options, plural, redraw, textbox } from "./dom.js";
import { damagedRow } from "./library.js";
import { refreshStatus, server, watchStatus } from "./status.js";
import { draft } from "./storage.js";

const typing = draft("wordlist");

export function wordListsScreen({ signal }) {
  const { limits } = server.status;
  const lists = h(".stack");
  const result = h(".stack", { role: "status" });
  const title = h("h2");
  const name = textbox({ required: true, maxlength: 60 });
  const words = h("textarea", { rows: 6, spellcheck: "false", placeholder: "otter, lantern, ice cream…", oninput: sourceChanged });
  const file = h("input", { type: "file", onchange: fileChosen });
  const removeFile = button("Remove the file", () => {
    file.value = "";
    fileChosen();
    file.focus();
  }, { look: ".link" });
  const column = h("select", { onchange: () => preview() });
  const columnField = field("The column that holds the cards", column);
  const read = h(".stack", { role: "status" });
  const previewed = h("section.preview.stack", { "aria-label": "Preview" }, columnField, read);
  const cancel = button("Cancel", () => start(null));
  let editing = null;
  let nameOfFile = "";

  const typed = () => Boolean(file.files[0] || words.value.trim());
  const preview = latest(async () => typed() && send("/wordlists/preview", { edits: !file.files[0] && editing?.id }), showReading, (error) => {
    previewed.hidden = false;
    redraw(read, h("p.problem", errorText(error)));
    reveal();
  });
  // Only for a file: the page must not move under someone who is typing.
  const reveal = () => file.files[0] && document.activeElement !== words && previewed.scrollIntoView({ block: "nearest" });

  function send(path, query) {
    if (file.files[0] && words.value.trim()) throw new Error("Give the words in the box or in a file, not both: empty the box, or remove the file.");
    const given = Object.entries({ ...query, column: column.value }).filter(([, value]) => value);
    return upload(`${path}?${new URLSearchParams(given)}`, file.files[0] ?? new Blob([words.value]), limits.word_list_bytes);
  }

  function fileChosen() {
    const untouched = !name.value || name.value === nameOfFile;
    nameOfFile = file.files[0]?.name.replace(/\.\w+$/, "").slice(0, name.maxLength) ?? "";
    if (untouched) name.value = nameOfFile;
    sourceChanged();
  }

  function sourceChanged() {
    redraw(column);
    columnField.hidden = true;
    removeFile.hidden = !file.files[0];
    preview();
  }

  function showReading(reading) {
    previewed.hidden = !reading;
    if (!reading) return;
    const { columns, question, count, left_out: leftOut, last_words: last } = reading;
    const between = count - reading.words.length - last.length;
    const choices = columns.map(({ number, name: header, sample }) => [number, `${header || `Column ${number}`}: ${sample.join(", ")}…`]);
    const chosen = column.value || (question ? "" : reading.column ?? "all");
    redraw(column, columns.length > 0 && options([...(chosen ? [] : [["", "Choose one"]]), ...choices, ["all", "Every column"]], chosen));
    columnField.hidden = !columns.length;
    redraw(read, question ? h("p.notice.warning", question[0].toUpperCase() + question.slice(1)) : [
      h("p", h("strong", `${plural(count, "word")} read.`), leftOut.length > 0 && ` Left out: ${leftOut.join("; ")}.`),
      h("span.chips", reading.words.map((word) => chip(word)), between > 0 && h("small", `… ${between.toLocaleString("en")} more …`), last.map((word) => chip(word))),
    ]);
    reveal();
  }

  function draw() {
    const { wordlists, damaged_wordlists: damaged } = server.status;
    redraw(lists,
      damaged.length > 0 && h("ul.rows", damaged.map((broken) => damagedRow(broken, () => remove("this list's file", broken)))),
      wordlists.length
        ? h("ul.rows", wordlists.map((list) => h("li",
          h(".about", h("strong", list.name), h("small", plural(list.count, "word"))),
          h(".buttons", button("Edit", () => edit(list)), button("Delete", () => remove(`the list “${list.name}”`, list), { look: ".quiet" })))))
        : h(".panel.empty", h("p", "No lists yet. A list that you save here is offered for every new game.")));
  }

  /** `list` is the one to edit, or null for a new one. */
  function start(list, text = "", typedName = list?.name ?? "") {
    editing = list;
    editor.reset();
    name.value = typedName;
    words.value = text;
    cancel.hidden = !list;
    previewed.hidden = true;
    redraw(title, list ? `Edit “${list.name}”` : "Add a list");
    keepDraft();
    sourceChanged();
  }

  const keepDraft = () => typing.set(editing || words.value ? { editing, text: words.value, name: name.value } : null);

  async function edit({ id }) {
    const { words: saved, ...list } = await api("GET", `/wordlists/${id}`);
    redraw(result);
    start(list, saved.join("\n"));
    name.focus();
  }

  function remove(what, { id }) {
    confirmThen(`Delete ${what}?`, "Delete it", () => api("DELETE", `/wordlists/${encodeURIComponent(id)}`).then(() => redraw(result)).then(refreshStatus));
  }

  async function save() {
    redraw(result);
    const saved = await send("/wordlists", { name: name.value, edits: editing?.id, digest: editing?.digest, from_file: Boolean(file.files[0]) });
    await refreshStatus();
    start(null);
    redraw(result,
      h("p.notice", `Saved “${saved.name}”, with ${plural(saved.count, "word")}.`, saved.left_out.length > 0 && ` Left out: ${saved.left_out.join("; ")}.`),
      saved.notes.length > 0 && h("ul.notice.warning", saved.notes.map((note) => h("li", note))));
    result.scrollIntoView({ block: "nearest" });
  }

  const editor = form(".panel.stack", save, [
    title,
    field("Name", name),
    field("Words", words, `25 to ${plural(limits.words_in_a_list, "word")}, with commas or line ends between them.`),
    field("Or a text, CSV or JSON file", file, [`Up to ${size(limits.word_list_bytes)}. `, removeFile]),
    previewed,
  ], [h("button.primary", { type: "submit" }, "Save the list"), cancel]);

  const kept = typing.get();
  editor.addEventListener("input", keepDraft);
  watchStatus((status) => [status.wordlists, status.damaged_wordlists], draw, signal);
  start(kept?.editing ?? null, kept?.text, kept?.name);
  draw();
  return h(".page", h("h1", "Word lists"), h(".split", editor, h(".stack", result, lists)));
}

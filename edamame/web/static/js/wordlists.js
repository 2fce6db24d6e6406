// The player's own word lists. What a file gives is shown before it is saved.

import { api, size, upload } from "./api.js";
import { chip } from "./board.js";
import { confirmThen } from "./dialog.js";
import { button, field, form, h, latest, options, plural, redraw, textbox } from "./dom.js";
import { damagedRow } from "./library.js";
import { refreshStatus, server } from "./status.js";

export function wordListsScreen() {
  const { limits } = server.status;
  const lists = h(".stack");
  const result = h(".stack", { role: "status" });
  const title = h("h2");
  const name = textbox({ required: true, maxlength: 60 });
  const words = h("textarea", { rows: 6, spellcheck: "false", placeholder: "otter, lantern, ice cream…", oninput: sourceChanged });
  const file = h("input", { type: "file", onchange: fileChosen });
  const column = h("select", { onchange: () => preview() });
  const columnField = field("The column that holds the cards", column);
  const read = h(".stack", { role: "status" });
  const previewed = h("section.preview.stack", { "aria-label": "Preview" }, columnField, read);
  const cancel = button("Cancel", () => start(null));
  let editing = null;

  const typed = () => Boolean(file.files[0] || words.value.trim());
  const preview = latest(async () => typed() && send("/wordlists/preview", {}), showReading, (error) => {
    previewed.hidden = false;
    redraw(read, h("p.problem", error.message));
    reveal();
  });
  // Only for a file: the page must not move under someone who is typing.
  const reveal = () => file.files[0] && document.activeElement !== words && previewed.scrollIntoView({ block: "nearest" });

  function send(path, query) {
    if (file.files[0] && words.value.trim()) throw new Error("Give the words in the box or in a file, not both.");
    const given = Object.entries({ ...query, column: column.value }).filter(([, value]) => value);
    return upload(`${path}?${new URLSearchParams(given)}`, file.files[0] ?? new Blob([words.value]), limits.word_list_bytes);
  }

  function fileChosen() {
    name.value ||= file.files[0]?.name.replace(/\.\w+$/, "") ?? "";
    sourceChanged();
  }

  function sourceChanged() {
    redraw(column);
    columnField.hidden = true;
    preview();
  }

  function showReading(reading) {
    previewed.hidden = !reading;
    if (!reading) return;
    const { columns, question, count, left_out: leftOut } = reading;
    const choices = columns.map(({ number, name: header, sample }) => [number, `${header || `Column ${number}`}: ${sample.join(", ")}…`]);
    const chosen = column.value || (question ? "" : reading.column ?? "all");
    redraw(column, columns.length > 0 && options([...(chosen ? [] : [["", "Choose one"]]), ...choices, ["all", "Every column"]], chosen));
    columnField.hidden = !columns.length;
    redraw(read, question ? h("p.notice.warning", question[0].toUpperCase() + question.slice(1)) : [
      h("p", h("strong", `${plural(count, "word")} read.`), leftOut.length > 0 && ` Left out: ${leftOut.join("; ")}.`),
      h("span.chips", reading.words.map((word) => chip(word)), count > reading.words.length && h("small", `and ${(count - reading.words.length).toLocaleString("en")} more`)),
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
  function start(list) {
    editing = list;
    editor.reset();
    name.value = list?.name ?? "";
    cancel.hidden = !list;
    previewed.hidden = true;
    redraw(title, list ? `Edit “${list.name}”` : "Add a list");
    sourceChanged();
  }

  async function edit(list) {
    const saved = await api("GET", `/wordlists/${list.id}`);
    start(list);
    words.value = saved.words.join("\n");
    name.focus();
  }

  function remove(what, { id }) {
    confirmThen(`Delete ${what}?`, "Delete it", () => api("DELETE", `/wordlists/${encodeURIComponent(id)}`).then(refreshStatus).then(draw));
  }

  async function save() {
    redraw(result);
    const saved = await send("/wordlists", { name: name.value, edits: editing?.id });
    await refreshStatus();
    draw();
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
    field("Or a text, CSV or JSON file", file, `Up to ${size(limits.word_list_bytes)}.`),
    previewed,
  ], [h("button.primary", { type: "submit" }, "Save the list"), cancel]);

  start(null);
  draw();
  return h(".page", h("h1", "Word lists"), h(".split", editor, h(".stack", result, lists)));
}

// The player's own word lists.

import { api, size, upload } from "./api.js";
import { button, confirmThen, field, form, h, plural, redraw, textbox } from "./dom.js";
import { refreshStatus, server } from "./status.js";

export function wordListsScreen() {
  const { limits } = server.status;
  const lists = h(".stack");
  const result = h(".stack", { role: "status" });
  const name = textbox({ required: true, maxlength: 60 });
  const words = h("textarea", { rows: 8, spellcheck: "false", placeholder: "otter, lantern, ice cream…" });
  const file = h("input", { type: "file", onchange: () => (name.value ||= file.files[0]?.name.replace(/\.\w+$/, "") ?? "") });
  let editing = null;

  function draw() {
    const { wordlists, wordlist_problems: problems } = server.status;
    redraw(lists,
      problems.map((problem) => h("p.notice.warning", problem)),
      wordlists.length
        ? h("ul.rows", wordlists.map((list) => h("li",
          h(".about", h("strong", list.name), h("small", plural(list.count, "word"))),
          h(".buttons", button("Edit", () => edit(list)), button("Delete", () => remove(list), { look: ".quiet" })))))
        : h(".panel.empty", h("p", "No lists yet. A list that you save here is offered for every new game.")));
  }

  async function edit(list) {
    words.value = (await api("GET", `/wordlists/${list.id}`)).words.join("\n");
    editing = name.value = list.name;
    file.value = "";
    words.focus();
  }

  function remove(list) {
    confirmThen(`Delete the list “${list.name}”?`, "Delete it", () => api("DELETE", `/wordlists/${list.id}`).then(refreshStatus).then(draw));
  }

  async function save() {
    redraw(result);
    if (file.files[0] && words.value.trim()) throw new Error("Give the words in the box or in a file, not both.");
    const query = new URLSearchParams({ name: name.value, replace: name.value === editing });
    const saved = await upload(`/wordlists?${query}`, file.files[0] ?? new Blob([words.value]), limits.word_list_bytes);
    await refreshStatus();
    draw();
    editor.reset();
    editing = null;
    redraw(result, h("p.notice", `Saved “${saved.name}”, with ${plural(saved.count, "word")}.`),
      saved.notes.length > 0 && h("ul.notice.warning", saved.notes.map((note) => h("li", note))));
  }

  const editor = form(".panel.stack", save, [
    h("h2", "Add a list"),
    field("Name", name),
    field("Words", words, `25 to ${plural(limits.words_in_a_list, "word")}, with commas or line ends between them.`),
    field("Or a text or CSV file", file, `Up to ${size(limits.word_list_bytes)}.`),
  ], h("button.primary", { type: "submit" }, "Save the list"));

  draw();
  return h(".page", h("h1", "Word lists"), h(".split", editor, h(".stack", result, lists)));
}

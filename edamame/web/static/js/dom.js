// Building blocks. Text enters the page only as text nodes, so no word can become markup.

/** h("button.primary", {onclick}, "Deal"). Children that are null or false are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (tag === "button") element.type = "button";
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((c) => c != null && c !== false && c !== "");

/** Replace an element's children, and keep the focus on the one with the same data-key. */
export function redraw(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function icon(name) {
  const create = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = create("svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(create("use")).setAttribute("href", `#i-${name === "Civilian" ? "Bystander" : name}`);
  return svg;
}

/** A button that acts once for a double click, and reports its own failure. */
export function button(label, action, { look = "", ...attributes } = {}) {
  const act = once(action);
  const onclick = (event) => event.detail !== 2 && act();
  const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
  return h(`button${look}`, { "data-key": label, onclick, onkeydown, ...attributes }, label);
}

/** A form that submits once at a time, and shows its failure above its buttons. */
export function form(selector, submit, fields, buttons) {
  const problem = h("p.problem", { role: "alert" });
  const act = once(submit, (message) => redraw(problem, message));
  const onsubmit = (event) => {
    event.preventDefault();
    redraw(problem);
    act();
  };
  return h(`form${selector}`, { onsubmit }, fields, problem, h(".buttons", buttons));
}

function once(action, report = toast) {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    try {
      await action();
    } catch (error) {
      report(error.message);
    } finally {
      running = false;
    }
  };
}

let fieldCount = 0;

export function field(label, control, help) {
  control.id ||= `field-${++fieldCount}`;
  const note = help && h("small", { id: `${control.id}-help` }, help);
  if (note) control.setAttribute("aria-describedby", note.id);
  return h(".field", h("label", { for: control.id }, label), control, note);
}

export const tick = (label, box) => h("label.tick", box, h("span", label));
export const checkbox = (checked) => h("input", { type: "checkbox", checked });
export const textbox = (attributes) =>
  h("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

/** `options` is a list of [value, label]. */
export const options = (choices, chosen) =>
  choices.map(([value, label]) => h("option", { value, selected: String(value) === String(chosen) }, label));
export const select = (choices, chosen) => h("select", options(choices, chosen));

export function dialog(title, ...content) {
  const close = h("button.round", { "aria-label": "Close", onclick: () => box.close() }, "×");
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, h("header", h("h2", title), close), content);
  document.body.append(box);
  box.showModal();
  return box;
}

export function confirmThen(question, label, action) {
  const agree = async () => {
    box.close();
    await action();
  };
  const box = dialog(question, h("p", "This cannot be undone."),
    h(".buttons", button(label, agree, { look: ".danger" }), button("Keep it", () => box.close())));
}

let toastTimer;

export function toast(message) {
  const place = document.getElementById("toast");
  redraw(place, h("p", message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => redraw(place), 6000);
}

export const announce = (message) => redraw(document.getElementById("announcer"), message);

export function percent(chance) {
  if (chance < 0.001) return "under 0.1%";
  if (chance > 0.995) return "over 99%";
  return `${(chance * 100).toFixed(chance < 0.1 ? 1 : 0)}%`;
}

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Runs `ask` once the input has settled, and `show`s only the answer to the latest call. */
export function latest(ask, show, fail) {
  let calls = 0;
  return () => {
    const call = ++calls;
    const ifLatest = (then) => (result) => call === calls && then(result);
    setTimeout(() => call === calls && ask().then(ifLatest(show), ifLatest(fail)), 150);
  };
}

/** A value in the browser's storage, which may be switched off or hold anything. */
export function stored(name, area = "localStorage") {
  const key = `edamame.1.${name}`;
  return {
    get() {
      try {
        return JSON.parse(window[area].getItem(key));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, JSON.stringify(value));
      } catch {
        toast("This browser's storage is off, so that will not outlast a reload.");
      }
    },
  };
}

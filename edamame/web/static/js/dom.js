// Building blocks. Text enters the page only as text nodes, so no word can become markup.

/** h("button.primary", {onclick}, "Deal"). Children that are null or false are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (tag === "button") element.type = "button";
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) listen(element, name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((c) => c != null && c !== false && c !== "");

function listen(element, type, handler) {
  element.handlers ??= {};
  if (!(type in element.handlers)) element.addEventListener(type, (event) => element.handlers[type]?.(event));
  element.handlers[type] = handler;
}

export const redraw = (element, ...children) => element.replaceChildren(...present(children));

/**
 * Like redraw, but what is on the page stays there and is brought up to date, so that no focus,
 * press or scroll position is lost. The children are only a pattern: keep no reference to them.
 * An element with a data-key is matched by it, and any other by its place.
 */
export function patch(element, ...children) {
  let next = element.firstChild;
  const dropUntil = (kept) => {
    while (next !== kept) {
      const gone = next;
      next = next.nextSibling;
      gone.remove();
    }
  };
  for (const child of present(children)) {
    const wanted = child instanceof Node ? child : new Text(child);
    const key = wanted.dataset?.key;
    const matches = (node) => node.nodeName === wanted.nodeName && node.dataset?.key === key;
    let found = next;
    while (key && found && !matches(found)) found = found.nextSibling;
    if (found && matches(found)) {
      dropUntil(found);
      next = found.nextSibling;
      imitate(found, wanted);
    } else element.insertBefore(wanted, next);
  }
  dropUntil(null);
}

function imitate(node, pattern) {
  if (node instanceof Text) {
    if (node.data !== pattern.data) node.data = pattern.data;
    return;
  }
  for (const name of node.getAttributeNames()) if (!pattern.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of pattern.attributes) {
    if (name === "style") node.style.cssText = value; // the content security policy forbids the attribute
    else if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  for (const type of Object.keys({ ...node.handlers, ...pattern.handlers })) listen(node, type, pattern.handlers?.[type]);
  patch(node, [...pattern.childNodes]);
}

export function icon(name) {
  const create = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = create("svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(create("use")).setAttribute("href", `#i-${name === "Civilian" ? "Bystander" : name}`);
  return svg;
}

/** A button that reports its own failure. It acts once for a double click, unless it `repeats`. One that is `off` keeps its focus. */
export function button(label, action, { look = "", off = false, repeats = false, ...attributes } = {}) {
  const act = repeats ? action : once(action);
  const onclick = (event) => !off && (repeats || event.detail !== 2) && act();
  const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
  return h(`button${look}`, { "data-key": label, "aria-disabled": off || null, onclick, onkeydown, ...attributes }, label);
}

/** An error's message. One about an outage is marked, and the page takes it away when the server is back. */
export const errorText = ({ status, message }) => h("span", { "data-outage": status === 0 }, message);

/** A form that submits once at a time. Any failure shows beside its buttons, and any field at fault is brought into sight. */
export function form(selector, submit, fields, buttons) {
  const problem = h("p.problem", { role: "alert" });
  const report = (message) => {
    redraw(problem, message);
    const box = problem.closest("dialog");
    if (!box) return problem.scrollIntoView({ block: "nearest" });
    // A dialog's footer is always in sight, but has just grown over the fields.
    const footer = problem.parentElement;
    box.style.setProperty("--footer", `${footer.offsetHeight}px`);
    if (!footer.contains(document.activeElement)) document.activeElement.scrollIntoView({ block: "nearest" });
  };
  const act = once(submit, report);
  const onsubmit = (event) => {
    event.preventDefault();
    const invalid = event.target.querySelector(":is(input, select, textarea):invalid");
    redraw(problem);
    if (!invalid) return act();
    const folded = invalid.closest("details");
    if (folded) folded.open = true;
    invalid.focus();
    report(`${invalid.ariaLabel ?? invalid.labels[0].textContent}: ${invalid.validationMessage}`);
  };
  return h(`form${selector}`, { onsubmit, oninput: () => redraw(problem), novalidate: true }, fields, h("footer", problem, h(".buttons", buttons)));
}

function once(action, report = toast) {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    try {
      await action();
    } catch (error) {
      report(errorText(error));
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

let toastTimer;

export function toast(message) {
  const place = document.getElementById("toast");
  redraw(place, h("p", message));
  place.hidePopover?.(); // shown anew, it lies above any open dialog
  place.showPopover?.();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => redraw(place), 6000);
}

export function clearOutageErrors() {
  for (const text of document.querySelectorAll("[data-outage]")) (text.closest("#toast p") ?? text).remove();
}

export const announce = (message) => redraw(document.getElementById("announcer"), message);

/** The one scale for a chance, as in edamame/chances.py. */
export function percent(chance) {
  if (chance < 0.01) return "under 1%";
  return chance > 0.99 ? "over 99%" : `${Math.round(chance * 100)}%`;
}

export const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);
export const warnings = (notes) => notes.map((note) => h("p.notice.warning", note));
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Keep part of a screen's state in its address, where a reload finds it. */
export function remember(values) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  history.replaceState(history.state, "", location.hash.split("?")[0] + (query.size ? `?${query}` : ""));
}

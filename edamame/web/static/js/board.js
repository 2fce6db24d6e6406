// The grid of cards. It draws what it is given, and knows no rule.

import { h, icon, redraw } from "./dom.js";

const COLUMNS = 5;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };
const NAMES = { Civilian: "Bystander" };

export const kindName = (kind) => NAMES[kind] ?? kind;
export const chip = (word, kind, ...more) =>
  h("span.chip", { "data-kind": kind }, kind && icon(kind), word, kind && h("span.unseen", ` (${kindName(kind)})`), more);

/**
 * A card is {word, covered, top, bottom, marks, enabled, selected, faded, fatal}. `top` and `bottom` are
 * its two edges, each {kind, label, owner, bystander}; a mark is {look, whose, text, icon, spoken}.
 */
export class Board {
  element = h(".board", { role: "group", "aria-label": "Board", onkeydown: (event) => this.#move(event) });
  #buttons = [];

  constructor(onPick = () => {}) {
    this.onPick = onPick;
  }

  draw(cards) {
    if (cards.length !== this.#buttons.length) {
      this.#buttons = cards.map((_, index) => this.#newCard(index));
      redraw(this.element, this.#buttons);
    }
    cards.forEach((card, index) => drawCard(this.#buttons[index], card));
  }

  focus(word) {
    this.#buttons.find((card) => (word ? card.dataset.word === word : card.tabIndex === 0))?.focus();
  }

  // One tab stop for the whole board; the arrow keys do the rest.
  #newCard(index) {
    const card = h("button.card", {
      tabindex: index === 0 ? 0 : -1,
      onfocus: () => this.#buttons.forEach((other) => (other.tabIndex = other === card ? 0 : -1)),
      onclick: (event) => card.ariaDisabled !== "true" && this.onPick(card.dataset.word, event),
    });
    return card;
  }

  #move(event) {
    const from = this.#buttons.indexOf(document.activeElement);
    const to = { Home: 0, End: this.#buttons.length - 1 }[event.key] ?? from + STEPS[event.key];
    if (Number.isNaN(to) || event.altKey) return;
    event.preventDefault();
    this.#buttons[to]?.focus();
  }
}

function drawCard(element, card) {
  const drawn = JSON.stringify(card);
  if (element.drawn === drawn) return; // a redraw under the pointer would swallow its click
  const { word, covered, top = {}, bottom = {}, marks = [] } = card;
  element.classList.toggle("turning", Boolean(element.drawn && covered && !element.dataset.covered));
  element.drawn = drawn;
  Object.assign(element.dataset, { word, covered: covered ?? "", kind: covered ?? card.tint ?? "" });
  element.classList.toggle("faded", Boolean(card.faded));
  element.classList.toggle("fatal", Boolean(card.fatal));
  element.classList.toggle("target", marks.some((mark) => mark.look === "target"));
  element.ariaDisabled = !card.enabled;
  element.ariaPressed = card.selected ?? null;
  element.ariaLabel = [
    word,
    covered && `covered: ${card.coveredLabel ?? kindName(covered)}`,
    ...[bottom, top].map(spokenEdge),
    ...marks.map((mark) => mark.spoken),
  ].filter(Boolean).join(", ");
  element.style.setProperty("--width", lineWidth(word));
  element.style.setProperty("--lines", word.includes(" ") ? 2 : 1);
  redraw(element,
    edge(top, "up"),
    h("span.word", word),
    edge(covered && !bottom.kind ? { kind: covered, label: card.coveredLabel } : bottom, "down"),
    marks.length > 0 && h("span.marks", marks.map(markBadge)));
}

export const markBadge = (mark) =>
  h("span.mark", { "data-look": mark.look }, mark.icon && icon(mark.icon), mark.whose && h("span.whose", mark.whose), mark.text);

function edge({ kind, label, bystander }, direction) {
  return h(`span.edge.${direction}`, { "data-kind": kind },
    kind && [icon(kind), h("span.name", label ?? kindName(kind))],
    bystander && bystanderToken(direction));
}

export const bystanderToken = (direction) => h("span.token", icon("Bystander"), icon(direction));

function spokenEdge({ kind, label, owner, bystander }) {
  const side = owner ? ` on ${owner} side` : "";
  if (bystander) return `marked as a bystander${side}`;
  return kind && `${label ?? kindName(kind)}${side}`;
}

const ruler = document.createElement("canvas").getContext("2d");
// Read once: reading a style in the middle of a redraw makes the browser lay the board out again.
ruler.font = `700 100px ${getComputedStyle(document.body).fontFamily}`;

/** The width in ems that a card's longest line needs. The style sheet sizes the type from it. */
function lineWidth(word) {
  const ems = (text) => ruler.measureText(text).width / 100;
  return Math.max(...word.split(" ").map(ems), ems(word) / 2).toFixed(2);
}

// Carry the advisor's marks over an edit of its words.

const SIMILAR = 0.5;

/**
 * Returns {cards, lost, fresh}. A word keeps the mark of the card that it spells, corrects or replaces.
 * `lost` are the marked cards that no word took over; `fresh` says that this is another board altogether.
 */
export function carryMarks(old, words) {
  const origins = words.map((word) => old.findIndex((card) => card.word === word));
  const free = (index) => index >= 0 && index < old.length && !origins.includes(index);
  const pairs = words.flatMap((word, to) => old.map((card, from) => ({ from, to, likeness: likeness(card.word, word) })))
    .filter((pair) => pair.likeness >= SIMILAR)
    .sort((a, b) => b.likeness - a.likeness || Math.abs(a.from - a.to) - Math.abs(b.from - b.to));
  const same = origins.filter((from) => from >= 0).length;
  const corrected = pairs.filter(({ from, to }) => from === to && origins[to] < 0).length;
  const fresh = same + corrected < Math.min(old.length, words.length) / 2;
  if (fresh) return { cards: words.map(blank), lost: [], fresh };

  // Where as many words stand between two unchanged cards as before, each has its place on the key card.
  for (let to = 0; to < words.length; to++) {
    if (origins[to] >= 0 || (to > 0 && origins[to - 1] < 0)) continue;
    const end = origins.findIndex((from, index) => index > to && from >= 0);
    const [start, length] = [(origins[to - 1] ?? -1) + 1, (end < 0 ? words.length : end) - to];
    const gap = Array.from({ length }, (_, step) => start + step);
    const movedAway = (from, step) => pairs.some((pair) => pair.from === from && pair.to !== to + step && origins[pair.to] < 0)
      && likeness(old[from].word, words[to + step]) < SIMILAR;
    if (start + length === (origins[end] ?? old.length) && gap.every(free) && !gap.some(movedAway)) origins.splice(to, length, ...gap);
  }
  // Of two cards that were joined, the marked one counts.
  const marked = (card) => card.role !== "neutral" || card.covered;
  const joined = pairs.filter(({ from, to }) => marked(old[from]) && words[to].split(" ").includes(old[from].word));
  for (const { from, to } of [...joined, ...pairs]) if (origins[to] < 0 && free(from)) origins[to] = from;

  const cards = words.map((word, to) => ({ ...(old[origins[to]] ?? blank(word)), word }));
  const joinedAlike = (card) => cards.some(({ word, role }) => role === card.role && word.split(" ").includes(card.word));
  return { cards, fresh, lost: old.filter((card, from) => free(from) && marked(card) && !joinedAlike(card)) };
}

const blank = (word) => ({ word, role: "neutral", covered: false });

/** From 0 to 1: the share of letters that need no edit. A phrase is like each of its words. */
function likeness(a, b) {
  if (a.split(" ").includes(b) || b.split(" ").includes(a)) return 0.9;
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] !== b[j])));
    row = next;
  }
  return 1 - row[b.length] / Math.max(a.length, b.length);
}

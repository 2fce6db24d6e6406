// When a focused control leaves the page, the browser drops the focus. This picks it up again.

export function keepFocus(screen) {
  let path = [];
  document.addEventListener("focusin", (event) => (path = event.composedPath()));
  new MutationObserver(() => {
    const [last] = path;
    const dropped = last && [last, document.body].includes(document.activeElement) && !(last.isConnected && last.getClientRects().length);
    if (dropped) successor(path, screen).focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden"] });
}

/** At a table, the clue box or the board. Elsewhere, the nearest part of the page that is left. */
function successor(path, screen) {
  const dialog = document.querySelector("dialog[open]");
  const typing = matchMedia("(pointer: fine)").matches && screen.querySelector(".clue-form input"); // a phone would raise its keyboard
  const atTable = !dialog && (typing || screen.querySelector(".card[tabindex='0']"));
  if (atTable) return atTable;
  const within = dialog ?? screen;
  const place = path.find((node) => node instanceof Element && within.contains(node) && node.getClientRects().length) ?? within;
  if (place.tabIndex < 0) place.tabIndex = -1;
  return place;
}

// What the browser keeps: shared by all tabs in localStorage, or for one tab in sessionStorage.

import { toast } from "./dom.js";

const unsaved = new Map(); // stands in for storage that is off

/** A value in the browser's storage, which may be switched off or hold anything. */
export function stored(name, area = "localStorage") {
  const key = `edamame.1.${name}`;
  return {
    /** Calls `changed` when another tab sets the value. */
    watch: (changed, signal) => addEventListener("storage", (event) => event.key === key && changed(), { signal }),
    get() {
      if (unsaved.has(key)) return unsaved.get(key);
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
        if (!unsaved.size && value !== null) toast("This browser's storage is off, so that will not outlast a reload.");
        unsaved.set(key, value);
      }
    },
  };
}

/** What is being typed in this tab, kept for a reload. */
export const draft = (name) => stored(`draft.${name}`, "sessionStorage");

/** How one game is shown, in every tab: {keyHidden, paused}. */
export const gameView = (id) => stored(`game.${id}`);

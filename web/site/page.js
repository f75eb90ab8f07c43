// What the player calls. Whatever it shows here is set as text, since names in a scene can hold anything.

import { description, failure, game } from "./elements.js";
import { endStart } from "./transfers.js";

export { chooseFiles, download, fetchFile, nextFiles } from "./transfers.js";

let isUsed = false;
let isUnsaved = false;

export function canvas() {
  return game;
}

export function width() {
  return game.clientWidth;
}

/** The file that the link names, or else the one that the site was built with. */
export function scene() {
  return new URLSearchParams(location.search).get("scene") || document.documentElement.dataset.scene || undefined;
}

export function started() {
  endStart();
  game.focus();
  new ResizeObserver(matchPixels).observe(game);
}

/** When Chromium's developer tools imitate a phone, they tell eframe a size in the wrong pixels. */
function matchPixels() {
  const [across, down] = [game.clientWidth * devicePixelRatio, game.clientHeight * devicePixelRatio];
  if (Math.abs(game.width - across) > devicePixelRatio + 1) {
    Object.assign(game, { width: Math.round(across), height: Math.round(down) });
  }
}

/**
 * Says why the player cannot go on. The first cause stays.
 * @param {string} message
 */
export function fail(message) {
  endStart();
  failure.textContent ||= message;
  failure.hidden = false;
}

/** @param {string} message */
export function warn(message) {
  console.warn("%s", message);
}

/** @param {unknown} error */
export function describe(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Called in every frame.
 * @param {string} title
 * @param {string} shown
 * @param {boolean} hasUnsavedEdits
 */
export function report(title, shown, hasUnsavedEdits) {
  if (document.title !== title) document.title = title;
  if (description.textContent !== shown) description.textContent = shown;
  isUnsaved = hasUnsavedEdits;
}

/** Whether the user has pressed anything, after which a page may make sounds. */
export function hasBeenUsed() {
  return navigator.userActivation?.hasBeenActive ?? isUsed;
}

/**
 * Keeps the browser from acting on a key that is the game's: F1 is not for help here, nor Ctrl+D for a bookmark.
 * It keeps reloading, the address bar, the clipboard, the full screen and its developer tools.
 * @param {KeyboardEvent} event
 */
function claimKey(event) {
  const isBrowsers = event.ctrlKey || event.metaKey ? /^[rlcxvi]$/i : /^F1[12]$/;
  const isTyped = event.target !== game && !/^F\d/.test(event.key);
  if (!isTyped && !isBrowsers.test(event.key)) event.preventDefault();
}

addEventListener("keydown", claimKey, { capture: true });
for (const type of ["keydown", "pointerup"]) {
  addEventListener(type, () => (isUsed = true), { capture: true });
}
addEventListener("beforeunload", (event) => {
  if (isUnsaved) event.preventDefault();
});
game.addEventListener("webglcontextlost", () => fail("The browser has taken WebGL away. Load the page again."));

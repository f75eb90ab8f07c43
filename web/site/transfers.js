// Files on their way to the page and from it.

import { chooser, loading, loadingProgress, loadingWhat } from "./elements.js";

/** The default of the limit `file_bytes`, beyond which no scene is read. */
const MOST_BYTES = 64 << 20;

/** @type {Set<{ what: string, done: number, total: number }>} */
const loads = new Set();
let isStarting = true;

export function endStart() {
  isStarting = false;
  showProgress();
}

function showProgress() {
  const all = [...loads];
  loading.hidden = all.length === 0 && !isStarting;
  loadingWhat.textContent = all[0] ? `Loading ${all[0].what}` : "Starting";
  if (all.length > 0 && all.every(({ done, total }) => total >= done && total > 0)) {
    loadingProgress.max = all.reduce((sum, { total }) => sum + total, 0);
    loadingProgress.value = all.reduce((sum, { done }) => sum + done, 0);
  } else {
    loadingProgress.removeAttribute("value");
  }
}

/**
 * Fetches a file of this site, and shows the progress. Gives `null` if there is none.
 * @param {URL} address
 * @param {string} what
 * @param {number} [total] its length, since a host that compresses it does not say
 */
export async function load(address, what, total) {
  const progress = { what, done: 0, total: total ?? 0 };
  loads.add(progress);
  showProgress();
  try {
    // The mode refuses a redirect to another site too. The host is asked whether a cached copy still holds.
    const response = await fetch(address, { mode: "same-origin", cache: "no-cache" });
    // Some hosts answer for a missing file with their front page.
    if (response.status === 404 || (response.ok && response.headers.get("Content-Type")?.startsWith("text/html"))) {
      return null;
    }
    if (!response.ok || !response.body) throw new Error(`the site answered with the status ${response.status}`);
    progress.total ||= Number(response.headers.get("Content-Length"));
    const counter = new TransformStream({
      transform(chunk, stream) {
        progress.done += chunk.length;
        if (progress.done > MOST_BYTES) throw new Error(`it is longer than ${MOST_BYTES} bytes`);
        showProgress();
        stream.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
  } catch (error) {
    // Reading a response hides the cause.
    throw progress.done > MOST_BYTES ? new Error(`it is longer than ${MOST_BYTES} bytes`) : error;
  } finally {
    loads.delete(progress);
    showProgress();
  }
}

/**
 * A path is never read as an address, so `#`, `?` and `%` are parts of a name.
 * @param {string} path from the page's folder, or with a `/` from the site's top
 */
export function fetchFile(path) {
  const steps = path.split(/[/\\]+/).map(encodeURIComponent);
  return load(new URL(steps.join("/"), location.href), path);
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @typedef {[path: string, file: File]} PlacedFile */

/** @type {(files: Promise<PlacedFile[]>) => void} */
let deliver = () => {};

/**
 * Waits until the user drops or chooses files, and reads them.
 * @returns {Promise<[string, Uint8Array][]>}
 */
export async function nextFiles() {
  /** @type {PlacedFile[]} */
  const files = await new Promise((resolve) => (deliver = resolve));
  if (files.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error(`they are longer than ${MOST_BYTES} bytes`);
  }
  return Promise.all(files.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer())]));
}

export function chooseFiles() {
  chooser.click();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<PlacedFile[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [[entry.fullPath.slice(1), await new Promise(file.file.bind(file))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise(reader.readEntries.bind(reader));
    if (some.length === 0) return files.flat();
    files.push(...(await Promise.all(some.filter(({ name }) => !name.startsWith(".")).map(filesIn))));
  }
}

/** @param {File} file */
function atTop(file) {
  return /** @type {PlacedFile} */ ([file.name, file]);
}

chooser.addEventListener("change", () => {
  deliver(Promise.resolve([...(chooser.files ?? [])].map(atTop)));
  chooser.value = "";
});

// These come before eframe's own listeners, which know nothing of folders.
addEventListener("dragover", (event) => event.preventDefault(), { capture: true });
addEventListener(
  "drop",
  (event) => {
    event.preventDefault();
    event.stopPropagation();
    const dropped = [...(event.dataTransfer?.items ?? [])].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesIn(entry) : file ? [atTop(file)] : [];
    });
    deliver(Promise.all(dropped).then((all) => all.flat()));
  },
  { capture: true },
);

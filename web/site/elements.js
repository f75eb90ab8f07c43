// The elements of index.html.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks its element "${id}"`);
  return found;
}

export const game = element("game", HTMLCanvasElement);
export const loading = element("loading", HTMLElement);
export const loadingWhat = element("loading-what", HTMLElement);
export const loadingProgress = element("loading-progress", HTMLProgressElement);
export const failure = element("failure", HTMLElement);
export const description = element("description", HTMLElement);
export const chooser = element("chooser", HTMLInputElement);

// Checks that the game can be played here, and loads the player.

import { describe, fail, scene } from "./page.js";
import { load } from "./transfers.js";

/** Asked of a canvas of its own, since a canvas keeps the options of its first context. */
function hasWebGl() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

async function start() {
  if (typeof WebAssembly !== "object") {
    return fail("This game needs WebAssembly, which this browser lacks or has switched off.");
  }
  if (!hasWebGl()) {
    return fail("This game needs WebGL 2, which this browser lacks or has switched off.");
  }
  // A scheme, a drive or two slashes would name another host.
  if (/^\s*([a-z][a-z0-9+.-]*:|[/\\]{2})/i.test(scene() ?? "")) {
    return fail(`?scene= takes the path of a file on this site, and "${scene()}" is not one.`);
  }
  const address = new URL("becs_bg.wasm", import.meta.url);
  const [player, wasm] = await Promise.all([
    import(new URL("becs.js", import.meta.url).href),
    load(address, "the player", Number(document.documentElement.dataset.bytes)),
  ]);
  if (!wasm) {
    return fail("The player did not load: the site has no file becs_bg.wasm.");
  }
  await player.default({ module_or_path: wasm });
}

start().catch((error) => fail(`The player did not load: ${describe(error)}`));

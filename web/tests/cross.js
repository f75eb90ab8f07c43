// The command line of becs-cross as WebAssembly: `cross.js FOLDER record|verify FILE`.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";

const [folder = "", command, file = ""] = argv.slice(2);
const module = readFileSync(join(folder, "cross.js"), "base64");
const cross = await import(`data:text/javascript;base64,${module}`);
cross.initSync({ module: readFileSync(join(folder, "cross_bg.wasm")) });
if (command === "record") {
  writeFileSync(file, cross.record());
} else {
  console.log(cross.verify(readFileSync(file)));
}

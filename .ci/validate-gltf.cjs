// Arguments come in pairs: a model, and the model that it was made from or "".
const fs = require("fs/promises");
const path = require("path");
const validator = require("gltf-validator");

async function errors(file) {
  const read = async (name) => new Uint8Array(await fs.readFile(name));
  const report = await validator.validateBytes(await read(file), {
    maxIssues: 0,
    externalResourceFunction: (uri) => read(path.join(path.dirname(file), decodeURIComponent(uri))),
  });
  return report.issues.messages.filter(({ severity }) => severity === 0);
}

async function main(files) {
  let added = 0;
  for (let at = 0; at < files.length; at += 2) {
    const key = ({ code, pointer }) => `${code} at ${pointer}`;
    const known = files[at + 1] ? (await errors(files[at + 1])).map(key) : [];
    for (const error of (await errors(files[at])).filter((error) => !known.includes(key(error)))) {
      console.error(`${path.basename(files[at])}: ${key(error)}: ${error.message}`);
      added += 1;
    }
  }
  console.log(`${files.length / 2} models, ${added} new errors`);
  process.exitCode = added > 0 ? 1 : 0;
}

main(process.argv.slice(2));

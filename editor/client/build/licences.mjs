import { readdirSync, readFileSync } from "node:fs";
import { emit, sources } from "./bundle.mjs";

const PACKAGE = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE = /^(licen[cs]e|copying|notice|third.?party)/i;

/** Writes the notices of every package that has code, a style or a font in the build. */
export function writeLicences() {
  const folders = new Set([...sources].flatMap((file) => PACKAGE.exec(file.replace(/^\w+:/, "")) ?? []));
  const byText = new Map();
  for (const folder of [...folders].sort()) {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`));
    const text =
      noticesIn(folder) || `The package declares the licence ${license}, and includes no text of it.`;
    byText.set(text, [...(byText.get(text) ?? []), `${name} ${version} (${license})`]);
  }
  const entries = [...byText].map(([text, packages]) => `${packages.join("\n")}\n\n${text}\n`);
  const heading = "TablaCognita's editor includes the following software and fonts.\n";
  return emit("third-party-licences.txt", [heading, ...entries].join(`\n${"=".repeat(80)}\n`));
}

function noticesIn(folder) {
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && NOTICE.test(file.name),
  );
  return files.map(({ name }) => readFileSync(`${folder}/${name}`, "utf8").trim()).join("\n\n");
}

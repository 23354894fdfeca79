import { existsSync } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";
import { DIST, outputFiles } from "./bundle.mjs";

/** A name with a hash in it always has the same content. */
export const isHashed = (file) => /^[^/]+-[0-9A-Z]{8}\.\w+$/.test(file);

/** Compresses each hashed file once, however many builds make it again. */
export async function compress({ preloads, scripts }) {
  const engine = [...outputFiles].filter((file) => file.startsWith("engine-"));
  const loadedFirst = new Set([...preloads, ...scripts, ...engine]);
  const files = [...outputFiles].filter((file) => isHashed(file) && /\.(m?js|css|wasm|svg)$/.test(file));
  await Promise.all(files.map((file) => compressFile(path.join(DIST, file), loadedFirst.has(file))));
  for (const file of files) outputFiles.add(`${file}.br`);
}

async function compressFile(file, isLoadedFirst) {
  if (existsSync(`${file}.br`)) return;
  const bytes = await readFile(file);
  // The top levels take many times as long, to save a tenth. That is worth it for what every visitor waits for.
  const params = { [constants.BROTLI_PARAM_QUALITY]: isLoadedFirst ? 11 : bytes.length > 2e6 ? 5 : 9 };
  await writeFile(`${file}.br`, await promisify(brotliCompress)(bytes, { params }));
}

export async function removeLeftovers() {
  for (const entry of await readdir(DIST, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.isFile() && !outputFiles.has(path.relative(DIST, file))) await rm(file);
  }
}

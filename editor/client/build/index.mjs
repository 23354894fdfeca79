// Bundles the client into editor/static/dist, with a manifest that tells the pages what to load.
import { rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { build } from "esbuild";

const outdir = "../static/dist";
const entryPoints = { main: "src/main.ts", site: "src/ui/site.css" };

await rm(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints,
  outdir,
  entryNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2023",
  minify: true,
  sourcemap: process.env.SOURCEMAP ? "linked" : false,
  metafile: true,
  logLevel: "warning",
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty", ".svg": "file" },
});

function staticImports(output, found = new Set()) {
  for (const { path, kind } of metafile.outputs[output].imports) {
    if (kind === "import-statement" && !found.has(path)) staticImports(path, found.add(path));
  }
  return found;
}

const manifest = {};
for (const [name, source] of Object.entries(entryPoints)) {
  const [file, { cssBundle }] = Object.entries(metafile.outputs).find(([, out]) => out.entryPoint === source);
  const names = (files) => files.filter(Boolean).map((file) => path.basename(file));
  manifest[name] = file.endsWith(".css")
    ? { styles: names([file]), preloads: [], scripts: [] }
    : { styles: names([cssBundle]), preloads: names([...staticImports(file)]), scripts: names([file]) };
}
await writeFile(`${outdir}/manifest.json`, JSON.stringify(manifest));

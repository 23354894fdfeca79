import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { build } from "esbuild";

export const DIST = path.resolve("../static/dist");
export const DIST_URL = "/static/dist";

/** The files that this build has written, relative to DIST, and the source files that went into them. */
export const outputFiles = new Set();
export const sources = new Set();

const OPTIONS = {
  outdir: DIST,
  publicPath: DIST_URL,
  entryNames: "[name]-[hash]",
  chunkNames: "[name]-[hash]",
  bundle: true,
  format: "esm",
  target: "es2023",
  minify: true,
  legalComments: "none",
  sourcemap: process.env.SOURCEMAP ? "linked" : false,
  metafile: true,
  logLevel: "warning",
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty", ".svg": "file" },
};

/** Runs esbuild with the project's options. Gives its `metafile.outputs`, by path from DIST. */
export async function bundle({ plugins = [], ...options }) {
  const { metafile } = await build({ ...OPTIONS, ...options, plugins: [importSuffixes, ...plugins] });
  const outputs = Object.entries(metafile.outputs).map(([file, about]) => [path.relative(DIST, file), about]);
  for (const [file, { inputs }] of outputs) {
    outputFiles.add(file);
    for (const [input, { bytesInOutput }] of Object.entries(inputs)) if (bytesInOutput) sources.add(input);
  }
  return Object.fromEntries(outputs);
}

export async function emit(file, content) {
  await mkdir(path.dirname(path.join(DIST, file)), { recursive: true });
  await writeFile(path.join(DIST, file), content);
  outputFiles.add(file);
}

/**
 * Importing "x?url" gives the address of a copy of the file, "x?worker" or "x?module" that of a bundle of
 * its own, and "x?text" the file's text.
 */
const importSuffixes = {
  name: "addresses",
  setup(plugin) {
    plugin.onResolve(
      { filter: /\?(url|worker|module|text)$/ },
      async ({ path: request, resolveDir, kind }) => {
        const [name, namespace] = request.split("?");
        const { path: file, errors } = await plugin.resolve(name, { resolveDir, kind });
        return { path: path.relative(".", file), namespace, errors };
      },
    );
    plugin.onLoad({ filter: /./, namespace: "url" }, ({ path: file }) =>
      addressOf(file, { loader: { [path.extname(file)]: "copy" } }),
    );
    plugin.onLoad({ filter: /./, namespace: "module" }, ({ path: file }) => addressOf(file));
    // Some packages use the DOM, unless they are told that they are in a worker.
    plugin.onLoad({ filter: /./, namespace: "worker" }, ({ path: file }) =>
      addressOf(file, { conditions: ["worker", "module"] }),
    );
    plugin.onLoad({ filter: /./, namespace: "text" }, async ({ path: file }) => ({
      contents: await readFile(file),
      loader: "text",
    }));
  },
};

async function addressOf(file, options) {
  const outputs = await bundle({ entryPoints: [`./${file}`], ...options });
  const output = Object.keys(outputs).find(
    (name) => name.startsWith(`${path.parse(file).name}-`) && !name.endsWith(".map"),
  );
  return { contents: `${DIST_URL}/${output}`, loader: "text" };
}

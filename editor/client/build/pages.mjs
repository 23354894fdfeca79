import { readdirSync } from "node:fs";
import path from "node:path";
import { bundle, outputFiles } from "./bundle.mjs";

/**
 * CodeMirror's language packages import its autocompletion for features that we don't use, which would pull it into
 * the first load. This resolves their import to a separate copy, which is then dropped as unused.
 */
const separateCompletion = {
  name: "completion-apart",
  setup(plugin) {
    plugin.onResolve({ filter: /^@codemirror\/autocomplete$/ }, async ({ path: name, importer, kind }) => {
      if (!importer.includes("node_modules")) return;
      return { ...(await plugin.resolve(name, { resolveDir: ".", kind })), suffix: "?for-languages" };
    });
  },
};

/** Dynamic imports that must not depend on the page, since workers load them too. */
const ALSO_IN_WORKERS = /\/(engine|legacy-encoding)$/;

/**
 * esbuild makes a chunk for each set of entry points that share code, which would cut the first load into sixty small
 * files. This makes every dynamic import depend on the whole page, so that it stays in a few large chunks, which
 * compress far better.
 */
const dependOnPage = (page) => ({
  name: "after-page",
  setup(plugin) {
    plugin.onResolve({ filter: /^\./ }, async ({ path: name, importer, resolveDir, kind }) => {
      if (kind !== "dynamic-import" || ALSO_IN_WORKERS.test(name) || importer.includes("node_modules"))
        return;
      const { path: file, errors } = await plugin.resolve(name, { resolveDir, kind: "import-statement" });
      return { path: path.relative(".", file), namespace: "after-page", errors };
    });
    plugin.onLoad({ filter: /./, namespace: "after-page" }, ({ path: file }) => ({
      contents: `import "./${page}"; export * from ${JSON.stringify(path.resolve(file))};`,
      resolveDir: ".",
    }));
  },
});

/** Bundles what the templates load with `{% bundle "NAME" %}`, and says which tags each needs. */
export async function buildPages() {
  const entryPoints = { main: "src/main.ts", site: "src/ui/site.css" };
  for (const file of readdirSync("src", { recursive: true })) {
    if (file.endsWith(".page.ts"))
      entryPoints[path.basename(file, ".page.ts")] = path.posix.join("src", file);
  }
  const pages = Object.entries(entryPoints).map(async ([name, source]) => {
    const outputs = await bundle({
      entryPoints: { [name]: source },
      splitting: true,
      plugins: [separateCompletion, dependOnPage(source)],
    });
    // The page's own style sheet has all the rules, so nothing loads these.
    for (const { entryPoint, cssBundle } of Object.values(outputs))
      if (cssBundle && entryPoint !== source) outputFiles.delete(path.basename(cssBundle));
    return [name, tagsOf(source, outputs)];
  });
  return Object.fromEntries(await Promise.all(pages));
}

function tagsOf(source, outputs) {
  const [file, { cssBundle }] = Object.entries(outputs).find(([, about]) => about.entryPoint === source);
  if (file.endsWith(".css")) return { styles: [file], preloads: [], scripts: [] };
  const styles = cssBundle ? [path.basename(cssBundle)] : [];
  return { styles, preloads: [...staticImports(file, outputs)], scripts: [file] };
}

function staticImports(file, outputs, found = new Set()) {
  for (const { path: imported, kind } of outputs[file].imports) {
    const name = path.basename(imported);
    if (kind === "import-statement" && !found.has(name)) staticImports(name, outputs, found.add(name));
  }
  return found;
}

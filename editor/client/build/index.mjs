// Builds the client into editor/static/dist. Each module in parts/ adds what one feature needs.
import { existsSync, readdirSync } from "node:fs";
import { emit } from "./bundle.mjs";
import { compress, removeLeftovers } from "./finish.mjs";
import { buildPages } from "./pages.mjs";

const parts = (existsSync("build/parts") ? readdirSync("build/parts") : []).map(async (file) =>
  (await import(`./parts/${file}`)).default(),
);
const [manifest] = await Promise.all([buildPages(), ...parts]);
await compress();
await removeLeftovers();
// Last, because make takes it as proof of a whole build.
await emit("manifest.json", JSON.stringify(manifest));

// Builds the client into editor/static/dist. Each module in parts/ adds what one feature needs.
import { readdirSync } from "node:fs";
import { emit } from "./bundle.mjs";
import { compress, removeLeftovers } from "./finish.mjs";
import { writeLicences } from "./licences.mjs";
import { buildPages } from "./pages.mjs";
import { writeRelease } from "./release.mjs";

const parts = readdirSync("build/parts").map(async (file) => (await import(`./parts/${file}`)).default());
const [pages] = await Promise.all([buildPages(), ...parts]);
const release = await writeRelease();
await Promise.all([compress(), writeLicences()]);
await removeLeftovers();
// Last, because make takes it as proof of a whole build.
await emit("manifest.json", JSON.stringify({ pages, release }));

import { createHash } from "node:crypto";
import { DIST_URL, emit, outputFiles } from "./bundle.mjs";
import { isHashed } from "./finish.mjs";

/** Too large, or too seldom used, to fetch for everyone: the embedding runtime, and fonts for other scripts. */
const ON_DEMAND = /\.(wasm|zip)$|-(cyrillic|greek|vietnamese|latin-ext)-/;
/** Loaded only for some documents, so they are kept after the rest. */
const HEAVY = /^(diagram|maths|code|library-worker|model-worker|multi-byte)-|^KaTeX_/;

const tierOf = (file) => (ON_DEMAND.test(file) ? "onDemand" : HEAVY.test(file) ? "heavy" : "essential");

/** Lists this build's files for the service worker, and gives the list's address. */
export async function writeRelease() {
  const files = [...outputFiles].filter(isHashed).sort();
  const tiers = { essential: [], heavy: [], onDemand: [] };
  for (const file of files) tiers[tierOf(file)].push(`${DIST_URL}/${file}`);
  const list = JSON.stringify(tiers);
  const name = `release-${createHash("sha256").update(list).digest("hex").slice(0, 8).toUpperCase()}.json`;
  await emit(name, list);
  return `${DIST_URL}/${name}`;
}

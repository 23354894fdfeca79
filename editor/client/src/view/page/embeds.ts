// The preview's renderers. A worker lays out diagrams and colours code, which would hold up typing and scrolling.
import type { Remote } from "comlink";
import { Listeners } from "../../base/listeners";
import { Recent } from "../../base/recent";
import { startThread } from "../../base/threads";
import type { Engine } from "../../preview/engine";
import { draw, isLoaded, prepare } from "../../preview/renderers";
import type { Embed, Theme } from "../../preview/types";

const fromWorker = new Recent<string, string | null>(300);
const asked = new Set<string>();
const keyOf = ({ kind, variant, source }: Embed, theme: Theme) => `${kind} ${variant} ${theme} ${source}`;
const isForWorker = ({ kind }: Embed) => kind === "diagram" || kind === "code";
let engine: Promise<Remote<Engine>> | undefined;

export const coloursArrived = new Listeners();

/** Undefined until `load` has done its work. Null leaves the source showing. */
export function drawnNow(embed: Embed, theme: Theme): string | null | undefined {
  if (isForWorker(embed)) return fromWorker.get(keyOf(embed, theme));
  return isLoaded(embed) ? draw(embed, theme) : undefined;
}

/** If the server is out of reach, the source stays, as it does in the preview. */
export async function load(embed: Embed, theme: Theme): Promise<void> {
  if (!isForWorker(embed)) return prepare([embed], theme);
  engine ??= import("../../preview/engine").then(
    async ({ address }) => (await startThread<Engine>(address)).api,
  );
  try {
    fromWorker.set(keyOf(embed, theme), await (await engine).drawOne(embed, theme));
  } catch {
    engine = undefined;
  }
}

/**
 * As highlight.js's HTML, or undefined until the colours arrive. Code that is being edited is coloured here and now,
 * or it would flicker with each key.
 */
export function coloured(embed: Embed, isEdited: boolean): string | null | undefined {
  if (isEdited && isLoaded(embed)) return draw(embed, "light");
  if (isEdited) void prepare([embed], "light");
  const key = keyOf(embed, "light");
  if (!fromWorker.has(key) && !asked.has(key)) {
    asked.add(key);
    void load(embed, "light").then(() => {
      asked.delete(key);
      if (fromWorker.has(key)) coloursArrived.notify();
    });
  }
  return fromWorker.get(key);
}

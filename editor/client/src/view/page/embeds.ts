// The preview's renderers, for what must be drawn at once if it can be.
import { signal } from "@preact/signals-core";
import type { Remote } from "comlink";
import { Recent } from "../../base/recent";
import { startThread } from "../../base/threads";
import type { Engine } from "../../preview/engine";
import { draw, isLoaded, prepare } from "../../preview/renderers";
import type { Embed, Theme } from "../../preview/types";

const diagrams = new Recent<string, string | null>(100);
const keyOf = ({ source }: Embed, theme: Theme) => `${theme} ${source}`;
let engine: Promise<Remote<Engine>> | undefined;
let isLoadingColours = false;

/** Turns true once code can be coloured. */
export const canColour = signal(false);

/** Undefined until `load` has done its work. Null leaves the source showing. */
export function drawnNow(embed: Embed, theme: Theme): string | null | undefined {
  if (embed.kind === "diagram") return diagrams.get(keyOf(embed, theme));
  return isLoaded(embed) ? draw(embed, theme) : undefined;
}

/** Laying out a diagram takes long enough to be felt, so a worker does it. If that fails, the source stays. */
export async function load(embed: Embed, theme: Theme): Promise<void> {
  if (embed.kind !== "diagram") return prepare([embed], theme);
  engine ??= import("../../preview/engine").then(
    async ({ address }) => (await startThread<Engine>(address)).api,
  );
  try {
    diagrams.set(keyOf(embed, theme), await (await engine).drawOne(embed, theme));
  } catch {
    engine = undefined;
  }
}

/** As highlight.js's HTML. */
export function coloured(embed: Embed): string | null {
  const html = drawnNow(embed, "light");
  if (html === undefined && !isLoadingColours) {
    isLoadingColours = true;
    void load(embed, "light").then(() => {
      isLoadingColours = false;
      canColour.value = isLoaded(embed);
    });
  }
  return html ?? null;
}

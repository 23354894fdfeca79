import mermaid from "mermaid";
import type { Embed } from "../types";

const OPTIONS = { config: { theme: "auto", securityLevel: "strict" }, placeholders: true } as const;

/** Loads the parts of Mermaid that this diagram needs. `render` reports what is wrong with it. */
export async function prepare({ source }: Embed): Promise<void> {
  await mermaid.prepare(source, OPTIONS).catch(() => {});
}

/** As an image, in which an SVG runs no script, fetches nothing and styles only itself. */
export function render({ source }: Embed): string {
  const { svg, width, height } = mermaid.renderSync(source, OPTIONS);
  const address = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  // The SVG's own title is out of a screen reader's reach in an image. It is already escaped as text.
  const label = /<title[^>]*>([^<"]+)</.exec(svg)?.[1] ?? "Diagram";
  return `<img class="diagram" alt="${label}" width="${Math.ceil(width)}" height="${Math.ceil(height)}" src="${address}">`;
}

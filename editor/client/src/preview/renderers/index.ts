import { Recent } from "../../base/recent";
import { markdown } from "../markdown/syntax";
import type { Embed, Theme } from "../types";
import code from "./code.ts?module";
import diagram from "./diagram.ts?module";
import emoji from "./emoji.ts?module";
import maths from "./maths.ts?module";

interface Renderer {
  prepare?(embed: Embed): Promise<void>;
  render(embed: Embed, theme: Theme): string | null;
}

const ADDRESSES = { code, diagram, emoji, maths };
const REMEMBERED = 500;

const loaded = new Map<Embed["kind"], Renderer>();
const drawn = new Recent<string, string | null>(REMEMBERED);

const keyOf = ({ kind, variant, firstNumber, source }: Embed, theme: Theme) =>
  `${kind} ${variant} ${firstNumber} ${theme} ${source}`;

/** Loads what `draw` needs for these. If the server is out of reach, their source is shown instead. */
export async function prepare(embeds: Embed[], theme: Theme): Promise<void> {
  const preparing = embeds.map(async (embed) => {
    if (drawn.has(keyOf(embed, theme))) return;
    const renderer: Renderer = loaded.get(embed.kind) ?? (await import(ADDRESSES[embed.kind]));
    loaded.set(embed.kind, renderer);
    await renderer.prepare?.(embed);
  });
  await Promise.allSettled(preparing);
}

export const isLoaded = ({ kind }: Embed) => loaded.has(kind);

export function draw(embed: Embed, theme: Theme): string | null {
  const renderer = loaded.get(embed.kind);
  if (!renderer) return null;
  const key = keyOf(embed, theme);
  const html = drawn.get(key) ?? attempt(renderer, embed, theme);
  drawn.set(key, html);
  return html;
}

function attempt(renderer: Renderer, embed: Embed, theme: Theme): string | null {
  try {
    return renderer.render(embed, theme);
  } catch (error) {
    const [message, source] = [(error as Error).message, embed.source].map(markdown.utils.escapeHtml);
    return `<span class="failure"><strong>${message}</strong>${source}</span>`;
  }
}

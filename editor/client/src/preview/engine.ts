// All the Markdown work, bundled once. A worker runs it for the preview, and the page imports it to export.
import { serve } from "../base/threads";
import { MarkdownDocument } from "./markdown/document";
import { draw, prepare } from "./renderers";
import type { Edit, Embed, Reach, Rendered, Theme } from "./types";

export { draw, MarkdownDocument, prepare };

/** Of this chunk. A worker that starts from it shares the page's copy of markdown-it. */
export const address = import.meta.url;

export interface Update {
  /** Whether the edits start from an empty document. */
  fresh: boolean;
  edits: Edit[];
  frontMatterEnd: number;
  reach: Reach;
  theme: Theme;
}

export class Engine {
  private document = new MarkdownDocument();

  async update({
    fresh,
    edits,
    frontMatterEnd,
    reach,
    theme,
  }: Update): Promise<{ parts: Rendered[]; samples: Embed[] }> {
    if (fresh) this.document = new MarkdownDocument();
    if (edits.length) this.document.update(edits, frontMatterEnd);
    const parts = this.document.renderAround(reach);
    await prepare(
      parts.flatMap(({ embeds }) => embeds),
      theme,
    );
    return {
      parts: parts.map((part) => ({ ...part, embeds: part.embeds.map((embed) => draw(embed, theme)) })),
      samples: this.document.index.samples,
    };
  }

  /** For the Page view, which has the text itself. */
  async drawOne(embed: Embed, theme: Theme): Promise<string | null> {
    await prepare([embed], theme);
    return draw(embed, theme);
  }

  locate(id: string): number | null {
    return this.document.locate(id);
  }
}

if (typeof document === "undefined") serve(new Engine());

// Markdown as a Word file. It needs no DOM, so it runs in a worker.
//
//   text ─ tree.ts ─> elements ─ blocks.ts ─> paragraphs ─ tracking.ts, threads.ts ─> body.ts ─> package.ts
import { applied } from "../../text/difference";
import { splitFrontMatter } from "../../text/front-matter";
import { settingIn } from "../../text/front-matter-settings";
import { originProperties, startBookmark } from "../origin";
import { Authors } from "./authors";
import { BODY, blocksOf } from "./blocks";
import { addFootnote, blocksXml } from "./body";
import { Comments } from "./comments";
import { type Place, WordFile } from "./file";
import { Links } from "./links";
import { type Block, emptyParagraph, type Paragraph, PLAIN, storiesIn, textOf } from "./model";
import { packaged } from "./package";
import { languagesOf, pageFor } from "./page";
import { addressOf, keyOf, type Needs, type Resources, type WordDocument } from "./resources";
import { placeThreads } from "./threads";
import { tracked } from "./tracking";
import { treeOf } from "./tree";

export type { Needs, Picture, Resources, WordDocument } from "./resources";

export interface Written {
  bytes: Uint8Array<ArrayBuffer>;
  /** The TeX of the formulas that are in the file as text. */
  unreadFormulas: string[];
}

export function writeDocx(documents: WordDocument[], resources: Resources = {}): Uint8Array<ArrayBuffer> {
  return new Draft(documents).write(resources).bytes;
}

function stated(text: string, key: string): string | undefined {
  const { frontMatter } = splitFrontMatter(text);
  const value = frontMatter && settingIn(frontMatter, key);
  return (typeof value === "string" && value.replace(/\s+/g, " ").trim()) || undefined;
}

/** Of the front matter only the title shows, unless the first heading repeats it. */
function blocksIn(text: string): Block[] {
  const { frontMatter, body } = splitFrontMatter(text);
  const [blocks, title] = [blocksOf(treeOf(body, frontMatter.length)), stated(text, "title")];
  if (!title || title === textOf(blocks.slice(0, 1))) return blocks;
  const paragraph = emptyParagraph({ style: "Title", indent: 0 }, 0);
  paragraph.inlines.push({
    kind: "text",
    text: title,
    format: PLAIN,
    at: Math.max(0, frontMatter.indexOf(title)),
  });
  return [paragraph, ...blocks];
}

/** Documents that have been read, and wait for their pictures. Their lines end in `\n`. */
export class Draft {
  private readonly texts: string[];
  private readonly blocks: Block[][];
  private readonly paragraphs: Paragraph[][];

  constructor(private readonly documents: WordDocument[]) {
    this.texts = documents.map(({ before, changes }) => applied(before, changes));
    let earlierThreads = 0;
    this.blocks = documents.map(({ before, changes, threads }, index) => {
      const after = blocksIn(this.texts[index] as string);
      const blocks = changes.length ? tracked(blocksIn(before), after, new Authors(changes)) : after;
      if (!blocks.length) blocks.push(emptyParagraph(BODY, 0));
      placeThreads(blocks, threads, earlierThreads);
      earlierThreads += threads.length;
      return blocks;
    });
    this.paragraphs = this.blocks.map((blocks) => storiesIn(blocks).flat());
  }

  needs(): Needs {
    const pictures = new Map<string, Needs["pictures"][number]>();
    const links = new Map<string, Needs["links"][number]>();
    for (const [document, paragraphs] of this.paragraphs.entries()) {
      const need = <Wanted extends Parameters<typeof keyOf>[1]>(wanted: Wanted) => {
        const key = keyOf(document, wanted);
        return [key, { ...wanted, key, document }] as const;
      };
      for (const { inlines } of paragraphs)
        for (const inline of inlines) {
          const { link } = inline.format;
          if (inline.kind === "picture") pictures.set(...need({ ...inline.source, alt: inline.alt }));
          if (link && addressOf(link)?.path) links.set(...need(link));
        }
    }
    return { pictures: [...pictures.values()], links: [...links.values()] };
  }

  write({ pictures, links, title = "", locale = "en-US" }: Resources): Written {
    const { documents, texts } = this;
    const comments = new Comments(documents.flatMap(({ threads }) => threads));
    const file = new WordFile(new Links(this.paragraphs, links), comments, pictures);
    const { room, xml: page } = pageFor(locale);
    const body = this.blocks.map((blocks, document) => {
      const place: Place = {
        file,
        document,
        story: "text",
        room,
        addNote: (note, revision) => addFootnote(note, revision, place),
      };
      return blocksXml(blocks, place, {
        xml: file.bookmark(startBookmark(document)),
        onNewPage: document > 0,
      });
    });
    const [first = ""] = texts;
    const bytes = packaged(file, {
      body: body.join(""),
      page,
      title: (texts.length === 1 && stated(first, "title")) || title,
      languages: languagesOf(texts.join(""), stated(first, "lang"), locale),
      customProperties: originProperties(documents.flatMap(({ origin }) => origin ?? [])),
      hasChanges: documents.some(({ changes }) => changes.length),
    });
    return { bytes, unreadFormulas: [...file.unreadFormulas] };
  }
}

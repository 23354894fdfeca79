// Puts the two ends of each thread's passage among the words.
import { countBelow } from "../../base/sorted";
import type { WordThread } from "../types";
import { type Block, type Content, type Inline, type Paragraph, PLAIN, storiesIn } from "./model";

interface Spot {
  inline: Inline;
  paragraph: Paragraph;
  /** 0 is the text, and each note has its number. */
  story: number;
  /** In the order of reading, which a note's words need not have in the Markdown. */
  order: number;
}

const endOf = (inline: Inline) => inline.at + (inline.kind === "text" ? inline.text.length : 1);

/** `blocks` has a paragraph. The threads are numbered from `firstNumber`. */
export function placeThreads(blocks: Block[], threads: WordThread[], firstNumber: number): void {
  if (!threads.length) return;
  const stories = storiesIn(blocks);
  const all: Spot[] = stories
    .flatMap((paragraphs, story) =>
      paragraphs.flatMap((paragraph) => paragraph.inlines.map((inline) => ({ inline, paragraph, story }))),
    )
    .map((spot, order) => ({ ...spot, order }));
  const citations = all.filter(({ inline }) => inline.kind === "note");
  const spots = all
    .filter(({ inline }) => inline.revision?.kind !== "del")
    .sort((a, b) => a.inline.at - b.inline.at);
  const ends = new Map<Inline, Array<{ offset: number; content: Content }>>();
  const touched = new Set<Paragraph>();
  const put = ({ inline, paragraph }: Spot, position: number, content: Content) => {
    const offset = Math.max(0, Math.min(position, endOf(inline)) - inline.at);
    ends.set(inline, [...(ends.get(inline) ?? []), { offset, content }]);
    touched.add(paragraph);
  };
  for (const [index, { from, to }] of threads.entries()) {
    const thread = firstNumber + index;
    const [start, end] = [
      { kind: "thread-start", thread },
      { kind: "thread-end", thread },
    ] as const;
    const firstIndex = Math.min(
      countBelow(spots, from + 1, ({ inline }) => endOf(inline)),
      spots.length - 1,
    );
    const first = spots[firstIndex];
    if (!first) {
      stories[0]?.[0]?.inlines.push(...[start, end].map((each) => ({ ...each, format: PLAIN, at: 0 })));
      continue;
    }
    // LibreOffice can't open a file that has a comment within a footnote, so it goes on the note's number.
    const citation = citations[first.story - 1];
    if (citation) {
      put(citation, citation.inline.at, start);
      put(citation, endOf(citation.inline), end);
      continue;
    }
    const covered = spots.slice(
      firstIndex,
      countBelow(spots, to, ({ inline }) => inline.at),
    );
    put(first, from, start);
    put(
      covered.findLast(({ story, order }) => story === first.story && order >= first.order) ?? first,
      to,
      end,
    );
  }
  for (const paragraph of touched)
    paragraph.inlines = paragraph.inlines.flatMap((inline) => split(inline, ends.get(inline) ?? []));
}

function split(inline: Inline, ends: Array<{ offset: number; content: Content }>): Inline[] {
  const part = (from: number, to: number): Inline[] => {
    if (from >= to) return [];
    return [inline.kind === "text" ? { ...inline, text: inline.text.slice(from, to) } : inline];
  };
  let done = 0;
  const parts = ends
    .toSorted((a, b) => a.offset - b.offset)
    .flatMap(({ offset, content }) => {
      const isInCharacter = inline.kind === "text" && /[\udc00-\udfff]/.test(inline.text[offset] ?? "");
      const from = done;
      done = offset + Number(isInCharacter);
      return [...part(from, done), { ...content, format: inline.format, at: inline.at }];
    });
  return [...parts, ...part(done, endOf(inline) - inline.at)];
}

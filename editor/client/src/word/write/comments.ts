// Each message is a comment. A second part says which are replies, and which threads are resolved.
import type { WordComment, WordThread } from "../types";
import { PLAIN } from "./model";
import { readsFromRight, run, textRuns } from "./runs";
import { around, element, property, xmlFile } from "./xml";

const REFERENCE = { format: PLAIN, style: "CommentReference" };

/** Above every other ID. If a comment has a footnote's, LibreOffice gives the footnotes each other's text. */
const FIRST_ID = 100_000_000;

/** A comment is known by its last paragraph. */
const paragraphId = (id: number) => (0x1000_0001 + id - FIRST_ID).toString(16).toUpperCase();

export class Comments {
  private readonly ids: number[][];
  readonly count: number;

  constructor(private readonly threads: WordThread[]) {
    let count = 0;
    this.ids = threads.map(({ messages }) => messages.map(() => FIRST_ID + count++));
    this.count = count;
  }

  start(thread: number): string {
    return this.each(thread, (id) => `<w:commentRangeStart w:id="${id}"/>`);
  }

  end(thread: number): string {
    return this.each(
      thread,
      (id) => `<w:commentRangeEnd w:id="${id}"/>${run(`<w:commentReference w:id="${id}"/>`, REFERENCE)}`,
    );
  }

  file(): string {
    const all = this.threads.map(({ messages }, thread) =>
      this.each(thread, (id, index) => comment(id, messages[index] as WordComment)),
    );
    return xmlFile("w:comments", all.join(""));
  }

  threadsFile(): string {
    const all = this.threads.map(({ resolved }, thread) =>
      this.each(thread, (id, index) =>
        element("w15:commentEx", {
          "w15:paraId": paragraphId(id),
          "w15:paraIdParent": index ? paragraphId(id - index) : undefined,
          "w15:done": Number(resolved),
        }),
      ),
    );
    return xmlFile("w15:commentsEx", all.join(""));
  }

  private each(thread: number, write: (id: number, index: number) => string): string {
    return (this.ids[thread] ?? []).map(write).join("");
  }
}

function comment(id: number, { author, text, time }: WordComment): string {
  const paragraphs = text.split(/\n{2,}/).map((words, index, { length }) => {
    const inRightToLeft = readsFromRight(words);
    return element(
      "w:p",
      { "w14:paraId": index === length - 1 ? paragraphId(id) : undefined },
      around("w:pPr", property("pStyle", "CommentText") + (inRightToLeft ? "<w:bidi/>" : "")) +
        (index ? "" : run("<w:annotationRef/>", REFERENCE)) +
        textRuns(words, { format: PLAIN, inRightToLeft }),
    );
  });
  const initials = author
    .match(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu)
    ?.slice(0, 3)
    .join("")
    .toUpperCase();
  const date = new Date(time ?? Number.NaN).toJSON()?.replace(/\.\d+/, "");
  return element(
    "w:comment",
    { "w:id": id, "w:author": author, "w:date": date, "w:initials": initials },
    paragraphs.join(""),
  );
}

// What a paragraph holds, as XML.
import { BLANK, diagramText, drawing, type PictureInline } from "./drawing";
import type { Place } from "./file";
import { formatKey } from "./keys";
import { equation } from "./maths";
import { type Inline, PLAIN } from "./model";
import { keyOf } from "./resources";
import { field, type RunLook, run, textRuns } from "./runs";
import { element } from "./xml";

const BOX_FONT =
  '<w:rPr><w:rFonts w:ascii="MS Gothic" w:hAnsi="MS Gothic" w:eastAsia="MS Gothic" w:hint="eastAsia"/></w:rPr>';
const noteBookmark = (number: number) => `_RefNote${number}`;

/** Neighbours that have the same key. */
function stretches(inlines: Inline[], keyOf: (inline: Inline) => unknown): Array<[Inline, ...Inline[]]> {
  const all: Array<[Inline, ...Inline[]]> = [];
  let last: unknown;
  for (const inline of inlines) {
    const key = keyOf(inline);
    if (all.length && key === last) all.at(-1)?.push(inline);
    else all.push([inline]);
    last = key;
  }
  return all;
}

/** A link holds revisions, and a revision holds runs. */
export function inlinesXml(inlines: Inline[], place: Place, inRightToLeft: boolean): string {
  const { file, document, story } = place;
  const linked = stretches(inlines, ({ format: { link } }) => link && JSON.stringify(link)).map((words) => {
    const { link } = words[0].format;
    const destination = link && file.links.destination(document, link);
    const revised = stretches(words, ({ revision }) => revision && revision.kind + revision.author).map(
      (part) => {
        const { revision } = part[0];
        const look = { style: destination ? "Hyperlink" : undefined, revision, inRightToLeft };
        const xml = stretches(part, (each) =>
          each.kind === "text" || each.kind === "break" ? formatKey(each.format) : each,
        )
          .map((same) => contentXml(same, { ...look, format: same[0].format }, place))
          .join("");
        return revision ? file.revision(revision, xml) : xml;
      },
    );
    if (!destination) return revised.join("");
    const target =
      "bookmark" in destination
        ? { "w:anchor": destination.bookmark }
        : { "r:id": file.relationships[story].idOf("hyperlink", destination.address) };
    return element(
      "w:hyperlink",
      { ...target, "w:tooltip": link.title.slice(0, 255) || undefined },
      revised.join(""),
    );
  });
  return linked.join("");
}

function contentXml(same: [Inline, ...Inline[]], look: RunLook, place: Place): string {
  const [[inline], { file }] = [same, place];
  const noteLook = { format: PLAIN, style: "FootnoteReference", revision: look.revision };
  switch (inline.kind) {
    case "text":
    case "break":
    case "paragraph-mark":
      return textRuns(same.map((each) => (each.kind === "text" ? each.text : "\n")).join(""), look);
    case "task":
      return taskBox(inline.isDone, look);
    case "picture":
      return pictureXml(inline, look, place);
    case "maths": {
      const xml = equation(inline.tex, inline.isDisplayed, inline.firstNumber);
      if (!xml) file.unreadFormulas.add(inline.tex);
      return xml ?? textRuns(inline.tex, { ...look, format: { code: true } });
    }
    case "note": {
      const number = place.addNote(inline.note, inline.revision);
      return file.bookmark(noteBookmark(number), run(`<w:footnoteReference w:id="${number}"/>`, noteLook));
    }
    case "note-again": {
      const number = file.noteNumbers.get(inline.note) as number;
      return field(`NOTEREF ${noteBookmark(number)} \\f \\h`, String(number), noteLook);
    }
    case "thread-start":
      return file.comments.start(inline.thread);
    case "thread-end":
      return file.comments.end(inline.thread);
  }
}

/** One that can be ticked, unless it is part of a change: rejecting that would leave an empty control. */
function taskBox(isDone: boolean, look: RunLook): string {
  const box = isDone ? "☒" : "☐";
  if (look.revision) return textRuns(box, look);
  const state = (name: string, code: string) =>
    element(`w14:${name}`, { "w14:val": code, "w14:font": "MS Gothic" });
  const checkbox = `<w14:checked w14:val="${Number(isDone)}"/>${state("checkedState", "2612")}${state("uncheckedState", "2610")}`;
  return `<w:sdt><w:sdtPr><w14:checkbox>${checkbox}</w14:checkbox></w:sdtPr><w:sdtContent><w:r>${BOX_FONT}<w:t>${box}</w:t></w:r></w:sdtContent></w:sdt>`;
}

function pictureXml(inline: PictureInline, look: RunLook, { file, document, story, room }: Place): string {
  const { source, alt } = inline;
  const picture = file.pictures ? file.pictures.get(keyOf(document, source)) : BLANK;
  if (picture) {
    const relationship = file.relationships[story].idOf("image", file.pathOf(picture));
    return run(drawing(inline, picture, room, file.nextId(), relationship), { format: PLAIN });
  }
  if (source.kind === "diagram")
    return textRuns(diagramText(source.source), { ...look, format: { code: true } });
  return textRuns(alt ? `[Picture: ${alt}]` : "[Picture]", { ...look, style: "PlaceholderText" });
}

// Comments, as threads. Which are replies and which are resolved is in a second part, by their last paragraphs' IDs.
import type { WordComment, WordThread } from "../types";
import { authorOf, Findings } from "./findings";
import { type Block, paragraphsIn } from "./model";
import type { Source } from "./runs";
import { Story } from "./story";
import { versionOf } from "./version";
import { attribute, childrenNamed, descendants, type Element } from "./xml";

export interface Discussion extends Pick<WordThread, "messages" | "resolved"> {
  /** The first comment's, by which the text marks its place. */
  id: string;
}

function wordsIn(blocks: Block[]): string[] {
  return paragraphsIn(blocks).map(({ pieces }) => {
    const words = pieces.map((piece) => {
      if (piece.kind === "formula") return `$${piece.tex(() => true)}$`;
      return piece.kind === "text" ? piece.text : piece.kind === "break" ? "\n" : "";
    });
    return words.join("");
  });
}

function commentOf(element: Element, source: Source): WordComment {
  const story = new Story(source);
  story.add(element);
  const time = new Date(attribute(element, "date") ?? "");
  return {
    author: authorOf(element),
    text: wordsIn(versionOf(story.finish(), () => true))
      .join("\n")
      .trim(),
    time: time.getTime() > 0 && time.getUTCFullYear() < 10_000 ? time.toISOString() : null,
  };
}

export function readDiscussions(comments: Element, extended: Element, source: Source): Discussion[] {
  const details = new Map(extended.children.map((each) => [attribute(each, "paraId") ?? "", each]));
  // A comment's own formats and changes are not the document's.
  const own = { ...source, findings: new Findings() };
  const byParagraph = new Map<string | undefined, Discussion>();
  const discussions: Discussion[] = [];
  const all = childrenNamed(comments, "w:comment").map((comment) => {
    const ids = descendants(comment, (name) => name === "w:p").flatMap(
      (each) => attribute(each, "w14:paraId") ?? [],
    );
    const detail = details.get(ids.findLast((id) => details.has(id)) as string);
    return {
      comment,
      ids,
      parent: detail && attribute(detail, "paraIdParent"),
      done: detail && attribute(detail, "done"),
    };
  });
  for (const { comment, ids, parent, done } of all.toSorted(
    (a, b) => Number(!!a.parent) - Number(!!b.parent),
  )) {
    const started = byParagraph.get(parent);
    const discussion = started ?? {
      id: attribute(comment, "id") ?? "",
      messages: [],
      resolved: /^(?:1|true|on)$/.test(done ?? ""),
    };
    discussion.messages.push(commentOf(comment, own));
    if (!started) discussions.push(discussion);
    for (const id of ids) byParagraph.set(id, discussion);
  }
  return discussions;
}

// Makes an agent's new text follow the document's habits: straight or curly quotes, and hard wrapping.

import { ChangeSet, type EditorState } from "@codemirror/state";
import { applied, changesBetween, type Replacement } from "../../../text/difference";
import { frontMatterEnd, splitFrontMatter } from "../../../text/front-matter";
import { restyledQuoteMarks } from "../../../text/house-style/quote-marks";
import { BREAK_IN_SENTENCE, rewrapped, widthOf } from "../../../text/house-style/wrapping";
import type { Span } from "../../../text/literal";
import { ParsedMarkdown } from "../../../text/parsed-markdown";
import { contextEnd, contextOf } from "../passage";
import type { Wording } from "../quote";
import { widenDeletions } from "./deletion";
import { quoteStyleNear, widthNear } from "./nearby";

const MAX_STYLED_CHARACTERS = 100_000;
const PARAGRAPH_BREAK = /\S\s*?\n[ \t>]*\n\s*\S/;

const wordingAlone = (text: string) => text.replace(/[\s>'"‘’“”„«»]/g, "");

/** For each character of the changed text, whether it is new. */
function newCharacters(changes: ChangeSet): Uint8Array {
  const isNew = new Uint8Array(changes.newLength);
  changes.iterChangedRanges((_from, _to, from, to) => isNew.fill(1, from, to));
  return isNew;
}

/** Whole blocks that go in at `span`, quoted and wrapped like the text around it. What `old` had stays as it is. */
export function blocksInHouseStyle(state: EditorState, span: Span, old: string, sent: string): string {
  if (old.length + sent.length > MAX_STYLED_CHARACTERS || wordingAlone(old) === wordingAlone(sent))
    return sent;
  const { frontMatter } = splitFrontMatter(sent);
  let text = sent.slice(frontMatter.length);
  const added = text.startsWith(old) ? text.slice(old.length) : text;
  const [style, width] = [quoteStyleNear(state, span, added), widthNear(state, span, added)];
  if (style) {
    const isNew = newCharacters(changesBetween(old, text));
    const marks = restyledQuoteMarks(new ParsedMarkdown(text).prose(), isNew, style);
    text = applied(text, marks);
  }
  if (!width) return frontMatter + text;
  const parsed = new ParsedMarkdown(text);
  const changed = parsed.paragraphs().filter(({ from, to }) => !old.includes(text.slice(from, to)));
  const breaks = rewrapped(parsed, changed, width, { mayJoin: () => false });
  return frontMatter + applied(text, breaks);
}

/** The changes outside front matter, in groups that no blank line parts. */
function groupsOf(state: EditorState, changes: Replacement[]): Array<[Replacement, ...Replacement[]]> {
  const [start, groups]: [number, Array<[Replacement, ...Replacement[]]>] = [frontMatterEnd(state.doc), []];
  let end = -1;
  for (const change of changes.filter(({ from }) => from >= start)) {
    if (change.from > end) groups.push([change]);
    else groups.at(-1)?.push(change);
    if (change.to > end) end = contextEnd(state, change.to);
  }
  return groups;
}

/** `changes`, amended so that new text is quoted and wrapped like the text around it, and leaves no hole. */
export function inHouseStyle(
  state: EditorState,
  { search, replace }: Wording,
  changes: Replacement[],
  { mayBeStyleEdit = true } = {},
): ChangeSet {
  if (!replace.trim() && search.trim()) changes = widenDeletions(state.doc, changes);
  const edit = state.changes(changes);
  // An edit of nothing but quote marks or spacing is meant as it is sent, unless it splits or joins paragraphs.
  const splits = PARAGRAPH_BREAK.test(replace) !== PARAGRAPH_BREAK.test(search);
  if (!changes[0] || (mayBeStyleEdit && !splits && wordingAlone(search) === wordingAlone(replace)))
    return edit;
  if (search.length + replace.length > MAX_STYLED_CHARACTERS) return edit;
  const style = quoteStyleNear(state, changes[0], changes.map(({ insert }) => insert).join(""));
  const amendments: Replacement[] = [];
  let done = 0;
  for (const inside of groupsOf(state, changes)) {
    const [first] = inside;
    const { text, origin } = contextOf(state, { from: first.from, to: (inside.at(-1) ?? first).to });
    const [before, after] = [new ParsedMarkdown(text), new ParsedMarkdown(applied(text, inside, origin))];
    const local = ChangeSet.of(
      inside.map((each) => ({ ...each, from: each.from - origin, to: each.to - origin })),
      text.length,
    );
    const isNew = newCharacters(local);
    // Lines aren't joined after a one-word replacement, or at a line break that the agent wrote.
    const isOneWord = inside.length === 1 && !/\s/.test(state.sliceDoc(first.from, first.to) + first.insert);
    // Nothing to amend, which spares a rename the parsing of every paragraph that it touches.
    if (!style && isOneWord && !BREAK_IN_SENTENCE.test(text)) continue;
    const mayJoin = (lineEnd: number) => !isOneWord && !isNew[lineEnd];
    const found = style ? restyledQuoteMarks(after.prose(), isNew, style) : [];
    let wrappedTo = -1;
    for (const { from, to } of before.paragraphs().filter(({ from, to }) => local.touchesRange(from, to))) {
      const span = { from: local.mapPos(from, -1), to: local.mapPos(to, 1) };
      let width = widthOf(before, { from, to });
      if (!width && !isOneWord && !text.slice(from, to).includes("\n")) {
        // One line doesn't show a width, but its neighbours may.
        const usual = widthNear(state, first, after.text.slice(span.from, span.to));
        if (usual && to - from <= usual) width = usual;
      }
      if (!width || span.to <= wrappedTo) continue;
      const paragraphs = after.paragraphs().filter((each) => each.from < span.to && span.from < each.to);
      found.push(...rewrapped(after, paragraphs, width, { mayJoin, isOneWord }));
      wrappedTo = span.to;
    }
    const shift = edit.mapPos(first.from, -1) - (first.from - origin);
    for (const { from, to, insert } of found.sort((a, b) => a.from - b.from)) {
      // Two old paragraphs may have become one, and two contexts may share a block.
      if (from + shift < done) continue;
      amendments.push({ from: from + shift, to: to + shift, insert });
      done = to + shift;
    }
  }
  return edit.compose(ChangeSet.of(amendments, edit.newLength));
}

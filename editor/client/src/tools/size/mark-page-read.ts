import type { EditorState, Text } from "@codemirror/state";
import { type Section, sectionsBetween } from "../../state/sections";
import { textEnd } from "../../text/blank-lines";
import { hashText } from "../../text/hash";
import type { Span } from "../../text/literal";
import { jsonBytes } from "../../text/size";
import type { ToolContext } from "../context";
import { markRead } from "../editing/mark-read";
import { RESULT_ROOM } from "./fitting";
import type { Page, Paging } from "./text-pages";

const isLong = (doc: Text, { from, to }: Span) =>
  to - from > RESULT_ROOM ||
  ((to - from) * 3 > RESULT_ROOM && jsonBytes(doc.sliceString(from, to)) > RESULT_ROOM);

const reachesEnd = (doc: Text, page: Page, { from, to }: Section) =>
  to <= page.to || textEnd(doc, from, to) <= page.to;

/** Where the part of a section that the agent has read ends. That is the section's start if the part has changed. */
export function readUpTo({ readings }: ToolContext, doc: Text, { id, from }: Section): number {
  const part = readings.of(id)?.part;
  const to = from + (part?.length ?? 0);
  return part && to <= doc.length && hashText(doc, from, to) === part.hash ? to : from;
}

/**
 * Records what a page of text lets the agent know, and returns the sections that it completes. A section counts as
 * read once all of it has been sent, in one page or in consecutive ones. Progress is measured from the section's
 * start, so that typing elsewhere doesn't reset it.
 */
export function markPageRead(
  context: ToolContext,
  state: EditorState,
  page: Page,
  paging: Paging,
): Section[] {
  const { doc } = state;
  const { readings } = context;
  const touched = sectionsBetween(state, page.from, Math.max(page.from, page.to - 1));
  context.didRead(context.session.id);

  function noteUpTo({ id, from }: Section, to: number): void {
    const isCut = paging.max_lines === null || !page.fits || Boolean(readings.of(id)?.part?.isCut);
    readings.notePart(id, { length: to - from, hash: hashText(doc, from, to), isCut });
  }

  const hasStartOf = (section: Section) =>
    page.from <= section.from || page.from <= readUpTo(context, doc, section);

  if (!page.fits) {
    // The client may have cut the middle out of so large a page. Long sections count as partly read, and short ones
    // as unread.
    for (const section of touched) if (isLong(doc, section)) noteUpTo(section, section.from);
    if (page.from === 0 && page.to === doc.length) context.sent = "all";
    context.ifUndelivered(() => readings.forgetHash());
    return touched.filter((section) => page.from <= section.from && reachesEnd(doc, page, section));
  }
  const [complete, begun]: [Section[], Section[]] = [[], []];
  for (const section of touched) {
    if (!hasStartOf(section)) readings.notePart(section.id);
    else (reachesEnd(doc, page, section) ? complete : begun).push(section);
  }
  const forget = markRead(context, state, complete);
  for (const section of begun) noteUpTo(section, page.to);
  context.ifUndelivered(() => {
    forget();
    // The page may have arrived after all, so these sections still count as partly read.
    for (const section of begun) noteUpTo(section, Math.max(section.from, page.from));
  });
  return complete;
}

import type { Replacement } from "../difference";

/** French sets a space inside its marks. A mark after `=` or a letter opens nothing. */
const DOUBLES =
  /(?<![\p{L}\p{N}=])(["“„«»])((?<=«)(?:[ \u00a0\u202f]|&nbsp;|&#8239;))?[^\s"“”„«»](?:(?:[^"“”„«»\n]|\n(?!\n))*?\S)??\2(["”“»«])/gu;
const SINGLES =
  /(?<![\p{L}\p{N}=\0*_)\]])['‘](?=[\p{L}\p{N}])(?:[^\n]|\n(?!\n)){1,300}?(?<=\S)['’](?!\p{L})/gu;
/** After a digit or a space, a mark may stand for feet or minutes. */
const APOSTROPHES = /(?<=[\p{L}\0])['’]|(?<=[\p{N}*_)\]])['’](?=\p{L})|(?<=\p{L}[.,!?])['’]/gu;
/** The words of a `[link]` without an address are its label, which has to match its definition. */
const LABEL = /(?<!\])\[[^[\]]+\](?!\(|\0{3})/g;

export interface QuoteStyle {
  doubles?: [opening: string, closing: string];
  apostrophe?: string;
}

/** The commonest, if it has that share of them all. */
function prevailing(all: string[], share = 0.75): string | undefined {
  const [alike = []] = [...Map.groupBy(all, (each) => each).values()].sort((a, b) => b.length - a.length);
  return alike.length >= share * all.length ? alike[0] : undefined;
}

export function quoteStyle(prose: string): QuoteStyle {
  const apostrophes: string[] = prose.match(/(?<=\p{L})['’](?=\p{L})/gu) ?? [];
  const quoted = [...prose.matchAll(DOUBLES)];
  const spaces = quoted.flatMap(([, , space]) => space ?? []);
  const inside = prevailing(spaces, 0) ?? "";
  const pairs = quoted.map(
    ([, opening, space, closing]) => opening + (space ? `${inside}|${inside}` : "|") + closing,
  );
  // In English, either kind of mark tells what the other would be.
  if (!pairs.length && prevailing(apostrophes) === "’" && /’[st]\b/.test(prose)) pairs.push("“|”");
  const doubles = prevailing(pairs);
  if (!apostrophes.length && doubles === "“|”") apostrophes.push("’");
  return { doubles: doubles?.split("|") as QuoteStyle["doubles"], apostrophe: prevailing(apostrophes) };
}

/**
 * The replacements that put the new quote marks in `prose` into that style. In curly text, other curly marks are left
 * alone, since they may be a quote within a quote.
 */
export function restyledQuoteMarks(
  prose: string,
  isNew: Uint8Array,
  { doubles, apostrophe }: QuoteStyle,
): Replacement[] {
  prose = prose.replace(LABEL, (label) => "\0".repeat(label.length));
  const found = new Map<number, Replacement>();
  function set(from: number, mark: string, insert: string) {
    const isForeign = /['"]/.test(insert) ? /^[‘’“”]$/.test(mark) : /^['"]$/.test(mark);
    if (isNew[from] && isForeign) found.set(from, { from, to: from + 1, insert });
  }
  for (const { 0: whole, 1: opening = "", 3: closing = "", index } of doubles
    ? prose.matchAll(DOUBLES)
    : []) {
    if (!/["“]/.test(opening) && doubles?.[0] === '"') continue;
    set(index, opening, doubles?.[0] as string);
    set(index + whole.length - 1, closing, doubles?.[1] as string);
  }
  if (apostrophe) {
    for (const { 0: whole, index } of prose.matchAll(SINGLES)) {
      set(index, whole.charAt(0), apostrophe === "'" ? "'" : "‘");
      set(index + whole.length - 1, whole.slice(-1), apostrophe);
    }
    for (const { 0: mark, index } of prose.matchAll(APOSTROPHES)) set(index, mark, apostrophe);
  }
  return [...found.values()].sort((a, b) => a.from - b.from);
}

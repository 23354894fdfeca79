// A paragraph's pieces as nested spans. Where Word happened to split its runs makes no difference.
import type { Formats, Link, Piece } from "../model";
import type { Context } from "./context";

/** Of two that cover the same words, the earlier goes outside. */
const FORMATS = ["sup", "sub", "link", "em", "strong", "s", "mark"] as const;
export type Format = (typeof FORMATS)[number];

export interface Leaf {
  /** A literal is Markdown already. */
  kind: "text" | "code" | "hidden" | "literal" | "break";
  text: string;
  /** A link's value is its destination, as Markdown. */
  formats: Partial<Record<Format, string | boolean>>;
  /** It is code only by its font, which people also give to the spaces beside it. */
  isByFont?: boolean;
  /** Marks, by their offsets in the text. */
  places: Array<[number, string]>;
}

export type Token = Leaf | { kind: "open" | "close"; format: Format; value: string | boolean };

const NO_FORMATS: Leaf["formats"] = {};

const isBlank = ({ kind, text }: Leaf) => kind === "break" || (kind === "text" && !text.trim());

export const isCode = ({ code }: Formats, { fontsMeanCode }: Context) =>
  code === "style" || (code === "font" && fontsMeanCode);

export function destination({ address, title }: Link): string {
  const escaped = address.replace(/[\s<>\\|]/g, encodeURIComponent).replace(/&(?=#?\w+;)/g, "\\&");
  const isBalanced = !/[()]/.test(escaped.replace(/\([^()]*\)/g, ""));
  const quoted = title ? ` "${title.replace(/\s+/g, " ").replace(/["\\]|&(?=#?\w+;)/g, "\\$&")}"` : "";
  return (isBalanced ? escaped : escaped.replace(/[()]/g, "\\$&")) + quoted;
}

function contentOf(piece: Piece, context: Context): [Leaf["kind"], string] {
  switch (piece.kind) {
    case "text":
      return [
        piece.formats.hidden ? "hidden" : isCode(piece.formats, context) ? "code" : "text",
        piece.text.replaceAll("\t", " "),
      ];
    case "break":
      return ["break", "\n"];
    case "note": {
      const label = context.cite(piece.id);
      return ["literal", label ? `[^${label}]` : ""];
    }
    case "formula": {
      const [tex, mark] = [piece.tex(context.accepts), piece.isDisplayed ? "$$" : "$"];
      return ["literal", tex && mark + tex + mark];
    }
    case "picture": {
      const address = context.picture(piece.source, piece.isExternal);
      const words = piece.description.replace(/\s+/g, " ");
      if (!address) return ["text", words];
      const description = words.replace(/[\\[\]*`<$]|(?<![a-z\d])_|&(?=#?\w+;)/gi, "\\$&");
      return ["literal", `![${description}](${destination({ address, title: piece.title })})`];
    }
    default:
      return ["literal", ""];
  }
}

function formatsOf({ kind, formats, link }: Piece, context: Context): Leaf["formats"] {
  const target = link && kind !== "note" && context.link(link);
  const isText = kind === "text";
  const { height, italic, bold, strike, highlight } = formats;
  if (!target && !(isText && (height || italic || bold || strike || highlight))) return NO_FORMATS;
  return {
    sup: isText && height === "sup",
    sub: isText && height === "sub",
    link: target ? destination(target) : false,
    em: isText && !!italic,
    strong: isText && !!bold,
    s: isText && !!strike,
    mark: isText && !!highlight,
  };
}

/** Pieces that look alike become one leaf. */
export function leavesOf(pieces: Piece[], context: Context): Leaf[] {
  const leaves: Leaf[] = [];
  let waiting = "";
  for (const piece of pieces) {
    const last = leaves.at(-1);
    if (piece.kind === "place") {
      const mark = context.place(piece.name);
      if (last && !waiting && !/^\w+ start /.test(piece.name)) last.places.push([last.text.length, mark]);
      else waiting += mark;
      continue;
    }
    const [kind, text] = contentOf(piece, context);
    if (!text) continue;
    const formats = formatsOf(piece, context);
    const joins =
      last?.kind === kind &&
      kind !== "literal" &&
      kind !== "break" &&
      (last.formats === formats || FORMATS.every((each) => last.formats[each] === formats[each]));
    const leaf = joins
      ? last
      : { kind, text: "", formats, places: [], isByFont: piece.formats.code === "font" };
    if (waiting) leaf.places.push([leaf.text.length, waiting]);
    waiting = "";
    leaf.text += text;
    if (!joins) leaves.push(leaf);
  }
  if (waiting) leaves.push({ kind: "text", text: "", formats: {}, places: [[0, waiting]] });
  return leaves;
}

/** Marks work only right beside a word, so the blank space at each end is a leaf of its own. */
function withBlanksApart(leaf: Leaf): Leaf[] {
  const { kind, text } = leaf;
  const [start, end] = [text.length - text.trimStart().length, text.trimEnd().length];
  if (kind !== "break" && !end) return [{ ...leaf, kind: "text" }];
  if ((kind !== "text" && !leaf.isByFont) || (!start && end === text.length)) return [leaf];
  const part = (from: number, to: number, holds: (at: number) => boolean): Leaf => ({
    ...leaf,
    kind: from === start && to === end ? kind : "text",
    text: text.slice(from, to),
    places: leaf.places.filter(([at]) => holds(at)).map(([at, mark]) => [at - from, mark]),
  });
  const parts = [
    part(0, start, (at) => at < start),
    part(start, end, (at) => start <= at && at <= end),
    part(end, text.length, (at) => at > end),
  ];
  return parts.filter((each) => each.text);
}

/** Empties the blank leaves at the ends of the paragraph, and the spaces at the ends of its lines. */
function trim(leaves: Leaf[]): void {
  for (const ordered of [leaves, leaves.toReversed()]) {
    let edge: "paragraph" | "line" | undefined = "paragraph";
    for (const leaf of ordered) {
      if (!isBlank(leaf)) edge = undefined;
      else if (leaf.kind === "break" && edge !== "paragraph") edge = "line";
      else if (edge) Object.assign(leaf, { kind: "text", text: "" });
    }
  }
}

/** The index after the last leaf of the stretch, from `start`, that has this format. Blanks go with any but a link. */
function endOfStretch(leaves: Leaf[], start: number, limit: number, format: Format): number {
  const value = leaves[start]?.formats[format];
  let end = start + 1;
  for (let index = end; index < limit; index++) {
    const leaf = leaves[index] as Leaf;
    const isSame = leaf.formats[format] === value;
    if (!isSame && (!isBlank(leaf) || (format === "link" && leaf.text))) break;
    if (!isBlank(leaf)) end = index + 1;
  }
  return end;
}

function nest(leaves: Leaf[], from: number, to: number, left: readonly Format[], tokens: Token[]): void {
  for (let start = from; start < to; ) {
    const leaf = leaves[start] as Leaf;
    const candidates =
      leaf.formats === NO_FORMATS || isBlank(leaf) ? [] : left.filter((format) => leaf.formats[format]);
    const ends = candidates.map((format) => endOfStretch(leaves, start, to, format));
    const end = Math.max(start + 1, ...ends);
    const format = candidates[ends.indexOf(end)];
    const last = tokens.at(-1);
    if (format) {
      const value = leaf.formats[format] as string | boolean;
      tokens.push({ kind: "open", format, value });
      nest(
        leaves,
        start,
        end,
        left.filter((other) => other !== format),
        tokens,
      );
      tokens.push({ kind: "close", format, value });
    } else if (last?.kind === leaf.kind && /^(?:text|code|hidden)$/.test(leaf.kind)) {
      for (const [at, mark] of leaf.places)
        last.places.push([last.text.length + Math.min(at, leaf.text.length), mark]);
      last.text += leaf.text;
    } else tokens.push(leaf);
    start = end;
  }
}

/** `isBoldAnyway` is for a heading, where bold on all of the words adds nothing. */
export function tokensOf(given: Leaf[], isBoldAnyway: boolean): Token[] {
  const [first, last] = [given[0], given.at(-1)];
  const isPlain = ({ kind, formats, isByFont }: Leaf) =>
    formats === NO_FORMATS && kind !== "break" && !isByFont;
  const isTidy = first && last && /^\S/.test(first.text) && last.text.trimEnd() === last.text && last.text;
  // Most paragraphs have nothing to nest or to trim.
  if (isTidy && given.every((leaf) => isPlain(leaf) && (leaf.kind === "text" || leaf.text.trim())))
    return given;
  const leaves: Leaf[] = [];
  for (const leaf of given) leaves.push(...withBlanksApart(leaf));
  trim(leaves);
  const dropsBold =
    isBoldAnyway && leaves.every((leaf) => leaf.formats.strong || leaf.kind === "literal" || isBlank(leaf));
  const tokens: Token[] = [];
  nest(
    leaves,
    0,
    leaves.length,
    dropsBold ? FORMATS.filter((format) => format !== "strong") : FORMATS,
    tokens,
  );
  return tokens;
}

// From the atoms of an edited leaf back to its source. What is the writer's own is spelled as it was.
import { applied } from "../../text/difference";
import { displayWidth } from "../../text/display-width";
import { restyledQuoteMarks } from "../../text/house-style/quote-marks";
import { BLOCK_START } from "../../text/house-style/wrapping";
import { ParsedMarkdown } from "../../text/parsed-markdown";
import { type Atom, type Format, isSpace } from "./atoms";
import type { Habits } from "./habits";
import { type Leaf, marginOf } from "./leaves";
import type { Worded } from "./reword";

/** How much of the writer's spelling is given up, each step only if the one before does not read right. */
export const [IN_HOUSE_STYLE, WITH_STARS, WITH_THEIR_ESCAPES] = [0, 1, 2];

export interface Setting {
  /** The leaf that gives the margins, and whether it is the writer's. */
  host: Leaf;
  isOwn: boolean;
  /** Where that is in the writer's text. */
  position: number;
  /** Of a table's row: the writer's row that shows how it is padded, and the line of dashes. */
  table?: { model: string; dashes: string };
  habits: Habits;
  step: number;
}

interface Part {
  source: string;
  isNew?: boolean;
  mayBreak?: boolean;
}

/** One of the writer's lines may get this much too long, rather than be cut in two for a word or so. */
const OVERRUN = 20;
const QUOTE_MARKS = /['"‘’“”„«»]/g;
const CELL_BORDER = /(?<!\\)\|/;

const holdsNoMarks = ({ kind }: Format) => kind === "code" || kind === "wiki";

/** A space has the formats of both its neighbours, unless they are the ones that it always had. */
export function withSpacesSettled(atoms: Worded[], own: Atom[]): Worded[] {
  const places = new Map(own.map((atom, index) => [atom, index]));
  const isAsItWas = (atom: Worded | undefined, place: number) =>
    atom ? atom.own === own[place] && atom.formats === own[place]?.formats : !own[place];
  // A comment that came to start a line would make the whole line HTML.
  const start =
    atoms[0]?.own === own[0]
      ? 0
      : Math.max(
          0,
          atoms.findIndex((atom) => atom.text && !isSpace(atom)),
        );
  const leading = atoms.slice(0, start).filter(({ text }) => !text);
  const ordered = leading.length
    ? [...atoms.slice(start), { text: " ", source: " ", formats: [] }, ...leading]
    : atoms;
  return ordered.flatMap((atom: Worded, index, atoms) => {
    if (!isSpace(atom)) return atom;
    const [before, after, place] = [atoms[index - 1], atoms[index + 1], atom.own && places.get(atom.own)];
    if (place !== undefined && isAsItWas(before, place - 1) && isAsItWas(after, place + 1)) return atom;
    if (!before || !after || isSpace(after)) return [];
    const formats = before.formats.filter((format) => after.formats.includes(format));
    return { ...atom, formats, source: after.text ? atom.source : " " };
  });
}

function partsOf(atoms: Worded[], own: Atom[], { host, habits, step }: Setting): Part[] {
  const ownFormats = new Set(
    atoms.flatMap((atom) => atom.own?.formats ?? []).concat(own.flatMap(({ formats }) => formats)),
  );
  const marksOf = (format: Format): Format => {
    if (step === IN_HOUSE_STYLE) return ownFormats.has(format) ? format : habits.spelled(format);
    const stars = /^_+$/.test(format.open) && format.open.replaceAll("_", "*");
    return stars ? { ...format, open: stars, close: stars } : format;
  };
  const parts: Part[] = [];
  const open: Format[] = [];
  for (const [index, atom] of [...atoms, null].entries()) {
    const wanted = atom?.formats ?? [];
    const lapsed = open.findIndex(
      (format) =>
        !wanted.includes(format) || (holdsNoMarks(format) && wanted.some((each) => !open.includes(each))),
    );
    for (const format of lapsed < 0 ? [] : open.splice(lapsed).reverse())
      parts.push({ source: marksOf(format).close });
    if (!atom) break;
    // What goes on longest is outermost.
    const reach = (format: Format) => {
      let end = index;
      while (atoms[end]?.formats.includes(format)) end++;
      return end;
    };
    for (const format of wanted
      .filter((each) => !open.includes(each))
      .sort((a, b) => Number(holdsNoMarks(a)) - Number(holdsNoMarks(b)) || reach(b) - reach(a))) {
      open.push(format);
      // A wiki link with other words still leads to the same note.
      const stretch = format.words ? atoms.slice(index, reach(format)) : [];
      const isWhole =
        stretch.every(({ formats }) => formats.length === wanted.length) &&
        stretch.map(({ source }) => source).join("") === (format.words ?? "");
      const address = isWhole ? "" : `${format.words}${host.kind === "row" ? "\\|" : "|"}`;
      parts.push({ source: marksOf(format).open + address });
    }
    const isPlain = !atom.own || (step === WITH_THEIR_ESCAPES && atom.detail === undefined && !isSpace(atom));
    let source = isPlain && atom.own ? (atom.theirs ?? atom).source : atom.source;
    if (!atom.own && host.kind === "html")
      source = atom.text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    if (!atom.own) source = source.replace(/\n[ \t>]*/g, `\n${marginOf(host.path)}`);
    const mayBreak = !atom.own && source === " " && !wanted.some(holdsNoMarks);
    parts.push({ source, isNew: !atom.own, mayBreak });
  }
  return parts;
}

/** Breaks lines that are too long, but only at new spaces, so that none of the writer's words moves to another line. */
function wrap(parts: Part[], { host, isOwn, position, habits }: Setting): void {
  const width = parts.some(({ mayBreak }) => mayBreak) && habits.width(position, isOwn ? host : undefined);
  if (!width) return;
  const margin = marginOf(host.path);
  let column = margin.length;
  for (const [index, part] of parts.entries()) {
    if (part.mayBreak) {
      let [end, rest] = [index + 1, ""];
      while (parts[end] && !parts[end]?.mayBreak && !rest.includes("\n")) rest += parts[end++]?.source;
      const [line = ""] = rest.split("\n");
      const limit = isOwn && !parts[end]?.mayBreak ? width + OVERRUN : width;
      const isTooLong = column + 1 + line.length > limit;
      if (isTooLong && !BLOCK_START.test(line.split(" ")[0] ?? "")) part.source = `\n${margin}`;
    }
    const lastBreak = part.source.lastIndexOf("\n");
    column = lastBreak < 0 ? column + part.source.length : part.source.length - lastBreak - 1;
  }
}

function withQuoteMarks(parts: Part[], { host, isOwn, position, habits }: Setting): string {
  const text = parts.map(({ source }) => source).join("");
  // An edit of nothing but quote marks is meant as it is.
  const isMeant = isOwn && text.replace(QUOTE_MARKS, "") === host.body.replace(QUOTE_MARKS, "");
  if (isMeant || !parts.some(({ isNew, source }) => isNew && source.search(QUOTE_MARKS) >= 0)) return text;
  const isNew = Uint8Array.from(
    parts.flatMap((part) => Array(part.source.length).fill(Number(Boolean(part.isNew)))),
  );
  return applied(text, restyledQuoteMarks(new ParsedMarkdown(text).prose(), isNew, habits.quotes(position)));
}

/** New and changed cells are padded as the model's are. */
function padded(row: string, isOwn: boolean, { model, dashes }: NonNullable<Setting["table"]>): string {
  const [cells = [], models = [], rules = []] = [row, model, dashes].map((line) => line.split(CELL_BORDER));
  const isAligned = models.every((cell, index) => displayWidth(cell) === rules[index]?.length);
  const padding = /^\|\S/.test(model) ? "" : " ";
  const fitted = cells.map((cell, index) => {
    if ((isOwn && models.includes(cell)) || index === 0 || index === cells.length - 1) return cell;
    const text = padding + cell.trim() + padding;
    const width = isAligned && cells.length === rules.length ? (rules[index] as string).length : 0;
    return text + " ".repeat(Math.max(0, width - displayWidth(text)));
  });
  return fitted.join("|");
}

export function spell(atoms: Worded[], own: Atom[], setting: Setting): string {
  const { host, isOwn, table, step } = setting;
  if (host.kind === "code") {
    const lineOf = ({ text }: Atom) =>
      text === "\n" ? marginOf(host.path).trimEnd() : marginOf(host.path) + host.indent + text.slice(0, -1);
    return atoms.map((atom) => (atom.own ? atom.source : lineOf(atom))).join("\n");
  }
  const parts = partsOf(atoms, own, setting);
  if (step !== IN_HOUSE_STYLE || host.kind === "html") return parts.map(({ source }) => source).join("");
  if (host.kind === "paragraph") wrap(parts, setting);
  const text = withQuoteMarks(parts, setting);
  return table ? padded(text, isOwn, table) : text;
}

// Writes a paragraph's spans with the fewest escapes that keep its meaning. Only where a mark could be misread
// is the dialect's parser asked, because on a whole book that takes longer than all the rest.
import { reader } from "../../../text/dialect";
import { meaningOf } from "../../../text/dialect/meaning";
import type { Piece } from "../model";
import type { Context } from "./context";
import { type Format, type Leaf, leavesOf, type Token, tokensOf } from "./spans";

export type Setting = "paragraph" | "heading" | "cell" | "header cell";

const MARKS: Partial<Record<Format, string>> = { em: "*", strong: "**", s: "~~", mark: "==" };
const TAGS: Partial<Record<Format, string>> = { s: "del" };

/** Characters that could be marks. At the edge of a leaf, what lies beyond it is unknown. */
const COULD_BE_MARK =
  /[*`$[\]]|\\(?![\p{L}\p{N} ])|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?![\s\d=])|&(?=#?\w+;)|([~=%])(?=\1|$)|(?<=^|[~=%])[~=%]|!$|^[(:]|\^(?=[a-z\d-]{6,}$)|(?<![a-zA-Z\d]):(?=[a-z\d_+-]+:)|\{(?=[#.:]|.{0,80}=)|(?<= )#(?=#*$)/uy;
/** Finding these first is several times quicker. */
const SIGNS = /[*`$[\]\\_<&~=%!(:^{#]/g;
/** Matches up to a character that would start a block. */
const STARTS_BLOCK = /^(?:\d{1,9}(?=[.)](?: |$))|(?=[-+>#=~|:!?]))/;

interface Choices {
  /** The characters that are escaped wherever they could be marks. */
  escaped: Set<string>;
  /** With a backslash, a bracket can open a formula. */
  spellsBrackets: boolean;
  /** The indexes of the tokens that are written as HTML. */
  asTags: Set<number>;
  hasPlaces?: boolean;
}

export function withInsertions(text: string, insertions: Array<[number, string]>): string {
  let [result, copied] = ["", 0];
  for (const [at, inserted] of insertions.toSorted((a, b) => a[0] - b[0])) {
    result += text.slice(copied, at) + inserted;
    copied = at;
  }
  return result + text.slice(copied);
}

export function fenceFor(code: string, shortest: number): string {
  return "`".repeat(
    (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), shortest),
  );
}

class Line {
  /** For each token, the offsets of the characters that could be marks. */
  private readonly risks: number[][];
  private readonly kinds = new Set<string>();

  constructor(
    private readonly tokens: Token[],
    private readonly setting: Setting,
  ) {
    this.risks = tokens.map((token, index) =>
      token.kind === "text" ? this.risksIn(token.text, tokens[index - 1]) : [],
    );
    for (const [index, offsets] of this.risks.entries())
      for (const at of offsets) this.kinds.add((tokens[index] as Leaf).text.charAt(at));
  }

  written(): string {
    const asTags = this.neededTags();
    const { kinds } = this;
    const choices: Choices = { escaped: new Set(), asTags, spellsBrackets: false };
    const meaning = (others: Partial<Choices>) =>
      meaningOf(this.asBlock(this.write({ ...choices, ...others })));
    const meant = kinds.size ? meaning({ escaped: kinds, spellsBrackets: true }) : "";
    if (kinds.size && meaning({}) !== meant) {
      Object.assign(choices, { escaped: new Set(kinds), spellsBrackets: true });
      // Of two brackets, it is the opening one that people escape.
      for (const kind of new Set(kinds.has("]") ? ["]", ...kinds] : kinds)) {
        choices.escaped.delete(kind);
        if (meaning({}) !== meant) choices.escaped.add(kind);
      }
      choices.spellsBrackets = choices.escaped.has("[") && meaning({ spellsBrackets: false }) !== meant;
    }
    return this.write({ ...choices, hasPlaces: true });
  }

  private asBlock(text: string): string {
    return this.setting === "paragraph"
      ? text
      : this.setting === "heading"
        ? `# ${text}`
        : `| ${text} |\n|-|`;
  }

  private risksIn(text: string, previous?: Token): number[] {
    const offsets: number[] = [];
    while (SIGNS.test(text)) {
      COULD_BE_MARK.lastIndex = SIGNS.lastIndex - 1;
      if (COULD_BE_MARK.test(text)) offsets.push(SIGNS.lastIndex - 1);
    }
    const startsLine = this.setting === "paragraph" && (!previous || previous.kind === "break");
    const start = startsLine ? STARTS_BLOCK.exec(text)?.[0].length : undefined;
    return start === undefined || offsets.includes(start) ? offsets : [start, ...offsets];
  }

  /** Markdown's marks don't work everywhere: not in `**Note:**see`, for one. */
  private neededTags(): Set<number> {
    const { tokens } = this;
    const [open, pairs]: [number[], Array<[number, number]>] = [[], []];
    tokens.forEach((token, index) => {
      if (token.kind === "open") open.push(index);
      const start = token.kind === "close" && open.pop();
      if (token.kind === "close" && MARKS[token.format]) pairs.push([start as number, index]);
    });
    if (!pairs.length) return new Set();
    const isClear = (token: Token | undefined, pattern: RegExp) =>
      !token || (token.kind === "text" && pattern.test(token.text));
    const doubtful = pairs.filter(
      ([start, end]) => !isClear(tokens[start - 1], /[\s(“]$/) || !isClear(tokens[end + 1], /^[\s.,;:!?)”’]/),
    );
    if (!doubtful.length || this.isReadBack(new Set())) return new Set();
    const asTags = new Set(pairs.flat());
    for (const pair of pairs.length < 30 ? pairs : []) {
      for (const index of pair) asTags.delete(index);
      if (!this.isReadBack(asTags)) for (const index of pair) asTags.add(index);
    }
    return asTags;
  }

  private isReadBack(asTags: Set<number>): boolean {
    const meant = this.tokens.flatMap((token, index) =>
      "format" in token && MARKS[token.format] && !asTags.has(index) ? `${token.format}_${token.kind}` : [],
    );
    const read =
      reader.parseInline(this.write({ escaped: this.kinds, spellsBrackets: true, asTags }), {})[0]
        ?.children ?? [];
    return (
      meant.join() === read.flatMap(({ type }) => (/^(?:em|strong|s|mark)_/.test(type) ? type : [])).join()
    );
  }

  private write(choices: Choices): string {
    const { tokens } = this;
    let text = "";
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index] as Token;
      if (this.isOwnAddress(index)) {
        const { text: address, places } = tokens[index + 1] as Leaf;
        text += `<${withInsertions(address, choices.hasPlaces ? places : [])}>`;
        index += 2;
      } else if (!("format" in token)) text += this.leaf(token, index, choices);
      else if (token.format === "link") text += token.kind === "open" ? "[" : `](${token.value})`;
      else {
        const tag = `<${token.kind === "open" ? "" : "/"}${TAGS[token.format] ?? token.format}>`;
        text += choices.asTags.has(index) ? tag : (MARKS[token.format] ?? tag);
      }
    }
    return this.setting.endsWith("cell") ? text.replaceAll("|", "\\|") : text;
  }

  private isOwnAddress(index: number): boolean {
    const [link, words] = [this.tokens[index], this.tokens[index + 1]];
    if (link?.kind !== "open" || words?.kind !== "text" || this.tokens[index + 2]?.kind !== "close")
      return false;
    const isMail =
      link.value === `mailto:${words.text}` && /^[\w.+-]+@[a-z\d]+(?:[.-][a-z\d]+)*$/i.test(words.text);
    return isMail || (link.value === words.text && /^https?:/.test(words.text));
  }

  private leaf(
    { kind, text, places: all }: Leaf,
    index: number,
    { escaped, spellsBrackets, hasPlaces }: Choices,
  ): string {
    const places = hasPlaces ? all : [];
    const risks = escaped.size ? (this.risks[index] ?? []) : [];
    const escapes = risks
      .filter((at) => escaped.has(text.charAt(at)))
      .map((at): [number, string] => [at, "\\"]);
    if (kind === "text" && !places.length && !escapes.length) return text;
    const marked = places.length || escapes.length ? withInsertions(text, [...places, ...escapes]) : text;
    const whole = kind === "text" && spellsBrackets ? marked.replaceAll("\\[", "&#91;") : marked;
    if (kind === "break")
      return whole.replace(
        "\n",
        this.setting === "paragraph" ? "\\\n" : this.setting === "heading" ? " " : "<br>",
      );
    if (kind === "hidden") return `%%${whole.replace(/%(?=%|$)/g, "% ")}%%`;
    if (kind === "literal" && text.startsWith("$")) return this.formula(whole, index);
    if (kind !== "code") return whole;
    const [fence, padding] = [fenceFor(text, 1), /^`|`$|^ .* $/.test(text) ? " " : ""];
    return fence + padding + whole + padding + fence;
  }

  private formula(written: string, index: number): string {
    const tex = this.setting.endsWith("cell") ? written.replaceAll("|", "\\vert{}") : written;
    const [before, after] = [index - 1, index + 1].map(
      (at) => (this.tokens[at] as Leaf | undefined)?.text ?? "",
    );
    // Beside a digit, plain dollars are read as prices.
    const needsQuotes = !tex.includes("$$") && (/\d$/.test(before ?? "") || /^[\d$]/.test(after ?? ""));
    return needsQuotes ? tex.replace(/\$(.*)\$/, "$$`$1`$$") : tex;
  }
}

export function writeInline(pieces: Piece[], setting: Setting, context: Context): string {
  const known = context.written.get(pieces);
  if (known?.setting === setting) return known.text;
  const tokens = tokensOf(leavesOf(pieces, context), setting === "heading" || setting === "header cell");
  const text = new Line(tokens, setting).written();
  const isSameEverywhere = ({ kind, link }: Piece) =>
    !link && (kind === "text" || kind === "break" || kind === "place");
  if (pieces.every(isSameEverywhere)) context.written.set(pieces, { setting, text });
  return text;
}

// A tree that Markdown and the HTML within it build together. A browser's parser would let a tag that is left open
// swallow the rest of the document. Here it ends with the Markdown block that it is in.
import { type Token, Tokenizer, TokenizerMode } from "parse5";

export interface Element {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: Node[];
  at: number;
}

export interface Words {
  text: string;
  at: number;
}

export type Node = Element | Words;

const names = (list: string) => new Set(list.split(" "));
const EMPTY = names("area base br col embed hr img input link meta source track wbr");
/** They may hold the Markdown blocks that follow. */
export const CONTAINERS = names(
  "article aside blockquote center dd details div dl figure footer header li main nav ol section table tbody td tfoot th thead tr ul",
);
/** The open elements that a start tag ends. */
const ENDS = new Map(
  Object.entries({ p: "p", li: "li p", dt: "dt dd p", dd: "dt dd p", td: "td th p", th: "td th p" })
    .concat(["tr", "tbody", "tfoot"].map((tag) => [tag, `${tag === "tr" ? "" : "thead tbody "}tr td th p`]))
    .map(([tag, ended]) => [tag, names(ended)]),
);
const DEEPEST = 250;

export class TreeBuilder {
  readonly root: Element = { tag: "div", attributes: {}, children: [], at: 0 };
  private readonly stack = [{ element: this.root, isTag: false, isEnded: false }];

  /** `locate` gives text its positions. */
  constructor(private readonly place: { at: number; locate(text: string): Words[] }) {}

  private get top() {
    return this.stack.at(-1) as (typeof this.stack)[number];
  }

  add(tag: string, attributes: Element["attributes"] = {}): Element {
    const element = { tag, attributes, children: [], at: this.place.at };
    this.top.element.children.push(element);
    return element;
  }

  text(text: string): void {
    if (text) for (const words of this.place.locate(text)) this.top.element.children.push(words);
  }

  /** An element of the Markdown, which only `close` ends. */
  open(tag: string, attributes?: Element["attributes"]): void {
    const element = this.stack.length > DEEPEST ? this.top.element : this.add(tag, attributes);
    this.stack.push({ element, isTag: false, isEnded: false });
  }

  close(): void {
    this.stack.length = this.stack.findLastIndex(({ isTag }) => !isTag);
    while (this.top.isEnded) this.stack.pop();
  }

  startTag(tag: string, attributes: Element["attributes"], isEmpty = EMPTY.has(tag)): void {
    while (this.top.isTag && ENDS.get(tag)?.has(this.top.element.tag)) this.stack.pop();
    const element = this.add(tag, attributes);
    if (!isEmpty && this.stack.length < DEEPEST) this.stack.push({ element, isTag: true, isEnded: false });
  }

  /** One that comes within a Markdown element takes effect when that ends. */
  endTag(tag: string): void {
    const index = this.stack.findLastIndex((open) => open.isTag && !open.isEnded && open.element.tag === tag);
    if (index < 0) return;
    for (const open of this.stack.slice(index)) open.isEnded = open.isTag;
    while (this.top.isEnded) this.stack.pop();
  }

  endHtmlBlock(): void {
    while (this.top.isTag && !CONTAINERS.has(this.top.element.tag)) this.stack.pop();
  }

  /** Its comments are left out. */
  html(html: string): void {
    let text = "";
    const gather = ({ chars }: Token.CharacterToken) => {
      text += chars;
    };
    const flush = () => {
      this.text(text);
      text = "";
    };
    const ignore = () => {};
    const tokenizer: Tokenizer = new Tokenizer(
      {},
      {
        onStartTag: ({ tagName, attrs, selfClosing }) => {
          flush();
          const attributes = Object.fromEntries(attrs.map(({ name, value }) => [name, value]));
          this.startTag(tagName, attributes, selfClosing || EMPTY.has(tagName));
          if (tagName === "script" || tagName === "style") tokenizer.state = TokenizerMode.RAWTEXT;
        },
        onEndTag: ({ tagName }) => {
          flush();
          this.endTag(tagName);
        },
        onCharacter: gather,
        onWhitespaceCharacter: gather,
        onEof: flush,
        onComment: ignore,
        onDoctype: ignore,
        onNullCharacter: ignore,
      },
    );
    tokenizer.write(html, true);
  }
}

export const isElement = (node: Node): node is Element => "tag" in node;

export function wordsOf(node: Node): string {
  return isElement(node) ? node.children.map(wordsOf).join("") : node.text;
}

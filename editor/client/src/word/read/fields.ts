// A field is an instruction and then its last result, between marks that may lie in different paragraphs.
import type { Link } from "./model";
import { LIMITS, Refusal } from "./refusals";

const LONGEST_INSTRUCTION = 10_000;

interface Field {
  instruction: string;
  /** Set once the instruction is whole. */
  result?: { link?: Link; isHidden: boolean };
  kind?: string;
}

const wordsOf = (instruction: string) =>
  [...instruction.matchAll(/"([^"]*)"|\S+/g)].map(([whole, quoted]) => quoted ?? whole);

export function linkTo(address = "", bookmark = "", title?: string): Link | undefined {
  const whole = bookmark ? `${address.replace(/#.*/, "")}#${bookmark}` : address;
  return whole ? { address: whole, title } : undefined;
}

function linkOf([kind = "", ...words]: string[]): Link | undefined {
  const after = (option: string) => (words.includes(option) ? words[words.indexOf(option) + 1] : undefined);
  if (/^(?:PAGE)?REF$/i.test(kind)) return words.includes("\\h") ? linkTo("", words[0]) : undefined;
  if (!/^HYPERLINK$/i.test(kind)) return undefined;
  const address = words.find(
    (word, index) => !/^\\[a-z]$/.test(word) && !/^\\[lot]$/.test(words[index - 1] ?? ""),
  );
  return linkTo(address, after("\\l"), after("\\o"));
}

export class Fields {
  private readonly open: Field[] = [];

  /** Whether text here is on the page, as opposed to a part of an instruction. */
  get isShowing(): boolean {
    return this.open.every(({ result }) => result && !result.isHidden);
  }

  get link(): Link | undefined {
    return this.open.find(({ result }) => result?.link)?.result?.link;
  }

  begin(): void {
    if (this.open.push({ instruction: "" }) > LIMITS.depth)
      throw new Refusal(`Its fields nest over ${LIMITS.depth} deep.`);
  }

  instruct(text: string): void {
    const field = this.open.at(-1);
    if (field && field.instruction.length < LONGEST_INSTRUCTION) field.instruction += text;
  }

  /** Gives the words of its instruction. */
  separate(): string[] {
    const field = this.open.at(-1);
    if (!field) return [];
    const words = wordsOf(field.instruction);
    field.kind = words[0]?.toUpperCase();
    // Markdown has no pages for a table of contents to give the numbers of.
    const isHidden = field.kind === "PAGEREF" && this.open.some(({ kind }) => kind === "TOC");
    field.result = { link: linkOf(words), isHidden };
    return words;
  }

  /** For a result that something else stands for. */
  hide(): void {
    const result = this.open.at(-1)?.result;
    if (result) result.isHidden = true;
  }

  end(): void {
    this.open.pop();
  }

  /** An instruction that is never closed must not hide the rest of the document. */
  endParagraph(): void {
    for (const field of this.open) field.result ??= { isHidden: false };
  }
}

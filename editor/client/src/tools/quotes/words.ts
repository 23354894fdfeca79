import { codeOf, OPTIONAL, UNFINISHED, UNKNOWN } from "./word-codes";

/** In scripts written without spaces each character is a word. */
const UNSPACED = String.raw`[\u0e00-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\u{20000}-\u{3ffff}]`;
const LETTER = String.raw`[\p{L}\p{N}]`;
const SPACED = `[${LETTER}--${UNSPACED}]`;
const TRAILING = String.raw`[\p{M}\p{Cf}\uff9e\uff9f]`;
const WORD = new RegExp(
  `&#?[a-zA-Z0-9]{1,31};|${SPACED}[${SPACED}${TRAILING}]*|[${LETTER}&&${UNSPACED}]${TRAILING}*`,
  "gv",
);
const SIGN_ENTITY = /^&(?:amp|lt|gt|quot|apos|nbsp|[mn]dash|hellip|[lr][sd]quo|#39|#160|#82[12]\d);$/;

/**
 * Markup with words in it: definitions, addresses, labels, comments, tags, footnotes, task boxes and list numbers.
 * Each may be cut short by the end of the text.
 */
const WORDY = [
  String.raw`(?<![^\n])\[(?!\^)[^\[\]\n]+\]:[^\n]*`,
  String.raw`\]\([^()"]*(?:(?:"[^"]*(?:"|$)|\([^()]*(?:\)|$))[^()"]*)*(?:\)|$)`,
  String.raw`\]\[[^\[\]]*(?:\]|$)`,
  "<!--[^]*?(?:-->|$)",
  '<[a-zA-Z/][^<>"]*(?:"[^"]*(?:"|$)[^<>"]*)*(?:>|$)',
  String.raw`\[(?:\^[^\[\]\s]+|[xX])\]`,
  String.raw`(?<![^\s>])\d{1,9}[.)](?=\s|$)`,
].join("|");
const WORDY_ANYWHERE = new RegExp(WORDY, "g");
const WORDY_HERE = new RegExp(WORDY, "y");
/** Markup inside a word. Underscores alone are never that. */
const JOINT = new RegExp(
  String.raw`(?!_+[\p{L}\p{N}])(?:${WORDY}|[*_~\x60\[\]<>!\\]){1,14}(?=[\p{L}\p{N}&]|$)`,
  "uy",
);
/** Longer markup that has words and spans lines is not forgiven, which bounds how far it reaches. */
export const MAX_WRAPPED_MARKUP = 300;

function endOf(sticky: RegExp, text: string, from: number): number {
  sticky.lastIndex = from;
  return sticky.test(text) ? sticky.lastIndex : -1;
}

/** Whether `wordsOf` allows for a quote leaving out this markup. What it does not must stay unforgiven. */
export function mayBeLeftOut(text: string, from: number, to: number): boolean {
  const markup = text.slice(from, to);
  if (!/[\p{L}\p{N}]/u.test(markup)) return true;
  return (
    endOf(WORDY_HERE, text, from) === to && (markup.length <= MAX_WRAPPED_MARKUP || !markup.includes("\n"))
  );
}

export interface Words {
  codes: number[];
  starts: number[];
  ends: number[];
  /** Markup may go on in the text that follows. */
  endsInMarkup: boolean;
}

/** Whether text is code or prose is not asked: a word is `OPTIONAL` if it would be hidden in either. */
export function wordsOf(text: string, isQuote = false): Words {
  const words: Words = { codes: [], starts: [], ends: [], endsInMarkup: false };
  const hiddenUntil = isQuote ? () => -1 : markupReach(`${text}\n`);
  let joinedAt = -1;
  WORD.lastIndex = 0;
  for (let found = WORD.exec(text); found; found = WORD.exec(text)) {
    const [word, start, end] = [found[0], found.index, WORD.lastIndex];
    const isEntity = word[0] === "&";
    let code = !isEntity ? codeOf(word) : SIGN_ENTITY.test(word) ? codeOf(word.slice(1, -1)) : UNKNOWN;
    if (isEntity || start === joinedAt || start < hiddenUntil(start)) code |= OPTIONAL;
    const joint = text[end] === " " ? -1 : text[end] === "&" ? end : endOf(JOINT, text, end);
    if (joint >= 0) code |= UNFINISHED;
    if (joint >= 0 || code & UNKNOWN) joinedAt = Math.max(joint, end);
    words.codes.push(code);
    words.starts.push(start);
    words.ends.push(end);
  }
  // A line break after whole markup is past its reach, and after markup that is cut short it is not.
  words.endsInMarkup = hiddenUntil(text.length) > text.length;
  return words;
}

/** For rising positions: how far any wordy markup reaches that starts there or before. */
function markupReach(text: string): (position: number) => number {
  const search = (from: number) => {
    WORDY_ANYWHERE.lastIndex = from;
    return WORDY_ANYWHERE.exec(text);
  };
  let [next, reach] = [search(0), -1];
  return (position) => {
    // Look-alikes in code may overlap real markup, so every start is tried.
    for (; next && next.index <= position && reach < text.length; next = search(next.index + 1)) {
      reach = Math.max(reach, next.index + next[0].length);
    }
    return reach;
  };
}

// What other programs lose as they save a file, which must not pass for the colleague's edits.
import { CALLOUT_LABEL } from "../../text/dialect/callouts";
import { type Atom, type Format, MATHS, wordingKey } from "./atoms";
import { isItem, type Leaf } from "./leaves";

const letters = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, "").toLowerCase();
const quotesAround = ({ path }: Leaf) => path.filter(({ kind }) => kind === "quote").length;

/** The bullet or number that a leaf starts with, and how far in that is. */
function itemOf({ path, shared }: Leaf): string {
  const opened = path.slice(shared).findLast(isItem);
  return opened ? `${opened.kind} ${path.filter(isItem).length}` : "";
}

/** A converter, such as Google Docs or pandoc, builds the file anew, without our styles and bookmarks. */
export const lostInConversion = {
  format: ({ kind, target }: Format) => kind === "highlight" || Boolean(target?.startsWith("#")),

  leaf: ({ kind }: Leaf) => kind === "rule",

  shape: (sent: Leaf, theirs: Leaf) =>
    itemOf(sent) === itemOf(theirs) && quotesAround(theirs) <= quotesAround(sent),

  /** The alignment of columns, or the mark of a callout, whose title stays. */
  marks: (sent: Leaf, theirs: Leaf) =>
    sent.kind === "dashes"
      ? sent.body.split("|").length === theirs.body.split("|").length
      : CALLOUT_LABEL.test(sent.body) && letters(sent.body).endsWith(letters(theirs.body)),
};

function isPartOf(part: string, whole: string): boolean {
  let found = 0;
  for (const character of whole.split("")) if (character === part[found]) found++;
  return found === part.length && part !== whole;
}

/** LibreOffice drops the parts of a formula that it can't read. */
export function hasCutFormula(sent: Atom[], theirs: Atom[]): boolean {
  const [were = [], are = []] = [sent, theirs].map((atoms) =>
    atoms.filter(({ text }) => text === MATHS).map(wordingKey),
  );
  const gone = were.filter((each) => !are.includes(each));
  return are.some((each) => !were.includes(each) && gone.some((whole) => isPartOf(each, whole)));
}

import type { Entry } from "../entry";
import { proseOf } from "../markdown";

/** About the 128 tokens that sentence models are trained on. */
const PASSAGE_LENGTH = 600;
const MOST_PASSAGES = 8;

/** What stands for a page's meaning: its opening and, in a long text, passages spread evenly to its end. */
export function passagesOf({ title, text }: Entry): string[] {
  const prose = proseOf(text ?? "")
    .replace(/[#*_`~>|[\]\s]+/g, " ")
    .trim();
  // A file's name, such as "ch03-final.md", says little beside its text.
  if (!prose) return [title];
  const count = Math.min(Math.ceil(prose.length / PASSAGE_LENGTH), MOST_PASSAGES);
  const stride = prose.length / count;
  return Array.from({ length: count }, (_, index) => {
    const passage = prose.slice(index * stride, index * stride + Math.min(stride, PASSAGE_LENGTH));
    return index ? passage.replace(/^\S{0,20} /, "") : passage;
  });
}

import { MAX_DOCUMENT_BYTES } from "../protocol/generated";

const LONG_LINE = 20_000;

/**
 * Caches `measure` for very long lines. An edit replaces a whole leaf of the text tree, about thirty lines, and one
 * of them may be megabytes of an embedded image that would otherwise be measured again at every keystroke.
 */
export function rememberingLongLines<Result>(measure: (line: string) => Result): (line: string) => Result {
  const known = new Map<string, Result>();
  let characters = 0;
  return (line) => {
    if (line.length < LONG_LINE) return measure(line);
    const result = known.get(line) ?? measure(line);
    if (!known.delete(line)) characters += line.length;
    known.set(line, result);
    for (const oldest of known.keys()) {
      if (characters <= MAX_DOCUMENT_BYTES) break;
      known.delete(oldest);
      characters -= oldest.length;
    }
    return result;
  };
}

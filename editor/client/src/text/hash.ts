import { Text } from "@codemirror/state";
import { rememberingLongLines } from "./long-lines";

/**
 * Two independent polynomial hashes over the hashes of lines. The digest of a text can be computed from those of its
 * parts, so each node of CodeMirror's text tree is hashed once, and an edit rehashes only the nodes that it replaced.
 * The primes are small enough for products to be exact in a double.
 */
type Digest = readonly [a: number, b: number, shiftA: number, shiftB: number];

const PRIME_A = 67_108_859;
const PRIME_B = 67_108_837;
const NOTHING: Digest = [0, 0, 1, 1];
const digests = new WeakMap<Text, Digest>();

function join(left: Digest, right: Digest): Digest {
  return [
    (left[0] * right[2] + right[0]) % PRIME_A,
    (left[1] * right[3] + right[1]) % PRIME_B,
    (left[2] * right[2]) % PRIME_A,
    (left[3] * right[3]) % PRIME_B,
  ];
}

const lineDigest = rememberingLongLines((line): Digest => {
  let a = 0x2545f491;
  let b = 0x6c8e9cf5;
  for (let index = 0; index < line.length; index++) {
    const code = line.charCodeAt(index);
    a = Math.imul(a ^ code ^ (a >>> 15), 0x9e3779b1);
    b = Math.imul(b ^ code ^ (b >>> 13), 0x85ebca6b);
  }
  return [(a >>> 0) % PRIME_A, (b >>> 0) % PRIME_B, 31_415_971, 27_182_839];
});

function digest(node: Text, from: number, to: number): Digest {
  const whole = from <= 0 && to >= node.length;
  const known = whole && digests.get(node);
  if (known) return known;
  let result = NOTHING;
  if (node.children) {
    let start = 0;
    for (const child of node.children) {
      if (start <= to && start + child.length >= from) {
        result = join(result, digest(child, from - start, to - start));
      }
      start += child.length + 1;
    }
  } else {
    for (const line of (whole ? node : node.slice(from, to)).toJSON())
      result = join(result, lineDigest(line));
  }
  if (whole) digests.set(node, result);
  return result;
}

/** Equal text has an equal hash, however it came to be. It detects change, and is not cryptographic. */
export function hashText(doc: Text, from = 0, to = doc.length): string {
  const [a, b] = digest(doc, from, to);
  return (a * 2 ** 26 + b).toString(16).padStart(13, "0");
}

export const hashString = (text: string): string => hashText(Text.of([text]));

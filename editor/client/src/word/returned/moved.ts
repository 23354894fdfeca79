import { atomKey, type Format, isSpace } from "./atoms";
import type { Removal, Worded } from "./reword";

/** So many atoms in a row are the same words, and no chance. */
const SURE_RUN = 5;

/** Gives the writer's spelling back to words that the colleague moved, as by splitting a paragraph. */
export class Moves {
  /** By the first atoms of each stretch that was removed. */
  private readonly starts = new Map<string, { removal: Removal; at: number }>();

  constructor(removals: Removal[]) {
    for (const removal of removals) {
      const keys = removal.map(({ sent }) => atomKey(sent));
      for (let at = 0; at + SURE_RUN <= keys.length; at++)
        this.starts.set(keys.slice(at, at + SURE_RUN).join(), { removal, at });
      const [first, last] = [keys.findIndex((key) => key !== " "), keys.findLastIndex((key) => key !== " ")];
      if (last - first < SURE_RUN)
        this.starts.set(keys.slice(first, last + 1).join(), { removal, at: first });
    }
  }

  /** `margin` is that of the leaf which they are now in. */
  respelled(atoms: Worded[], margin: string): Worded[] {
    const keys = atoms.map(({ own, theirs }) => (own || !theirs ? null : atomKey(theirs)));
    const result = [...atoms];
    const formats = new Map<Format, Format>();
    for (let index = 0; index < atoms.length; index++) {
      if (!keys[index] || keys[index] === " ") continue;
      const run = keys.slice(index, index + SURE_RUN);
      const head = run.includes(null) ? run.slice(0, run.indexOf(null)) : run;
      const found = this.starts.get(head.join()) ?? this.starts.get(head.join().replace(/, $/, ""));
      if (!found) continue;
      for (const { sent, own } of found.removal.slice(found.at)) {
        if (atomKey(sent) !== keys[index]) break;
        const atom = atoms[index] as Worded;
        for (const format of atom.formats)
          formats.set(format, own.formats.find(({ kind }) => kind === format.kind) ?? format);
        const source = isSpace(own) ? own.source.replace(/\n.*/, `\n${margin}`) : own.source;
        result[index++] = { ...own, source, own, theirs: atom.theirs };
      }
      index--;
    }
    return result.map((atom) =>
      atom.own ? atom : { ...atom, formats: atom.formats.map((each) => formats.get(each) ?? each) },
    );
  }
}

import { parentsOf } from "../../state/sections";
import { likeness, vocabulary } from "../../text/words";
import { bodyOf, type PlannedSection } from "./planned";

/** Matching by similar words compares every pair of sections, so it is skipped if there are more pairs than this. */
const MAX_PAIRS = 10_000;
const MAX_COMPARED_LENGTH = 2000;
const MIN_LIKENESS = 0.5;

const vocabularyOf = ({ text }: PlannedSection) => vocabulary(text.slice(0, MAX_COMPARED_LENGTH));

/**
 * Finds which of the `present` sections each `wanted` section is a version of, and sets its `was`, so that it keeps
 * its ID.
 */
export function matchSections(present: PlannedSection[], wanted: PlannedSection[]): void {
  const parents = new Map([...parentsOf(present), ...parentsOf(wanted)]);
  const under = (planned: PlannedSection) => `${parents.get(planned)?.heading}\n`;
  const free = new Set(present);
  const open = () => wanted.filter(({ was }) => !was);
  const pair = (planned?: PlannedSection, old?: PlannedSection) => {
    if (planned && old && !planned.was && free.delete(old)) planned.was = old.was;
  };

  /**
   * Pairs the sections that have the same key, in order. Unless they are `interchangeable`, both sides must have
   * equally many.
   */
  function pairBy(key: (planned: PlannedSection) => string, interchangeable = false): void {
    const old = Map.groupBy(free, key);
    for (const [name, sections] of Map.groupBy(open(), key)) {
      const candidates = old.get(name) ?? [];
      if (!name || !(interchangeable || candidates.length === sections.length)) continue;
      for (const [index, planned] of sections.entries()) pair(planned, candidates[index]);
    }
  }

  pairBy((planned) => under(planned) + planned.text, true);
  pairBy((planned) => planned.text, true);
  pairBy((planned) => under(planned) + planned.heading);
  pairBy((planned) => `#${planned.heading}`);
  pairBy(bodyOf);
  if (open().length * free.size > MAX_PAIRS) return;
  const olds = [...free].map((old) => ({ old, words: vocabularyOf(old) }));
  const pairs = open().flatMap((planned) => {
    const own = vocabularyOf(planned);
    return olds.map(({ old, words }) => ({ planned, old, score: likeness(own, words) }));
  });
  for (const { planned, old, score } of pairs.sort((a, b) => b.score - a.score))
    if (score > MIN_LIKENESS) pair(planned, old);
}

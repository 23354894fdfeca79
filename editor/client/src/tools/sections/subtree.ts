// For `replace_section` with subsections: which existing ones the content sends again, and where the new ones go.
import type { Readings } from "../../project/readings";
import { parentsOf, type Section } from "../../state/sections";
import { headingsOf } from "../../text/blocks";
import { headOf, nameOf, type PlannedSection } from "./planned";
import { looseName } from "./resolve";

/** The name under which the agent read a subsection, which the writer may have changed since. */
function nameAsRead(planned: PlannedSection, readings: Readings): string {
  const read = planned.was && readings.text(planned.was.id);
  const same = !read || read.startsWith(`${headOf(planned)}\n`);
  return nameOf((same ? null : headingsOf(read)[0]) ?? planned);
}

/**
 * Pairs the sections that are sent back unchanged. This comes first, so that adding or omitting one of several with
 * the same heading doesn't mismatch the others.
 */
function verbatim(
  sent: PlannedSection[],
  present: PlannedSection[],
  parents: Map<PlannedSection, PlannedSection | undefined>,
): Map<PlannedSection, PlannedSection> {
  const key = (planned: PlannedSection) => `${parents.get(planned)?.heading}\n${planned.text}`;
  const olds = Map.groupBy(present, key);
  return new Map(
    [...Map.groupBy(sent, key)].flatMap(([text, [planned, twin]]) => {
      const [old, oldTwin] = olds.get(text) ?? [];
      return planned && old && !twin && !oldTwin ? [[planned, old]] : [];
    }),
  );
}

/**
 * Says for each of the `sent` sections which of the `present` subsections of `section` it sends again, if any.
 * `shift` is how far the section's own level changes.
 */
export function matchResentSubsections(
  sent: PlannedSection[],
  present: PlannedSection[],
  section: Section,
  shift: number,
  readings: Readings,
): Map<PlannedSection, PlannedSection> {
  const matches = new Map<PlannedSection, PlannedSection>();
  const parents = new Map([...parentsOf(sent), ...parentsOf(present)]);
  const unchanged = verbatim(sent, present, parents);
  const taken = new Set(unchanged.values());
  /** Returns a lookup by key, which hands out each of the `present` sections at most once, in document order. */
  const lookupBy = (key: (planned: PlannedSection) => string) => {
    let groups: Map<string, PlannedSection[]> | undefined;
    return (wanted: string) => {
      groups ??= Map.groupBy(present.toReversed(), key);
      const group = groups.get(wanted) ?? [];
      while (taken.has(group.at(-1) as PlannedSection)) group.pop();
      return group.pop();
    };
  };
  const idOf = (parent?: PlannedSection) => parent?.was?.id ?? section.id;
  const loosely = ({ level, heading }: PlannedSection) =>
    nameOf({ level, heading: looseName(heading ?? "") });
  const amongSiblings = lookupBy((each) => `${idOf(parents.get(each))} ${nameOf(each)}`);
  const asRead = lookupBy((each) => `${readings.parent(idOf(each))} ${nameAsRead(each, readings)}`);
  const restyled = lookupBy((each) => `${idOf(parents.get(each))} ${loosely(each)}`);
  const atAnyDepth = lookupBy(nameOf);
  const find = (planned: PlannedSection, parent?: PlannedSection) =>
    amongSiblings(`${idOf(parent)} ${nameOf(planned)}`) ??
    asRead(`${idOf(parent)} ${nameOf(planned)}`) ??
    restyled(`${idOf(parent)} ${loosely(planned)}`) ??
    (parent ? undefined : atAnyDepth(nameOf(planned)));
  for (const planned of sent) {
    if (planned.level <= section.level + Math.min(shift, 0)) break;
    const sentParent = parents.get(planned);
    const parent = sentParent && matches.get(sentParent);
    // Sections are matched under their parent, so everything below a new section is new too.
    if (sentParent && !parent) continue;
    const match =
      unchanged.get(planned) ??
      find({ ...planned, level: planned.level - shift }, parent) ??
      find(planned, parent);
    if (!match) continue;
    matches.set(planned, match);
    taken.add(match);
  }
  return matches;
}

/** The subsections that someone has deleted or moved away since the agent read them. */
export function removedSubsections(section: Section, present: PlannedSection[], readings: Readings) {
  const here = new Set(present.map(({ was }) => was?.id));
  // Parents come first. An agent that knows that one is gone knows the same of its subsections.
  const known = new Set<string | undefined>();
  return readings.subsections(section.id).flatMap((id) => {
    if (!here.has(id) && (readings.of(id)?.isGone || known.has(readings.parent(id)))) known.add(id);
    const text = here.has(id) ? undefined : readings.text(id);
    return text
      ? {
          text,
          heading: headingsOf(text)[0]?.heading,
          parent: readings.parent(id) ?? section.id,
          isKnown: known.has(id),
        }
      : [];
  });
}

interface Node {
  planned: PlannedSection;
  children: Node[];
}

function treeOf(sections: PlannedSection[]): { roots: Node[]; nodes: Map<PlannedSection, Node> } {
  const nodes = new Map(sections.map((planned) => [planned, { planned, children: [] as Node[] }]));
  const roots: Node[] = [];
  for (const [planned, parent] of parentsOf(sections)) {
    ((parent && nodes.get(parent)?.children) ?? roots).push(nodes.get(planned) as Node);
  }
  return { roots, nodes };
}

const flattened = (nodes: Node[]): PlannedSection[] =>
  nodes.flatMap(({ planned, children }) => [planned, ...flattened(children)]);

/**
 * Orders the subsections after a rewrite. Those that weren't sent keep their places, and those that were take the
 * order in which they were sent. A new one follows the section that it was sent after, but never so that existing
 * sections become its children.
 */
export function interleaved(
  sent: PlannedSection[],
  present: PlannedSection[],
  matches: Map<PlannedSection, PlannedSection>,
): PlannedSection[] {
  const old = treeOf(present);

  function combine(wanted: Node[], siblings: Node[]): Node[] {
    const isHere = new Set(siblings);
    const runs: Node[][] = [[]];
    const slots = new Set<Node>();
    for (const { planned, children } of wanted) {
      const node = old.nodes.get(matches.get(planned) as PlannedSection);
      if (!node) {
        runs.at(-1)?.push({ planned, children });
        continue;
      }
      Object.assign(node, { planned, children: combine(children, node.children) });
      if (!isHere.has(node)) continue;
      slots.add(node);
      runs.push([node]);
    }
    const result: Node[] = [];
    let waiting = runs.shift() ?? [];
    const placeBefore = (level: number) => {
      while (waiting[0] && waiting[0].planned.level >= level) result.push(waiting.shift() as Node);
    };
    for (const sibling of siblings) {
      const [next = sibling, ...added] = (slots.has(sibling) && runs.shift()) || [];
      placeBefore(next.planned.level);
      result.push(next);
      if (added.length) waiting = waiting.concat(added);
    }
    return result.concat(waiting);
  }

  return flattened(combine(treeOf(sent).roots, old.roots));
}

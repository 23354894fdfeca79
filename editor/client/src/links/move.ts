import { isolateHistory } from "@codemirror/commands";
import type { EditorState, TransactionSpec } from "@codemirror/state";
import { holdingAll, type Lender } from "../base/holding";
import { aFewAtOnce, takingTurns } from "../base/turns";
import type { Folder, Move } from "../project/folder/folder";
import { InAnotherTab } from "../project/loading";
import { type AgentEdit, agentEdit } from "../state/authorship";
import { isSuggestion, replacesInPlace } from "../state/review";
import { isDocumentPath } from "../storage/paths";
import { FileIndex } from "./file-index";
import { MovePlan, type Relinking, type Spellings } from "./relink";
import { relinkStruckOut } from "./struck-out";

export interface Moved {
  /** The documents whose links changed, by their new paths, with how many did. */
  relinked: Array<{ path: string; links: number }>;
  /** A sentence for each thing that was left undone. The caller must pass them on. */
  left: string[];
  /** By the documents' new paths. */
  spellings: Map<string, Spellings>;
}

export interface MoveOptions {
  /** Makes the new links an agent's changes to review. */
  edit?: AgentEdit;
  /** Set if the files are the whole of a subfolder. Its hidden and ignored files then move too. */
  subfolder?: Move;
  /** The move that this one undoes. The links then get back their exact earlier spelling. */
  undoing?: Moved;
}

/** A document's text, and what the move means for it. */
interface Planned extends Relinking {
  text: string;
}

/** Beyond this many searches, reading every document is quicker. */
const MOST_SEARCHES = 60;

/** Moves run one at a time, since each plans its links from the files as they are when it starts. */
const inTurn = takingTurns();

const reasonOf = (error: unknown) => (error as Error).message;

/**
 * Moves files, and updates the links to them and from them. If a file can't move, or another tab has a document that
 * would change, this throws and nothing has changed. Any other document that can't be updated is named in `left`.
 */
export function moveAndRelink(folder: Folder, moves: Move[], options: MoveOptions = {}): Promise<Moved> {
  const { edit, subfolder, undoing } = options;
  return inTurn(async () => {
    await folder.listing.ready;
    const before = new FileIndex(folder.listing.files.keys());
    const result: Moved = { relinked: [], left: [], spellings: new Map() };
    let plan = new MovePlan(before, moves);
    const planFor = (path: string, text: string) => ({
      text,
      ...plan.relink(text, path, undoing?.spellings.get(path)),
    });
    const failed = (path: string) => (error: unknown) =>
      void result.left.push(`The links in “${path}” were not updated. ${reasonOf(error)}`);

    const affected = new Map<string, Planned>();
    /** The documents with suggestions whose files have links to change, which their text may lack. */
    const suggested = new Set<string>();
    await aFewAtOnce(await documentsToCheck(folder, plan, moves, options), async (path) => {
      const text = await textAt(folder, path).catch(failed(path));
      const planned = text === undefined ? null : planFor(path, text);
      if (!planned) return;
      const file = folder.listing.countsAt(path).suggestions
        ? await rawTextAt(folder, path).catch(failed(path))
        : "";
      if (file && planFor(path, file).changes.length) suggested.add(path);
      if (planned.spellings.size || planned.changes.length || suggested.has(path))
        affected.set(path, planned);
    });
    const changing = [...affected]
      .filter(([path, { changes }]) => changes.length || suggested.has(path))
      .map(([path]) => path);

    await whileHoldingOpen(folder, changing, async () => {
      const done = await moveAllOrNone(folder, moves, subfolder, result.left);
      if (done.length < moves.length) {
        plan = new MovePlan(before, done);
        for (const [path, { text }] of affected) affected.set(path, planFor(path, text));
      }
      await aFewAtOnce(affected, async ([path, planned]) => {
        const latest = (text: string) => (text === planned.text ? planned : planFor(path, text));
        const place = plan.placeOf(path);
        for (const target of new Set(planned.unlinkable))
          result.left.push(
            `A link in “${place}” was not updated, since that kind of link can't name “${target}”.`,
          );
        result.spellings.set(place, planned.spellings);
        if (planned.changes.length || suggested.has(path))
          await relinkDocument(folder, place, latest, result, edit).catch(failed(place));
      });
    });
    result.relinked.sort((a, b) => a.path.localeCompare(b.path));
    return result;
  });
}

/** A file in an unknown encoding can't be opened, which matters only if it has such a link. */
async function textAt(folder: Folder, path: string): Promise<string> {
  return (await folder.textAt(path)) ?? rawTextAt(folder, path);
}

const rawTextAt = async ({ home }: Folder, path: string) =>
  new TextDecoder().decode((await home.read(path))?.bytes);

/**
 * Keeps the documents open during `action`, so that no other tab takes them. One without a record can't be open in
 * any tab, and is skipped.
 */
function whileHoldingOpen(folder: Folder, paths: string[], action: () => Promise<void>): Promise<void> {
  const holding =
    (path: string): Lender<unknown> =>
    (use) =>
      folder.withDocument(path, use).catch((error: unknown) => {
        if (!(error instanceof InAnotherTab)) return use(null);
        throw new InAnotherTab(
          `${error.message} Its links would have to change, so close it there first, or do this in that tab.`,
        );
      });
  return holdingAll(paths.filter((path) => folder.listing.records.has(path)).map(holding), action);
}

async function documentsToCheck(
  folder: Folder,
  { searchWords }: MovePlan,
  moves: Move[],
  { subfolder, undoing }: MoveOptions,
): Promise<Set<string>> {
  const searches =
    searchWords.has("") || searchWords.size > MOST_SEARCHES ? [[]] : [...searchWords].map((clue) => [clue]);
  const found = await Promise.all(searches.map((words) => folder.documentsWith(words)));
  const moving = moves.map(([from]) => from).filter(isDocumentPath);
  // A document that git ignores is no part of the project, until the writer opens it or picks it to move.
  const ofProject = [...moving, ...found.flat(), ...(undoing?.spellings.keys() ?? [])].filter((path) =>
    folder.isOpenToAgents(path),
  );
  return new Set([...(subfolder ? [] : moving), ...ofProject]);
}

/**
 * Returns the moves that were made. If one fails, the others are undone and this throws, unless some can't be undone
 * either.
 */
async function moveAllOrNone(
  folder: Folder,
  moves: Move[],
  subfolder: Move | undefined,
  left: string[],
): Promise<Move[]> {
  if (subfolder && moves.length) return folder.moveSubfolder(subfolder, moves).then(() => moves);
  const done: Move[] = [];
  try {
    for (const move of moves) {
      await folder.move(...move);
      done.push(move);
    }
    return done;
  } catch (error) {
    const stuck: Move[] = [];
    for (const [from, to] of done.toReversed())
      await folder.move(to, from).catch(() => stuck.push([from, to]));
    if (!stuck.length) throw error;
    left.push(`Only ${stuck.map(([from]) => `“${from}”`).join(", ")} moved. ${reasonOf(error)}`);
    return stuck;
  }
}

/** An agent's new links are changes to review, unless they would join a suggestion and so never reach the file. */
function relinking(state: EditorState, changes: Relinking["changes"], edit?: AgentEdit): TransactionSpec {
  const annotations = [isolateHistory.of("full"), ...(edit ? [agentEdit.of(edit)] : [])];
  const marked = { changes, annotations, filter: false };
  if (edit && !isSuggestion(state.update(marked).state, edit)) return marked;
  return { ...marked, annotations: [...annotations, replacesInPlace.of(true)] };
}

/** `latest` plans again for a text that has changed since. */
async function relinkDocument(
  folder: Folder,
  path: string,
  latest: (text: string) => Planned,
  { relinked, left, spellings }: Moved,
  edit?: AgentEdit,
): Promise<void> {
  await folder.withDocument(path, async (session) => {
    const { changes: due, spellings: present } = latest(session.state.doc.toString());
    spellings.set(path, present);
    const struckOut = relinkStruckOut(session.state, (text) => latest(text).changes);
    if (struckOut.links) session.dispatch(struckOut.spec);
    if (due.length) session.dispatch(relinking(session.state, due, edit));
    const links = due.length + struckOut.links;
    if (!links) return;
    relinked.push({ path, links });
    const sync = folder.syncOf(session);
    await (sync ? sync.save() : session.stored());
    const trouble = sync?.trouble.peek();
    if (trouble) left.push(`The new links in “${path}” are not in its file yet. ${trouble.message}`);
  });
}

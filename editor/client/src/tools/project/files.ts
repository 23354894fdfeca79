// Creating, moving and deleting documents. None can be a suggestion, so in Suggest mode the writer is asked.
import { ChangeSet, Text } from "@codemirror/state";
import { randomId } from "../../base/random-id";
import { moveAndRelink } from "../../links/move";
import { storeDocument } from "../../project/loading";
import type { Project } from "../../project/project";
import type { DocumentSession } from "../../project/session";
import { ToolError } from "../../protocol/errors";
import { sectionCount, sections } from "../../state/sections";
import type { DocumentRecord } from "../../storage/database";
import { HomeConflict } from "../../storage/home";
import { isDocumentPath, problemWithPath } from "../../storage/paths";
import { toText } from "../../text/lines";
import { checkDraft } from "../checks";
import { checkLineBreaks } from "../checks/sent-text";
import type { Args, Lifetime, Result, ToolContext } from "../context";
import { tryCommit } from "../editing/committing";
import { Draft } from "../editing/draft";
import { markRead } from "../editing/mark-read";
import { agentsSuggest } from "../gate";
import { argumentsFor, contextFor, withRemarks } from "../running";
import type { ProjectContext } from "./context";
import { plainPath } from "./finder";
import { asDocumentError, type DocumentHandle, folderDocument, looseDocument, withSessions } from "./handle";
import { removeLoose } from "./remove-loose";

const UNDO_IN_FOLDER = "For 30 days, File > Recently deleted brings it back.";
const UNDO_IF_LOOSE = "Only Undo in the notice brings it back, and not after a reload.";

const exists = (message: string) => new ToolError("DOCUMENT_EXISTS", `${message} Nothing changed.`);

/** Throws unless a document can be put there. Without a folder that is among the loose ones, which have only names. */
async function checkFree(path: string, project: Project, folder: DocumentHandle["folder"], leaving?: string) {
  const problem =
    problemWithPath(path) ||
    (!isDocumentPath(path) && `“${path}” needs a name that ends in .md.`) ||
    (!folder && path.includes("/") && "A loose document has a name, and no folders before it.");
  if (problem) throw new ToolError("INVALID_REQUEST", `${problem} Nothing changed.`);
  if (folder) return folder.checkFree(path, leaving);
  const others = (await project.documents.list()).filter((each) => each.path !== leaving || leaving === path);
  if (others.some((each) => each.path.toLowerCase() === path.toLowerCase()))
    throw exists(`There is already a “${path}”.`);
}

/** Runs work that may ask the writer, and may go on after its call has ended. */
function runAsking<Answer extends object>(
  { questions, call, finder, services }: ProjectContext,
  document: string,
  work: (lifetime: Lifetime) => Promise<Answer>,
): Promise<Answer> {
  const run = (lifetime: Lifetime) => {
    const checkAlive = () => {
      lifetime.checkAlive();
      if (services.project.folders.current.peek() !== finder.folder)
        throw new ToolError("DOCUMENT_UNAVAILABLE", "The writer has left that folder, and nothing changed.");
    };
    return work({ ...lifetime, checkAlive }).catch((error: unknown) => {
      throw error instanceof HomeConflict ? exists(error.message) : asDocumentError(error, document);
    });
  };
  return questions.run(call, { id: document, name: document }, run) as Promise<Answer>;
}

function wholeTextChange(before: Text, after: Text) {
  return {
    before,
    after,
    changes: ChangeSet.of({ from: 0, to: before.length, insert: after }, before.length),
  };
}

/** The text goes in as the agent's edit, so that it shows as theirs, and can be reviewed. */
async function fillNew(context: ToolContext, args: Args<"create_document">) {
  for (;;) {
    const draft = new Draft(context, args.note).asAccepted();
    const plan = { changes: { from: 0, insert: args.content }, result: () => ({}) };
    const edit = { ...args, expected_hash: null };
    const { content_hash } = await draft.add<"append">(() => plan as never, edit as never);
    const checked = await checkDraft(draft, [args]);
    if (!(await tryCommit([draft]))) continue;
    const { state, id } = context.session;
    markRead(context, state, sections(state));
    context.didRead(id);
    return withRemarks(
      { total_lines: state.doc.lines, sections: sectionCount(state), content_hash, ...checked },
      context,
    );
  }
}

export function createDocument(
  given: Args<"create_document">,
  context: ProjectContext,
): Promise<Result<"create_document">> {
  const { call, finder, services } = context;
  const { project, preferences, writer } = services;
  const { folder } = finder;
  const path = plainPath(given.path);
  const args = argumentsFor(call.tool, given, project.shown.peek());
  // Without sharing, the agent couldn't reach the new document afterwards, and errors would reveal the others' names.
  if (!folder) finder.checkShared();
  checkLineBreaks(args);

  return runAsking(context, path, async (lifetime) => {
    await checkFree(path, project, folder);
    if (agentsSuggest(preferences).peek())
      await lifetime.confirm({
        title: `${call.caller.name} wants to create “${path}”`,
        detail: args.note,
        change: args.content ? wholeTextChange(Text.empty, toText(args.content)) : undefined,
      });
    lifetime.checkAlive();
    await folder?.create(path);
    const handle = folder
      ? folderDocument(folder, path)
      : looseDocument(project, await storeDocument(project, { name: path, path, openedAt: 0 }));
    try {
      const result = await withSessions([handle], ([session]) =>
        fillNew(contextFor(call, services, session as DocumentSession, lifetime), args),
      );
      writer.tell(`${call.caller.name} created “${path}”.`, "info");
      return result;
    } catch (error) {
      await (folder ? folder.remove(path) : project.remove((handle.record as DocumentRecord).id));
      throw error;
    }
  });
}

export async function moveDocument(
  args: Args<"move_document">,
  context: ProjectContext,
): Promise<Result<"move_document">> {
  const { call, finder, services } = context;
  const { project, preferences, writer } = services;
  const { document: from, folder, record } = await finder.find(args.document);
  const given = plainPath(args.to);
  const to = given.endsWith("/") ? given + from.split("/").at(-1) : given;
  if (!folder) finder.checkShared();

  return runAsking(context, from, async (lifetime) => {
    await checkFree(to, project, folder, record?.path ?? from);
    if (agentsSuggest(preferences).peek())
      await lifetime.confirm({
        title: `${call.caller.name} wants to move “${from}” to “${to}”`,
        detail:
          [folder && "The links to it and from it will be updated.", args.note].filter(Boolean).join(" ") ||
          null,
      });
    lifetime.checkAlive();
    const edit = {
      id: randomId("call"),
      caller: call.caller,
      note: args.note ?? `“${from}” moved to “${to}”`,
    };
    if (!folder) await project.rename((record as DocumentRecord).id, to);
    const { relinked = [], left = [] } = folder ? await moveAndRelink(folder, [[from, to]], { edit }) : {};
    writer.tell(
      [`${call.caller.name} moved “${from}” to “${to}”.`, ...left].join(" "),
      left.length ? "error" : "info",
    );
    return {
      document: to,
      moved_from: from,
      links_updated_in: relinked.map(({ path }) => path),
      ...(left.length && { warnings: left }),
    };
  });
}

export async function deleteDocument(
  args: Args<"delete_document">,
  context: ProjectContext,
): Promise<Result<"delete_document">> {
  const { call, finder, services } = context;
  const { project, writer } = services;
  const handle = await finder.find(args.document);
  const { document, folder } = handle;

  return runAsking(context, document, async (lifetime) => {
    // Opening it shows that no other tab has it, and gives it the record that keeps its text for 30 days.
    const { id, state } = await withSessions([handle], async ([session]) => session as DocumentSession);
    await lifetime.confirm({
      title: `${call.caller.name} wants to delete “${handle.record?.path ?? document}”`,
      detail: [folder ? UNDO_IN_FOLDER : UNDO_IF_LOOSE, args.note].filter(Boolean).join(" "),
      change: state.doc.length ? wholeTextChange(state.doc, Text.empty) : undefined,
    });
    lifetime.checkAlive();
    // It may have moved meanwhile, and another may have taken its path.
    const path = (await project.documents.get(id))?.path;
    if (!path || (folder && !folder.listing.files.has(path)))
      throw new ToolError("DOCUMENT_NOT_FOUND", "That document is gone already.", { suggestions: [] });
    const undo = await (folder ? folder.remove(path) : removeLoose(project, id));
    writer.tell(`“${path}” was deleted.`, "info", { label: "Undo", run: undo });
    return { document, deleted: true };
  });
}

import type { Project } from "../../project/project";
import type { App } from "../app";
import { returnToText } from "../common/go-to";
import { type Choice, pick } from "../common/picker";
import { openDocument } from "./open-document";
import { compareNames } from "./tree";

const RECENT = 10;
/** Sorting more would hold up the dialog, and nobody looks through that many without typing. */
const SORTED_UP_TO = 2000;

interface DocumentChoice extends Choice {
  /** Of a loose document. */
  id?: string;
  openedAt: number;
}

/** The folder's documents and the loose ones, the latest first. The one in view is last, so Enter goes back. */
export async function documentChoices(project: Project): Promise<DocumentChoice[]> {
  const [folder, shown] = [project.folders.current.peek(), project.shown.peek()];
  const [loose] = await Promise.all([project.documents.list(), folder?.listing.ready]);
  const paths = folder?.listing.documentPaths ?? [];
  if (paths.length <= SORTED_UP_TO) paths.sort(compareNames);
  const choices: DocumentChoice[] = [
    ...paths.map((path) => {
      const record = folder?.listing.records.get(path);
      const remark = folder?.listing.files.get(path)?.ignored ? "ignored by git" : undefined;
      return { text: path, remark, openedAt: record?.id === shown.id ? -1 : (record?.openedAt ?? 0) };
    }),
    ...loose.map(({ id, name, openedAt }) => ({
      id,
      text: name,
      remark: folder ? "not in the folder" : undefined,
      openedAt: id === shown.id ? -1 : openedAt,
    })),
  ].sort((a, b) => b.openedAt - a.openedAt);
  for (const choice of choices.slice(0, RECENT)) choice.isRecent = choice.openedAt > 0;
  return choices;
}

export async function quickOpen(app: App): Promise<void> {
  const { project, dialogs } = app;
  const folder = project.folders.current.peek();
  const chosen = await pick(dialogs, {
    title: "Go to document",
    label: folder ? "Name or path" : "Name",
    nothing: "No document has those letters in its name.",
    choices: await documentChoices(project),
  });
  if (!chosen) return;
  await (chosen.id ? project.open(chosen.id) : folder && openDocument(app, folder, chosen.text));
  returnToText(app);
}

import type { EditorState } from "@codemirror/state";
import { LinkScope } from "../../links/scope";
import { storeBesideDocument } from "../../links/store-picture";
import type { DocumentSession } from "../../project/session";
import { placePictures, readHtml } from "../../text/from-html";
import { lastNoteNumber } from "../../text/note-numbers";
import type { App } from "../app";
import { counted } from "../common/words";
import { carriedPictures } from "./carried-pictures";
import { fitted } from "./fit";

/** What to insert for a clipboard that has HTML. `state` is that of the moment of the paste. */
export async function convert(
  { project, shell }: Pick<App, "project" | "shell">,
  session: DocumentSession,
  state: EditorState,
  [html = "", plain = "", rtf = ""]: string[],
): Promise<string> {
  const { tree, isBetterPlain } = readHtml(html, lastNoteNumber(state.doc.toString()));
  if (plain && (isBetterPlain || !tree.children.length)) return plain;
  await placePictures(tree, async (addresses) => {
    const scope = new LinkScope(project, session);
    const placed: Array<string | undefined> = [];
    let why = "Copy or drop each picture by itself.";
    for (const read of carriedPictures(addresses, rtf)) {
      try {
        const file = read();
        placed.push(file && (await storeBesideDocument(scope, file)).address);
      } catch (error) {
        placed.push(undefined);
        why = (error as Error).message;
      }
    }
    const missing = placed.filter((address) => !address).length;
    if (missing) shell.notify(`The paste lacks ${counted(missing, "picture")}. ${why}`, "error");
    return placed;
  });
  return tree.children.length ? fitted(tree, plain, state) : "";
}

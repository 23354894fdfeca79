import type { EditorState } from "@codemirror/state";
import type { Remote } from "comlink";
import { startThread } from "../../base/threads";
import { LinkScope } from "../../links/scope";
import { storeBesideDocument } from "../../links/store-picture";
import type { DocumentSession } from "../../project/session";
import type { Converter } from "../../text/from-html/converter";
import converterAddress from "../../text/from-html/converter.ts?worker";
import { placePictures } from "../../text/from-html/pictures";
import { lastNoteNumber } from "../../text/note-numbers";
import { isLongerThan } from "../../text/size";
import type { App } from "../app";
import { counted } from "../common/words";
import { carriedPictures } from "./carried-pictures";
import { fitted } from "./fit";

/** In characters, without embedded pictures. More would keep the writer waiting for over ten seconds. */
const LONGEST_HTML = 3_000_000;
let converter: Remote<Converter> | undefined;

/** What to insert for a clipboard that has HTML, or null if its plain text is better. `state` is that of the moment of the paste. */
export async function convert(
  { project, shell }: Pick<App, "project" | "shell">,
  session: DocumentSession,
  state: EditorState,
  [html = "", plain = "", rtf = ""]: string[],
): Promise<string | null> {
  if (plain && isLongerThan(html, LONGEST_HTML))
    throw new Error("It is too long to convert. Paste it in parts to keep that.");
  converter ??= (await startThread<Converter>(converterAddress)).api;
  const { tree, isBetterPlain } = await converter.readHtml(html, lastNoteNumber(state.doc.toString()));
  if (plain && (isBetterPlain || !tree.children.length)) return null;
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
  return tree.children.length ? fitted(tree, plain, state, converter.writeMarkdown) : "";
}

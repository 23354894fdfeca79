import type { Sheet } from "../../preview/live/sheet";
import type { DocumentSession } from "../../project/session";
import { withoutSuggestions } from "../../state/review";
import { isDocumentPath } from "../../storage/paths";
import { withoutEnding } from "../../text/file-names";
import type { App } from "../app";
import { download } from "../common/download";
import { IS_APPLE } from "../common/keys";
import { counted } from "../common/words";
import { mentionSuggestions } from "../review/left-out";
import { reachableFrom } from "./hosts";

/**
 * The document, without suggestions, as a page of HTML. "portable" is for a word processor to import,
 * "pastable" for the clipboard, and "standalone" for a browser.
 */
export async function renderDocument(
  app: App,
  session: DocumentSession,
  kind: "portable" | "pastable" | "standalone",
): Promise<string> {
  const [doc, title] = [withoutSuggestions(session.state), titleOf(session)];
  mentionSuggestions(app.shell, session.state);
  const pages = await import("../../preview/export/html");
  return pages[`${kind}Page`](doc, title, {
    reachable: reachableFrom(app),
    includePictures: (article) => includePictures(app, session, article),
  });
}

export async function includePictures(
  app: App,
  session: DocumentSession,
  article: HTMLElement,
): Promise<void> {
  if (article.querySelector(".absent-image[data-address]"))
    await (await import("../links/on-demand")).includePictures(app, session, article);
}

export function titleOf({ record }: DocumentSession): string {
  const { name } = record.peek();
  return isDocumentPath(name) ? withoutEnding(name) : name;
}

export function installExport(app: App, sheet: Sheet): void {
  copyAllWhenAllIsSelected(app, sheet);
  app.shell.commands.push(
    { title: "Export as HTML", menu: "export", run: () => exportHtml(app, app.project.shown.peek()) },
    { title: "Copy as rich text", menu: "export", run: () => copyRichText(app, app.project.shown.peek()) },
  );
}

/** Select All in the preview reaches only the part that is drawn, with the editor's colours and address. */
function copyAllWhenAllIsSelected(app: App, sheet: Sheet): void {
  const { previewPane } = app.shell;
  previewPane.addEventListener("keydown", (event) => {
    if (event.key !== "a" || !(IS_APPLE ? event.metaKey : event.ctrlKey) || event.altKey) return;
    event.preventDefault();
    getSelection()?.selectAllChildren(previewPane);
  });
  addEventListener("copy", (event) => {
    const selection = getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
    const ends = [0, sheet.content.childNodes.length];
    const isAllSelected = ends.every((end) => range?.isPointInRange(sheet.content, end));
    if (!isAllSelected) return;
    event.preventDefault();
    void app.shell.attempt(() => copyRichText(app, app.project.shown.peek()));
  });
}

async function exportHtml(app: App, session: DocumentSession): Promise<void> {
  const name = `${titleOf(session)}.html`;
  const page = await renderDocument(app, session, "standalone");
  download(name, page, "text/html");
  const linked = page.match(/<img [^>]*\bsrc="http/g)?.length;
  if (linked)
    app.shell.notify(
      `${counted(linked, "image")} could not be copied into the file, and will show only online.`,
    );
}

/** The clipboard is given a promise, because a browser lets it be written only right after a click. */
async function copyRichText(app: App, session: DocumentSession): Promise<void> {
  const html = renderDocument(app, session, "pastable").then(
    (page) => new Blob([page], { type: "text/html" }),
  );
  const text = new Blob([withoutSuggestions(session.state).toString()], { type: "text/plain" });
  await navigator.clipboard.write([new ClipboardItem({ "text/html": html, "text/plain": text })]);
  app.shell.notify("Copied the document as rich text.");
}

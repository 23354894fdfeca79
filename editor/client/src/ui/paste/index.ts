// Decides at once what kind of paste this is. Outside a table, plain text and a copy of the source are left to CodeMirror.
import type { TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { ADDRESS, isInCode, linkSelection } from "../../view/markdown/formatting";
import { cellCursor } from "../../view/markdown/tables/edit";
import { inOneCell, pastedAsCells } from "../../view/markdown/tables/paste";
import type { App } from "../app";
import { insertLater } from "../common/insert-later";
import { addPictures, isPicture } from "../links/add-pictures";

const FROM_SPREADSHEET = /<google-sheets-html-origin|:office:excel/;

export function install(app: App): void {
  let wantsPlain = false;
  // Shift+Insert is an ordinary paste.
  const noteShift = (event: KeyboardEvent) => {
    wantsPlain = event.shiftKey && event.key !== "Insert";
  };

  function paste({ clipboardData: data }: ClipboardEvent, view: EditorView): boolean {
    if (!data) return false;
    const { state } = view;
    const copied = ["html", "plain", "rtf"].map((kind) => data.getData(`text/${kind}`));
    const [html = "", plain = ""] = copied;
    const pictures = [...data.files].filter(isPicture);
    if (!wantsPlain && linkSelection(view, plain)) return true;
    const asPlain = cellCursor(state) ? inOneCell(plain) : plain;
    // The plain text of Word's lists has tabs too.
    const mayBeCells = !wantsPlain && (!html || /<table/i.test(html));
    const cells = mayBeCells && pastedAsCells(state, plain, FROM_SPREADSHEET.test(html));
    const insert = (spec: TransactionSpec) =>
      view.dispatch(spec, { userEvent: "input.paste", scrollIntoView: true });

    if (cells) insert(cells);
    // Word processors and spreadsheets add a picture of the text that was copied.
    else if (pictures.length && !(html && plain.trim())) addPictures(app, pictures);
    else if (html && !wantsPlain && !ADDRESS.test(plain) && !isInCode(state))
      insertLater(app, "The pasted text", (session) =>
        import("./convert")
          .then(async ({ convert }) => (await convert(app, session, state, copied)) ?? asPlain)
          .catch(({ message }) => {
            app.shell.notify(`That was pasted without its formatting. ${message}`, "error");
            return asPlain;
          }),
      );
    else if (asPlain !== plain) insert(state.replaceSelection(asPlain));
    else return false;
    return true;
  }

  app.project.addExtension([
    EditorView.domEventObservers({ keydown: noteShift, keyup: noteShift, blur: () => (wantsPlain = false) }),
    EditorView.domEventHandlers({ paste }),
  ]);
}

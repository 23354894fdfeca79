// Decides at once what kind of paste this is. Plain text is left to CodeMirror, and so is a copy of the source.
import { EditorView } from "@codemirror/view";
import { ADDRESS, isInCode, linkSelection } from "../../view/markdown/formatting";
import type { App } from "../app";
import { insertLater } from "../common/insert-later";
import { addPictures, isPicture } from "../links/add-pictures";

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
    const [html, plain = ""] = copied;
    const pictures = [...data.files].filter(isPicture);
    if (!wantsPlain && linkSelection(view, plain)) return true;
    // Word processors and spreadsheets add a picture of the text that was copied.
    if (pictures.length && !(html && plain.trim())) addPictures(app, pictures);
    else if (!html || wantsPlain || ADDRESS.test(plain) || isInCode(state)) return false;
    else
      insertLater(app, "The pasted text", (session) =>
        import("./convert")
          .then(({ convert }) => convert(app, session, state, copied))
          .catch(({ message }) => {
            app.shell.notify(`That was pasted without its formatting. ${message}`, "error");
            return plain;
          }),
      );
    return true;
  }

  app.project.addExtension([
    EditorView.domEventObservers({ keydown: noteShift, keyup: noteShift, blur: () => (wantsPlain = false) }),
    EditorView.domEventHandlers({ paste }),
  ]);
}

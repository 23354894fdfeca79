import type { DraftThread } from "../../view/comments/passages";
import type { App } from "../app";

/** What is selected in either pane, or else the cursor if that can be seen. */
export function selectedPassage({ shell, view }: App): DraftThread | null {
  const inPreview = shell.previewShown.peek() && shell.previewText.peek()?.selectedSpan();
  const { from, to } = inPreview || view.state.selection.main;
  return inPreview || shell.sourceShown.peek()
    ? { anchor: { from, to }, inPreview: Boolean(inPreview) }
    : null;
}

/** The selection, or else the cursor's line. Null, once the writer has been told why, if there is neither. */
export function passageToAskAbout(app: App): DraftThread | null {
  const { shell, view } = app;
  const selected = !view.dom.inert && selectedPassage(app);
  if (!selected) {
    shell.notify(
      view.dom.inert
        ? "A thread is about the present text. Show the changes first."
        : "Select a passage first.",
    );
    return null;
  }
  const { from, to } =
    selected.anchor.from < selected.anchor.to ? selected.anchor : view.state.doc.lineAt(selected.anchor.to);
  return { ...selected, anchor: { from, to } };
}

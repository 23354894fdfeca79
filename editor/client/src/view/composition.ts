import type { EditorView } from "@codemirror/view";

/** While an input method is composing text: resolves once that text is in the state. Otherwise null. */
export function compositionEnd(view: EditorView): Promise<void> | null {
  if (!view.compositionStarted || !view.hasFocus) return null;
  return new Promise((resolve) => {
    const ended = new AbortController();
    const finish = () => {
      ended.abort();
      // CodeMirror reads the final text in a microtask after the event.
      setTimeout(resolve);
    };
    for (const type of ["compositionend", "blur"]) {
      view.contentDOM.addEventListener(type, finish, { signal: ended.signal });
    }
  });
}

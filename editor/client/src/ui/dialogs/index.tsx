import type { EditorView } from "@codemirror/view";
import type { ComponentChildren } from "preact";
import type { Writer } from "../../tools/context";

export interface DialogOptions<Answer> {
  title: string;
  wide?: boolean;
  /** Closes the dialog, or withdraws it while it waits its turn. The promise then rejects with the reason. */
  signal?: AbortSignal;
  body(answer: (value: Answer) => void): ComponentChildren;
}

/** Modal dialogs, one at a time. */
export interface Dialogs {
  /** Null when the writer dismisses it. */
  show<Answer>(options: DialogOptions<Answer>): Promise<Answer | null>;
}

export function createDialogs(_view: EditorView): Dialogs {
  return {} as never;
}

export function createWriter(_view: EditorView, _dialogs: Dialogs): Writer {
  return {} as never;
}

import "./editor.css";
import { defaultKeymap, historyKeymap } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import type { Project } from "../project/project";
import { lockMarks } from "./lock-marks";
import { highlighting } from "./markdown/highlight";
import { tabKey } from "./markdown/indent";
import { listKeymap } from "./markdown/lists";
import { SteadyScroll } from "./steady-scroll";

/** How Markdown source looks, in any view of it. */
export function reading(label: string): Extension {
  return [
    styleNonce(),
    EditorView.lineWrapping,
    EditorView.perLineTextDirection.of(true),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    highlighting,
  ];
}

const styleNonce = () => EditorView.cspNonce.of(document.getElementById("style-nonce")?.nonce ?? "");

const writing = [
  EditorView.contentAttributes.of({ autocapitalize: "sentences" }),
  // The line being typed stays clear of the edge, and of whatever floats there.
  EditorView.cursorScrollMargin.of({ x: 5, y: 90 }),
  placeholder("Start writing, or drop a Markdown file here."),
  lockMarks,
  keymap.of([...listKeymap, tabKey, ...defaultKeymap, ...historyKeymap]),
];

/** A view that shows the project's document in view, and sends the writer's transactions to its session. */
export function createEditorView(project: Project): EditorView {
  const scroll = new SteadyScroll(project.activity);
  project.addExtension([reading("Markdown source"), writing, scroll.extension]);
  const view = new EditorView({
    extensions: styleNonce(),
    dispatchTransactions: (transactions) => {
      for (const transaction of transactions) project.shown.peek().apply(transaction);
    },
  });

  // Running any listener makes the browser report a keystroke's DOM change at once. Otherwise a scroll or
  // frame callback can update the view first, which discards the letter.
  view.contentDOM.addEventListener("input", () => {});

  project.changed.add((transaction) => {
    const hold = transaction.state === project.shown.peek().state && scroll.hold(view, transaction);
    view.update([transaction]);
    if (hold) project.shown.peek().dispatch(hold);
  });
  project.switched.add(({ state }) => {
    scroll.reset();
    view.setState(state);
    // Once every listener has heard of the new document.
    queueMicrotask(() => {
      view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
    });
  });
  return view;
}

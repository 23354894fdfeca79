import type { Transaction } from "@codemirror/state";
import { type BlockInfo, EditorView } from "@codemirror/view";
import { effect } from "@preact/signals";
import { type Place, readingLine } from "../../preview/live/landmarks";
import type { LivePreview } from "../../preview/live/preview";
import type { App } from "../app";

const INPUTS = ["keydown", "pointerdown", "wheel"];
/** Typing keeps its place in the preview at least this far inside the pane. */
const CURSOR_MARGIN = 60;

/**
 * A frame's first callback can run before CodeMirror has heard of a letter just typed, and to make it
 * measure then would discard the letter. It hears in a microtask that is already queued.
 */
function afterTyping(action: () => void): () => void {
  return () => queueMicrotask(action);
}

/** Keeps both panes on the same passage. The one that the writer last moved leads. */
export class ScrollSync {
  private previewLeads = false;
  /** The line at the top of the source and how far it is scrolled out, to tell a scroll from an edit above it. */
  private sourceTop: Place = { position: 0, y: 0 };
  /** Whether typing was the last thing that happened. */
  private typed = false;
  /** Whether the preview was scrolled while the source was hidden. */
  private readAlone = false;

  constructor(
    private readonly app: App,
    private readonly preview: LivePreview,
  ) {
    const { view, project } = app;
    for (const type of INPUTS)
      addEventListener(type, (event) => this.onInput(event), { capture: true, passive: true });
    view.scrollDOM.addEventListener(
      "scroll",
      afterTyping(() => this.onSourceScroll()),
      { passive: true },
    );
    preview.scrolledByReader.add(afterTyping(() => this.onPreviewScroll()));
    preview.drawn.add(() => this.keepTypingInSight());
    project.switched.add(() => {
      this.previewLeads = this.typed = false;
      this.sourceTop = { position: 0, y: 0 };
    });
    project.changed.add((transaction) => this.onTransaction(transaction));
    this.carryPlaceAcrossLayouts();
  }

  /** Puts a source position level with a point of the window, and leaves the preview where it is. */
  revealInSource(position: number, clientY: number): void {
    const { top, height } = this.app.view.scrollDOM.getBoundingClientRect();
    this.previewLeads = true;
    this.moveSource({ position, y: clientY > top && clientY < top + height ? clientY - top : height / 2 });
    // The scroll event may come after a keystroke has given the lead back to the source.
    this.noteSourceTop();
  }

  /** What is at the top of the source, or of the preview when that is alone. */
  get top(): Place {
    const { sourceShown, previewPane } = this.app.shell;
    if (sourceShown.peek()) return { ...this.sourceTop };
    return { position: previewPane.scrollTop && this.preview.sheet.positionAt(0), y: 0 };
  }

  /** Goes back to a `top`, even if the panes have yet to be drawn. */
  returnTo(place: Place): void {
    const { view, shell } = this.app;
    // The very top includes the space above the first line.
    const yMargin = place.position || place.y ? place.y : view.documentPadding.top;
    view.dispatch({ effects: EditorView.scrollIntoView(place.position, { y: "start", yMargin }) });
    if (shell.sourceShown.peek()) return;
    this.sourceTop = { ...place };
    this.readAlone = true;
    void this.preview.goTo(place);
  }

  private bothShown(): boolean {
    return this.app.shell.sourceShown.peek() && this.app.shell.previewShown.peek() && !document.hidden;
  }

  private onTransaction(transaction: Transaction): void {
    const { docChanged, selection, changes, scrollIntoView } = transaction;
    if (!docChanged && !selection) return;
    this.sourceTop.position = changes.mapPos(this.sourceTop.position, 1);
    this.typed = docChanged && scrollIntoView;
    // The outline moves the cursor, and a hidden source has no scroll to pass on.
    if (selection && transaction.isUserEvent("select") && !this.app.shell.sourceShown.peek()) {
      void this.preview.goTo({ position: selection.main.head, y: CURSOR_MARGIN / 2 });
    }
  }

  private onInput({ type, target }: Event): void {
    if (type !== "keydown") this.typed = false;
    if (!(target instanceof Node && this.app.shell.previewPane.contains(target))) this.previewLeads = false;
  }

  private noteSourceTop(): BlockInfo {
    const height = this.sourceHeightAt(0);
    const line = this.app.view.lineBlockAtHeight(height);
    this.sourceTop = { position: line.from, y: line.top - height };
    return line;
  }

  private onSourceScroll(): void {
    const { shell } = this.app;
    if (!shell.sourceShown.peek() || document.hidden) return;
    const before = this.sourceTop;
    const line = this.noteSourceTop();
    const sameLine = line.from <= before.position && before.position <= line.to;
    if (this.previewLeads || (sameLine && Math.abs(before.y - this.sourceTop.y) < 1)) return;
    if (shell.previewShown.peek())
      void this.preview.goTo(this.sourcePlace()).then(() => this.keepTypingInSight());
  }

  private onPreviewScroll(): void {
    const { previewPane, sourceShown } = this.app.shell;
    this.previewLeads = true;
    this.typed = false;
    const share = readingLine(previewPane);
    const position = previewPane.scrollTop && this.preview.sheet.positionAt(share * previewPane.clientHeight);
    this.sourceTop = { position, y: 0 };
    this.readAlone = !sourceShown.peek();
    if (sourceShown.peek()) this.moveSource({ position, y: share * this.app.view.scrollDOM.clientHeight });
  }

  /** In CodeMirror's heights, which start at the first line. */
  private sourceHeightAt(y: number): number {
    const { view } = this.app;
    return view.scrollDOM.getBoundingClientRect().top + y - view.documentTop;
  }

  private sourcePlace(): Place {
    const { view, shell } = this.app;
    if (!view.scrollDOM.scrollTop) return { position: 0, y: 0 };
    const share = readingLine(view.scrollDOM);
    const height = this.sourceHeightAt(share * view.scrollDOM.clientHeight);
    const line = view.lineBlockAtHeight(height);
    const through = Math.max(0, Math.min(1, (height - line.top) / line.height));
    const position = Math.min(Math.round(line.from + through * (line.length + 1)), view.state.doc.length);
    return { position, y: share * shell.previewPane.clientHeight };
  }

  /** Twice, because CodeMirror only estimates the heights of lines until it has drawn them. */
  private moveSource({ position, y }: Place): void {
    const { view } = this.app;
    const move = () => {
      const line = view.lineBlockAt(Math.min(position, view.state.doc.length));
      const height = line.top + (line.height * (position - line.from)) / (line.length + 1);
      view.scrollDOM.scrollTop = position && view.scrollDOM.scrollTop + height - this.sourceHeightAt(y);
    };
    move();
    view.requestMeasure();
    // Asking for a height makes it draw and measure now, rather than in the next frame.
    view.lineBlockAtHeight(0);
    move();
  }

  private keepTypingInSight(): void {
    if (!this.typed || !this.bothShown()) return;
    const { sheet } = this.preview;
    const position = this.app.project.shown.peek().state.selection.main.head;
    const [y, height] = [sheet.yOf(position), this.app.shell.previewPane.clientHeight];
    if (y >= 0 && y <= height) return;
    void this.preview.goTo({ position, y: y < 0 ? CURSOR_MARGIN : height - CURSOR_MARGIN });
  }

  /** A pane that comes into sight opens at the passage that the other was showing. */
  private carryPlaceAcrossLayouts(): void {
    const { view, shell } = this.app;
    const { sourceShown, previewShown } = shell;
    let before = { source: true, preview: true };
    effect(() => {
      const [was, now] = [before, { source: sourceShown.value, preview: previewShown.value }];
      const place = { position: this.sourceTop.position, y: 0 };
      const { selection } = view.state;
      before = now;
      const carry = () => {
        if (now.preview && !was.preview) void this.preview.goTo(place);
        // A command that brought the source back to select something there has its own place to show.
        if (now.source && this.readAlone && view.state.selection === selection) this.moveSource(place);
        this.readAlone = false;
      };
      requestAnimationFrame(afterTyping(carry));
    });
  }
}

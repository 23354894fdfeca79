// The text before the undecided changes, in panes of its own that lie over the real ones and can't be edited.
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { LivePreview } from "../../preview/live/preview";
import { createState } from "../../state/document";
import { lastKept } from "../../state/review";
import { reading } from "../../view/editor";
import { formatted } from "../../view/page";
import type { App } from "../app";
import { returnToText } from "../common/go-to";
import type { PreviewText } from "../preview/text";
import type { Reviewer } from "./reviewer";

interface Props {
  app: App;
  reviewer: Reviewer;
}

/** A preview has a worker, so there is one for all visits. */
let second: { pane: HTMLElement; preview: LivePreview } | undefined;

function secondPreview({ shell, view }: App, { version }: Reviewer) {
  if (second) return second;
  const pane = Object.assign(document.createElement("section"), {
    ariaLabel: "Preview, as it was",
    tabIndex: 0,
  });
  pane.className = "preview-pane";
  pane.addEventListener("click", (event) => {
    if ((event.target as Element).closest("a[href^='#']")) event.preventDefault();
  });
  const active = computed(() => version.value === "before" && shell.previewShown.value);
  const { surroundings } = (shell.previewText.peek() as PreviewText).preview;
  second = { pane, preview: new LivePreview(pane, view.state.doc, active, surroundings) };
  return second;
}

function topOf(view: EditorView): { position: number; y: number } {
  const height = view.scrollDOM.getBoundingClientRect().top - view.documentTop;
  const line = view.lineBlockAtHeight(height);
  return { position: line.from, y: line.top - height };
}

function show(app: App, reviewer: Reviewer, source: HTMLElement): () => void {
  const { shell, project } = app;
  const { doc, changes } = lastKept(project.shown.peek().state);
  const { sheet, surroundings } = (shell.previewText.peek() as PreviewText).preview;
  const top = shell.sourceShown.peek() ? topOf(app.view) : { position: sheet.positionAt(0), y: 0 };
  const position = changes.mapPos(Math.min(top.position, changes.length));
  const view = new EditorView({
    parent: source,
    state: createState(doc.toString(), 0, [
      reading("Markdown source, as it was"),
      shell.pageShown.peek() ? formatted(surroundings) : [],
      EditorState.readOnly.of(true),
      EditorView.editable.of(false),
    ]),
    scrollTo: position ? EditorView.scrollIntoView(position, { y: "start", yMargin: top.y }) : undefined,
  });
  const { pane, preview } = secondPreview(app, reviewer);
  source.after(pane);
  preview.open(doc);
  void preview.goTo({ position, y: 0 });

  // The pane that the pointer or the focus is in leads.
  const leads = (element: Element) => element.matches(":hover, :focus-within");
  view.scrollDOM.addEventListener(
    "scroll",
    () => leads(source) && void preview.goTo({ ...topOf(view), y: 0 }),
  );
  const stopFollowing = preview.scrolledByReader.add(() => {
    if (leads(pane) && !source.matches(":hover"))
      view.dispatch({ effects: EditorView.scrollIntoView(preview.sheet.positionAt(0), { y: "start" }) });
  });
  const real = [app.view.dom, shell.previewPane];
  // At once and not with the next drawing, so that whatever ends this view can put the cursor in the text.
  const stopCovering = reviewer.version.subscribe((version) => {
    for (const element of real) element.inert = version === "before";
    if (version !== "before" && source.parentElement?.matches(":focus-within")) returnToText(app);
  });
  return () => {
    stopCovering();
    stopFollowing();
    view.destroy();
  };
}

export function AsItWas({ app, reviewer }: Props): VNode {
  const { shell, preferences } = app;
  const source = useRef<HTMLElement>(null);
  const [hasSource, hasPreview] = [shell.sourceShown.value, shell.previewShown.value];
  const share = preferences.shared("source-share", 50).value;
  useLayoutEffect(() => show(app, reviewer, source.current as HTMLElement), [shell.pageShown.value]);
  useLayoutEffect(() => {
    const { pane } = secondPreview(app, reviewer);
    pane.hidden = !hasPreview;
    pane.style.flexGrow = String(100 - share);
  }, [hasPreview, share]);
  return (
    <div class="as-it-was">
      <section ref={source} class="source" hidden={!hasSource} style={{ flexGrow: share }} />
    </div>
  );
}

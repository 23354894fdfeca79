import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { DocumentSession } from "../../project/session";
import type { DiscussedChange } from "../../protocol/generated";
import { mappedEnds } from "../../state/comments/anchor";
import { clipped } from "../../text/clipped";
import { changesBetween } from "../../text/difference";
import { toText } from "../../text/lines";
import type { Span } from "../../text/literal";
import { startThread } from "../../tools/comments/writer-actions";
import { type DraftThread, draftThreadField, setDraftThread } from "../../view/comments/passages";
import type { App } from "../app";
import { GoesTo } from "../assistant/goes-to";
import { IconButton } from "../common/icon-button";
import { lazy } from "../common/lazy";
import { AboutChange } from "./about-change";
import { isOverPreview, placeComposer, whenMoved } from "./composer-place";
import { halfWritten, MessageField } from "./message-field";
import { passageToAskAbout } from "./selected";

const Chips = lazy(async () => (await import("../assistant/chips")).Chips);

const LONGEST_SIDE_OF_A_CHANGE = 2000;

const WORDING = {
  request: {
    title: "Send to AI",
    label: "Instruction",
    placeholder: "What should the AI do with this?",
    action: "Send",
  },
  note: {
    title: "Comment",
    label: "Comment",
    placeholder: "Leave a note…",
    action: "Add comment",
  },
};

function compose(app: App, draft: DraftThread): void {
  const { shell, project } = app;
  shell.leavePanelIfNarrow();
  if (!draft.isNote) app.assistant.warm();
  const scroll = isOverPreview(app, draft) ? [] : [EditorView.scrollIntoView(draft.anchor.to)];
  project.shown.peek().dispatch({ effects: [setDraftThread.of(draft), ...scroll] });
  // Once it is drawn, and before the next key.
  queueMicrotask(() =>
    document.querySelector<HTMLElement>(".composer textarea")?.focus({ preventScroll: true }),
  );
}

/** Opens the composer of a request about `range`, which may be a reply to a change under review. */
export function composeRequest(
  app: App,
  session: DocumentSession,
  { from, to }: Span,
  change?: DiscussedChange,
): void {
  if (session !== app.project.shown.peek())
    throw new Error(`Open “${session.record.peek().name}” to write about it.`);
  const cut = (text: string) => clipped(toText(text), { from: 0, to: text.length }, LONGEST_SIDE_OF_A_CHANGE);
  compose(app, {
    anchor: { from, to },
    change: change && { ...change, before: cut(change.before), after: cut(change.after) },
  });
}

/** About the selection in either pane. Without one, about the cursor's line, if that can be seen. */
export function composeOnSelection(app: App, { isNote }: { isNote: boolean }): void {
  const passage = passageToAskAbout(app);
  if (passage) compose(app, { ...passage, isNote });
}

function Composer({
  app,
  draft,
  onSent,
}: {
  app: App;
  draft: DraftThread;
  onSent(threadId: string): void;
}): VNode {
  const { project, shell, view, assistant } = app;
  const session = project.shown.value;
  const { anchor, isNote, change } = draft;
  const { title, ...field } = WORDING[isNote ? "note" : "request"];
  const box = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    placeComposer(app, draft, element);
    return whenMoved(app, element, () => placeComposer(app, draft, element));
  }, [draft]);

  function discard(): void {
    halfWritten.delete(session.id);
    close();
  }

  /** What was typed stays for the next time. */
  function close(): void {
    session.dispatch({ effects: setDraftThread.of(null) });
    shell.previewText.peek()?.forgetSelection();
    if (isOverPreview(app, draft)) shell.previewPane.focus({ preventScroll: true });
    else view.focus();
  }

  function take(): Span {
    const passage = session.state.field(draftThreadField)?.anchor ?? anchor;
    close();
    return passage;
  }

  function send(text: string): void {
    onSent(startThread({ ...app, session }, take(), text, { isNote, change }));
  }

  return (
    <section ref={box} class="composer" aria-label="New thread">
      <header>
        {title}
        <IconButton Icon={X} size={14} label="Discard" onClick={discard} />
      </header>
      {change && <AboutChange change={change} />}
      <MessageField id={session.id} {...field} onSend={send} onCancel={discard} />
      {!isNote && !change && <Chips app={app} take={take} />}
      {!isNote && <GoesTo app={app} answerer={assistant.answerers.forRequest({ change })} />}
    </section>
  );
}

/** A document's state goes when it leaves the view, so a draft with words in it is kept here for its return. */
function keepDraftsAcrossSwitches({ project }: App): void {
  const left = new Map<string, EditorState>();
  let previous: DocumentSession | undefined;
  project.switched.add((session) => {
    if (previous && halfWritten.get(previous.id)) left.set(previous.id, previous.state);
    previous = session;
    const then = left.get(session.id);
    const draft = then?.field(draftThreadField);
    left.delete(session.id);
    if (!then || !draft) return;
    // Once every listener has heard of the new document. Another tab may have edited it meanwhile.
    queueMicrotask(() => {
      const edits = changesBetween(then.doc, session.state.doc);
      session.dispatch({ effects: setDraftThread.of({ ...draft, anchor: mappedEnds(draft.anchor, edits) }) });
    });
  });
}

export function installComposer(app: App, onSent: (threadId: string) => void): void {
  const { project, shell, view } = app;
  const draft = signal<DraftThread | null>(null);
  for (const event of [project.switched, project.changed])
    event.add(() => {
      draft.value = project.shown.peek().state.field(draftThreadField);
    });
  keepDraftsAcrossSwitches(app);

  // One with words in it stays while the writer looks elsewhere.
  for (const pane of [view.contentDOM, shell.previewPane])
    pane.addEventListener("pointerdown", () => {
      const session = project.shown.peek();
      if (draft.peek() && !halfWritten.get(session.id))
        session.dispatch({ effects: setDraftThread.of(null) });
    });
  shell.slots.panes.push(() => draft.value && <Composer app={app} draft={draft.value} onSent={onSent} />);
}

// The parts of an answer, for threads, the chat and quick actions alike.
import { EditorView } from "@codemirror/view";
import { Check, CircleAlert, FileDiff, LoaderCircle, Minus } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { inSight, leadsTo } from "../../assistant/notices";
import type { Run } from "../../assistant/run";
import { pendingChanges, positionOf } from "../../state/review";
import { isUnderWay, type Reply } from "../../storage/chats";
import type { App } from "../app";
import { returnToText } from "../common/go-to";
import { singleClick } from "../common/single-click";
import { counted } from "../common/words";
import { showSetUp } from "./goes-to";

const STEP_ICONS = { running: LoaderCircle, done: Check, failed: CircleAlert };

export function SmallButton({ app, label, run }: { app: App; label: string; run(): unknown }): VNode {
  return (
    <button type="button" class="button small" onClick={singleClick(() => app.shell.attempt(run))}>
      {label}
    </button>
  );
}

/** A few show as they are. More fold away once the reply is done. */
export function Steps({ reply }: { reply: Reply }): VNode | null {
  const { steps, status } = reply;
  const list = (
    <ul class="steps" aria-label="Steps">
      {steps.map((step) => {
        const isCut = step.status === "running" && !isUnderWay(reply);
        const Icon = isCut ? Minus : STEP_ICONS[step.status];
        return (
          <li key={step.step} class={isCut ? undefined : step.status}>
            <Icon size={13} />
            <span dir="auto">
              {step.title}
              {step.status === "failed" && " (failed)"}
            </span>
          </li>
        );
      })}
    </ul>
  );
  if (status !== "done" || steps.length <= 3) return steps.length ? list : null;
  return (
    <details class="steps">
      <summary>{counted(steps.length, "step")}</summary>
      {list}
    </details>
  );
}

/** While a thread or a chat shows, no notice needs to lead to it. */
export function useInSight({ shell }: App, id: string): void {
  useLayoutEffect(() => {
    const place = { id };
    inSight.add(place);
    shell.dismiss(({ action }) => action !== undefined && leadsTo.get(action) === id);
    return () => void inSight.delete(place);
  }, [id]);
}

export function Questions({ app, run }: { app: App; run: Run }): VNode {
  const runner = app.assistant.engine.value?.runner;
  return (
    <>
      {run.questions.value.map((asked) => (
        <fieldset key={asked.question} class="permission" aria-label="Permission">
          <p role="alert">
            <bdi>{run.reply.value.name}</bdi> asks for permission: <strong dir="auto">{asked.title}</strong>
          </p>
          {asked.detail && <pre>{asked.detail}</pre>}
          <div class="reply-actions">
            {asked.options.map(({ id, label }) => (
              <SmallButton key={id} app={app} label={label} run={() => runner?.permit(run, asked, id)} />
            ))}
          </div>
        </fieldset>
      ))}
    </>
  );
}

export function Working({ text }: { text: string }): VNode {
  return (
    <ul class="steps">
      <li class="running">
        <LoaderCircle size={13} />
        <span>{text}</span>
      </li>
    </ul>
  );
}

/** What a run is waiting for, or else that it is at work, until its words show that. */
export function Progress({ app, run }: { app: App; run: Run }): VNode | null {
  const { name, status, text } = run.reply.value;
  if (run.questions.value.length) return <Questions app={app} run={run} />;
  if (status === "held")
    return <p class="thread-hint muted">Agents are paused on this tab. {name} gets this when you resume.</p>;
  return status === "running" && !text ? <Working text={`${name} is working…`} /> : null;
}

interface UnansweredProps {
  app: App;
  /** Undefined if the writer stopped it. */
  failure?: string;
  needsSetUp?: boolean;
  retry?(): unknown;
}

export function Unanswered({ app, failure, needsSetUp, retry }: UnansweredProps): VNode {
  return (
    <>
      <p class={`thread-hint ${failure ? "failure" : "muted"}`} role={failure ? "alert" : undefined}>
        {failure ?? "Stopped."}
      </p>
      {retry && (
        <div class="reply-actions">
          <SmallButton app={app} label="Retry" run={retry} />
          {needsSetUp && <SmallButton app={app} label="Who answers…" run={() => showSetUp(app)} />}
        </div>
      )}
    </>
  );
}

async function showChanges(app: App, documentId: string, edits: Reply["edits"]): Promise<void> {
  const { project, shell } = app;
  if (!(await project.documents.get(documentId))) throw new Error("That document has been deleted.");
  const session = await project.open(documentId);
  const calls = new Set(edits.map(({ call }) => call));
  const first = pendingChanges(session.state).find((change) => change.edits.some(({ id }) => calls.has(id)));
  if (!first) return shell.notify("Those changes have all been kept or reverted.");
  const position = positionOf(session.state, first);
  shell.showSource();
  // As if the writer had put the cursor there, which makes it the change that Keep and Revert act on.
  const effects = EditorView.scrollIntoView(position, { y: "center" });
  session.dispatch({ selection: { anchor: position }, effects, userEvent: "select" });
  returnToText(app);
}

/** A way to what a reply changed, in each document. */
export function Changes({ app, reply }: { app: App; reply: Reply }): VNode | null {
  const byDocument = [...Map.groupBy(reply.edits, ({ documentId }) => documentId)];
  return byDocument.length ? (
    <div class="reply-actions">
      {byDocument.map(([id, edits]) => (
        <button
          key={id}
          type="button"
          class="button small"
          onClick={() => app.shell.attempt(() => showChanges(app, id, edits))}
        >
          <FileDiff size={13} />
          <span>Show changes{id !== app.project.shown.value.id && ` in ${edits[0]?.name}`}</span>
        </button>
      ))}
    </div>
  ) : null;
}

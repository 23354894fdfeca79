import { effect } from "@preact/signals";
import { CircleAlert, LoaderCircle, Pause, X } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Job, QuickActions } from "../../assistant/quick-actions";
import { setBusyPassages } from "../../view/comments/passages";
import type { App } from "../app";
import { IconButton } from "../common/icon-button";
import { act } from "./acting";
import { showSetUp } from "./goes-to";
import { Questions, SmallButton } from "./reply";

const SHOWN_TAIL = 160;

interface Props {
  app: App;
  actions: QuickActions;
}

/** Marks the passages in the document in view, for as long as the bar shows. Gives the function that stops. */
function markPassages({ app: { project }, actions }: Props): () => void {
  const mark = (jobs: Job[]) =>
    queueMicrotask(() => {
      const session = project.shown.peek();
      const running = jobs.filter(({ documentId, run }) => documentId === session.id && !run.signal.aborted);
      session.dispatch({
        effects: setBusyPassages.of(running.map(({ passage }) => passage.in(session.state.doc))),
      });
    });
  const stop = effect(() => {
    void project.shown.value;
    mark(actions.jobs.value);
  });
  return () => {
    stop();
    mark([]);
  };
}

function JobRow({ app, actions, job }: Props & { job: Job }): VNode {
  const { project, shell, assistant } = app;
  const { action, documentId, record, passage, run, answer } = job;
  const { name, status, text, failure, needsSetUp } = run.reply.value;
  const Icon = failure ? CircleAlert : status === "held" ? Pause : LoaderCircle;
  const doing = status === "held" ? "Waiting until you resume agents." : `${name} is writing…`;

  const retry = () =>
    project.withDocument(documentId, async (session) => {
      const [start, answerer] = [session.state, assistant.answerers.forRequest()];
      await act(app, { session, start, passage: passage.in(start.doc), answerer }, action);
      actions.dismiss(job);
    });

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(answer ?? "");
    shell.notify("The answer was copied.");
  }

  return (
    <div class={`job ${status}`}>
      <Icon size={15} />
      <p role={failure ? "alert" : "status"}>
        <strong>
          {action.title}
          {project.shown.value.id !== documentId && ` in “${record.value.name}”`}:
        </strong>{" "}
        {failure ?? doing}
      </p>
      {failure ? (
        <>
          <SmallButton app={app} label="Retry" run={retry} />
          {needsSetUp && <SmallButton app={app} label="Who answers…" run={() => showSetUp(app)} />}
          {answer && <SmallButton app={app} label="Copy the answer" run={copy} />}
          <IconButton Icon={X} size={14} label="Dismiss" onClick={() => actions.dismiss(job)} />
        </>
      ) : (
        <>
          <SmallButton app={app} label="Stop" run={() => run.stop()} />
          <span class="job-text" dir="auto" aria-hidden="true">
            {text.slice(-SHOWN_TAIL)}
          </span>
        </>
      )}
      <Questions app={app} run={run} />
    </div>
  );
}

export function JobsBar(props: Props): VNode {
  useLayoutEffect(() => markPassages(props), []);
  return (
    <section class="jobs-bar" aria-label="Quick actions under way">
      {props.actions.jobs.value.map((job) => (
        <JobRow key={job.run.id} {...props} job={job} />
      ))}
    </section>
  );
}

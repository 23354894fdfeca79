// The quick actions that are under way, or have failed and wait for the writer.

import { signal } from "@preact/signals-core";
import type { DocumentSession } from "../project/session";
import { ToolError } from "../protocol/errors";
import type { Caller } from "../protocol/generated";
import { withStandIns } from "../text/images";
import { withPlainBreaks } from "../text/lines";
import type { Span } from "../text/literal";
import type { Action } from "./actions";
import type { Answerer } from "./answerers";
import { LONGEST_PASSAGE, passageAt } from "./context";
import { trimmedSpan } from "./fit-answer";
import { FollowedPassage } from "./followed";
import { type Asked, applyRewrite, askedOf, type Rewrite } from "./rewrite";
import type { Run } from "./run";
import type { Runner } from "./runner";

export interface Job {
  action: Action;
  documentId: string;
  record: DocumentSession["record"];
  passage: FollowedPassage;
  run: Run;
  /** Once it has come whole. */
  answer?: string;
}

export class QuickActions {
  readonly jobs = signal<Job[]>([]);

  constructor(private readonly runner: Runner) {
    const { project } = runner.services;
    project.appliedAnywhere.add((transaction, { id }) => {
      for (const job of this.jobs.peek()) if (job.documentId === id) job.passage.follow(transaction);
    });
  }

  start(session: DocumentSession, span: Span, action: Action, answerer: Answerer): Job {
    const { doc } = session.state;
    // The writer's own space before the cursor stays where it is.
    const words = trimmedSpan(doc, span);
    const isOnLastLine = doc.lineAt(words.to).to >= span.to;
    const place =
      action.continues && isOnLastLine ? { from: words.from, to: Math.max(words.to, span.to) } : words;
    if (!action.continues && place.from === place.to) throw new Error("Select some text first.");
    if (withStandIns(doc.sliceString(place.from, place.to)).length > LONGEST_PASSAGE)
      throw new Error(
        `A quick action takes up to ${LONGEST_PASSAGE.toLocaleString("en")} characters. Select less.`,
      );

    const passage = new FollowedPassage(doc, place);
    let asked: Asked;
    const run = this.runner.start({
      session,
      answerer,
      task() {
        const { state } = session;
        const { instruction, continues } = action;
        asked = askedOf(state, passage);
        return {
          kind: "rewrite",
          instruction,
          continues,
          passage: passageAt(state.doc, passage.in(state.doc)),
        };
      },
      finish: (text) => {
        const answer = withPlainBreaks(text).trim();
        if (!answer) throw new Error("The answer was empty, so nothing changed.");
        job.answer = answer;
        const caller = run.caller as Caller;
        return this.apply(run, { session, action, passage, asked, answer, caller, signal: run.signal });
      },
    });
    const job: Job = {
      action,
      documentId: session.id,
      record: session.record,
      passage,
      run,
    };
    this.jobs.value = [...this.jobs.peek(), job];
    void run.ended.then(({ status }) => {
      this.jobs.value = this.jobs.peek().filter((each) => each !== job || status === "failed");
    });
    return job;
  }

  dismiss(job: Job): void {
    this.jobs.value = this.jobs.peek().filter((each) => each !== job);
  }

  private async apply(run: Run, rewrite: Rewrite): Promise<void> {
    const { services } = this.runner;
    const { session, action, passage, caller } = rewrite;
    await this.runner.resumed(run);
    const { doc, selection } = session.state;
    const end = passage.in(doc).to;
    let hasChanged: boolean;
    try {
      hasChanged = await applyRewrite(services, rewrite);
    } catch (error) {
      if (error instanceof ToolError && error.code === "AGENTS_PAUSED") return this.apply(run, rewrite);
      throw error;
    }
    const { state } = session;
    if (!hasChanged) services.writer.tell(`${action.title}: ${caller.name} changed nothing.`, "info");
    else if (session !== services.project.shown.peek())
      services.writer.tell(
        `${action.title}: ${caller.name} has edited “${session.record.peek().name}”.`,
        "info",
      );
    // The writer goes on from the end of what they asked for, unless they have moved.
    else if (action.continues && [selection, state.selection].every(({ main }) => main.from === end))
      session.dispatch({ selection: { anchor: end + state.doc.length - doc.length }, scrollIntoView: true });
  }
}

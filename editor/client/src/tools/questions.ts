// Runs the calls that may ask the writer to confirm something. The question can outlive its call, since clients time
// out sooner than a person reads a diff. The work then goes on, and an event reports the outcome.
import type { Signal } from "@preact/signals-core";
import { Listeners } from "../base/listeners";
import { randomId } from "../base/random-id";
import type { IncomingCall } from "../protocol/calls";
import { asToolError, ConnectionDropped, ToolError } from "../protocol/errors";
import { CONFIRMATION_TIMEOUT_SECONDS, type Events } from "../protocol/generated";
import type { Lifetime, Services } from "./context";

/** What the writer is told when their Accept could not be carried out. */
const CAUSES: Partial<Record<ToolError["code"], string>> = {
  CONTENT_CHANGED:
    "It rewrites a sentence that changed while the question was open, so your text stays as it is. Ask it to try again.",
  SECTION_LOCKED: "Another agent has locked a section.",
  AGENTS_PAUSED: "Agents are paused.",
  STORAGE_FAILED: "The browser could not store it.",
};

const RELOADED = "The page was reloaded, which closed the question. Read the text, and ask again if need be.";

type Pending = Pick<Events["question_answered"], "question_id" | "tool" | "agent">;

/** The document that a question is about. */
interface Subject {
  id: string;
  name: string;
}

/** The work of a call that may ask the writer. */
class Task {
  readonly id = randomId("ask");
  readonly controller = new AbortController();
  readonly asked = new Listeners();
  readonly result: Promise<object>;
  isAsking = false;
  wasAccepted = false;
  /** The call has ended with the question still open. An Accept from now on counts as the writer's own action. */
  isPending = false;
  waitingCalls = 0;

  constructor(
    /** The latest call that asked for it, which gets the result. */
    public call: IncomingCall,
    start: (task: Task) => Promise<object>,
  ) {
    this.result = start(this);
  }

  get summary(): Pending {
    return { question_id: this.id, tool: this.call.tool, agent: this.call.caller.name };
  }
}

function stillPending({ id }: Task): ToolError {
  return new ToolError(
    "CONFIRMATION_TIMEOUT",
    `The writer has not answered in ${CONFIRMATION_TIMEOUT_SECONDS} s, and nothing has changed yet. The question ` +
      "stays on their page: ask them to look at the tab. poll_context will bring question_answered.",
    { pending: true, question_id: id },
  );
}

/** Resolves with the task's result. If the writer takes too long, it rejects and leaves the task running. */
function waitFor(task: Task, call: IncomingCall, onPending = () => {}): Promise<object> {
  const { signal } = call;
  let [timer, stopListening]: [ReturnType<typeof setTimeout>?, (() => void)?] = [];
  task.call = call;
  task.waitingCalls++;
  return new Promise<object>((resolve, reject) => {
    const timeOut = () => {
      if (!task.isPending) onPending();
      task.isPending = true;
      reject(stillPending(task));
    };
    timer = setTimeout(() => {
      if (task.isAsking) timeOut();
      else stopListening = task.asked.add(timeOut);
    }, CONFIRMATION_TIMEOUT_SECONDS * 1000);
    signal.addEventListener("abort", () => {
      if (task.isPending) reject(signal.reason);
      else if (task.isAsking && signal.reason instanceof ConnectionDropped) timeOut();
      else task.controller.abort(signal.reason);
    });
    task.result.then(resolve, reject);
  }).finally(() => {
    task.waitingCalls--;
    clearTimeout(timer);
    stopListening?.();
  });
}

export class Questions {
  /** The latest task for each combination of agent, document and tool. */
  private readonly tasks = new Map<string, Task>();
  /** The open questions, stored so that after a reload their agents can be told that they are gone. */
  private readonly pending: Signal<Pending[]>;

  constructor(private readonly services: Pick<Services, "writer" | "events" | "preferences">) {
    this.pending = services.preferences.ofTab("questions-pending", []);
    for (const closed of this.pending.peek())
      services.events.emit({
        event: "question_answered",
        data: { ...closed, outcome: "failed", message: RELOADED },
      });
    this.pending.value = [];
  }

  /**
   * Repeating a call whose question is still open waits for that question. A call with other arguments replaces it.
   */
  run(call: IncomingCall, subject: Subject, work: (lifetime: Lifetime) => Promise<object>): Promise<object> {
    const key = [call.caller.id, subject.id, call.tool].join();
    const earlier = this.tasks.get(key);
    if (earlier?.isPending) {
      if (JSON.stringify(earlier.call.args) === JSON.stringify(call.args)) return waitFor(earlier, call);
      earlier.controller.abort(new ToolError("CALL_CANCELLED", "A later call took this one's place."));
    }
    const task = new Task(call, (own) => work(this.lifetimeOf(own, subject)));
    this.tasks.set(key, task);
    const finish = (error?: unknown) => {
      if (this.tasks.get(key) === task) this.tasks.delete(key);
      this.pending.value = this.pending.peek().filter(({ question_id }) => question_id !== task.id);
      this.report(task, error === undefined ? undefined : asToolError(error));
    };
    task.result.then(() => finish(), finish);
    return waitFor(task, call, () => {
      this.pending.value = [...this.pending.peek(), task.summary];
    });
  }

  private lifetimeOf(task: Task, { name }: Subject): Lifetime {
    const { call, controller } = task;
    const { signal } = controller;
    return {
      signal,
      didRead: (documentId) => task.call.didRead(documentId),
      checkAlive: () => (task.isPending ? signal.throwIfAborted() : call.checkAlive()),
      confirm: async (question) => {
        task.isAsking = true;
        task.asked.notify();
        task.wasAccepted = await this.services.writer.confirm({
          ...question,
          documentName: name,
          caller: call.caller,
          signal,
        });
        task.isAsking = false;
        if (task.wasAccepted) return;
        throw new ToolError(
          "CONFIRMATION_DENIED",
          "The writer said no, and nothing changed. Ask what they want.",
        );
      },
    };
  }

  private report({ summary, isPending, isAsking, waitingCalls, wasAccepted }: Task, error?: ToolError): void {
    const { writer, events } = this.services;
    if (error && wasAccepted)
      writer.tell(
        `What ${summary.agent} asked for was not done. ${CAUSES[error.code] ?? error.message}`,
        "error",
      );
    if (isAsking) writer.tell(`${summary.agent} withdrew a question. Nothing changed.`, "info");
    if (!isPending || waitingCalls || error?.code === "CALL_CANCELLED") return;
    const outcome = error ? (wasAccepted ? "failed" : "rejected") : "applied";
    const cause = outcome === "failed" && { message: error?.message };
    events.emit({
      event: "question_answered",
      data: { ...summary, outcome, ...cause },
    });
  }
}

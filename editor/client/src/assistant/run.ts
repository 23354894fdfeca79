import { signal } from "@preact/signals-core";
import { randomId } from "../base/random-id";
import type { Caller } from "../protocol/generated";
import type { Permission, RunEvent } from "../protocol/generated-assistant";
import type { Reply } from "../storage/chats";

/** A fast model sends hundreds of pieces a second, and each drawing renders the whole reply. */
const DRAW_EVERY_MS = 50;

/** One request to the assistant, as far as it has come. */
export class Run {
  readonly id = randomId("run");
  readonly reply;
  /** What the agent is waiting for the writer to allow. */
  readonly questions = signal<Permission[]>([]);
  /** Who its edits are by, once it has started. */
  caller: Caller | null = null;
  /** Resolves, however it ends. */
  readonly ended: Promise<Reply>;
  private readonly over = new AbortController();
  readonly signal = this.over.signal;
  private undrawn = "";
  private timer?: ReturnType<typeof setTimeout>;

  constructor(name: string) {
    this.reply = signal<Reply>({ name, status: "running", text: "", steps: [], edits: [] });
    this.ended = new Promise((resolve) =>
      this.signal.addEventListener("abort", () => resolve(this.reply.peek())),
    );
  }

  update(fields: Partial<Reply>): void {
    if (!this.signal.aborted) this.reply.value = { ...this.reply.peek(), ...fields };
  }

  receive(event: RunEvent): void {
    if (event.type === "started") {
      this.caller = { id: event.agent_id, session: event.agent_session, name: event.name };
      this.update({ name: event.name });
    } else if (event.type === "streamed") {
      this.undrawn += event.text;
      if (!this.timer) this.draw();
    } else if (event.type === "step") {
      const { step, title, status } = event;
      const steps = new Map(this.reply.peek().steps.map((each) => [each.step, each]));
      this.update({ steps: [...steps.set(step, { step, title, status }).values()] });
    } else if (event.type === "permission") this.questions.value = [...this.questions.peek(), event];
    else if (event.type === "failed") this.fail(event.message, event.needs_setup);
    else {
      this.undrawn = "";
      this.update({ text: event.text });
    }
  }

  stop(): void {
    this.end({ status: "stopped" });
  }

  fail(failure: string, needsSetUp = false): void {
    this.end({ status: "failed", failure, needsSetUp });
  }

  end(outcome: Partial<Reply>): void {
    clearTimeout(this.timer);
    this.update({ text: this.reply.peek().text + this.undrawn, ...outcome });
    this.questions.value = [];
    this.over.abort();
  }

  private draw(): void {
    this.timer = this.undrawn ? setTimeout(() => this.draw(), DRAW_EVERY_MS) : undefined;
    if (this.undrawn) this.update({ text: this.reply.peek().text + this.undrawn });
    this.undrawn = "";
  }
}

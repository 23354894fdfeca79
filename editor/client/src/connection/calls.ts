import { Recent } from "../base/recent";
import type { AnswerCall } from "../protocol/calls";
import { asToolError, ConnectionDropped, ToolError } from "../protocol/errors";
import { type Answer, type Call, type ErrorCode, MAX_PAYLOAD_BYTES } from "../protocol/generated";
import type { RelaySocket } from "./socket";

/** Leaves time to store an edit and report it before the relay gives up. */
const DEADLINE_MARGIN_MS = 1000;
const REMEMBERED_DELIVERIES = 100;

/** A reply whose side effects, such as marking text as read, must be undone if it never reaches the agent. */
interface Delivery {
  agent: string;
  redeliver(): void;
  /**
   * The relay has received the reply, or the agent has called again. After that, only a cancellation triggers
   * `redeliver`.
   */
  probablyArrived: boolean;
  pongsSince: number;
}

const ended = () => new ToolError("CALL_CANCELLED", "The call ended before it took effect. Nothing changed.");

const encodeJson = (value: object) => new TextEncoder().encode(JSON.stringify(value));

function serialized(result: object): Uint8Array {
  const body = encodeJson(result);
  if (body.length <= MAX_PAYLOAD_BYTES) return body;
  throw new ToolError(
    "PAYLOAD_TOO_LARGE",
    `The result is over ${MAX_PAYLOAD_BYTES} bytes. Without max_lines or max_level it comes in pages.`,
  );
}

/** Runs the calls that arrive on a socket, each at most once and never after it has ended. */
export class Calls {
  private readonly running = new Map<string, AbortController>();
  private readonly deliveries = new Recent<string, Delivery>(REMEMBERED_DELIVERIES);
  private readonly questions = new Map<string, (answer: Answer) => void>();
  private asked = 0;

  constructor(
    private readonly socket: RelaySocket,
    private readonly answer: AnswerCall,
  ) {}

  async run(call: Call): Promise<void> {
    const { id, caller } = call;
    const controller = new AbortController();
    const { signal } = controller;
    const timeLeft = () => call.deadline - DEADLINE_MARGIN_MS - this.socket.clock.now();
    const expiry = setTimeout(() => controller.abort(ended()), timeLeft());
    const checkAlive = () => {
      if (signal.aborted || timeLeft() <= 0) throw ended();
    };
    let hasResult = false;
    let read: string | undefined;
    this.running.set(id, controller);
    for (const delivery of this.deliveries.values())
      delivery.probablyArrived ||= delivery.agent === caller.id;
    try {
      checkAlive();
      const result = await this.answer({
        tool: call.tool,
        args: call.arguments,
        caller,
        lastRead: call.last_read,
        didRead(documentId) {
          read = documentId;
        },
        signal,
        checkAlive,
        ask: (name, question) => this.ask(name, question, signal),
        ifUndelivered: (redeliver) =>
          void this.deliveries.set(id, {
            agent: caller.id,
            redeliver,
            probablyArrived: false,
            pongsSince: 0,
          }),
      });
      hasResult = true;
      this.socket.send({ type: "reply", id, ok: true, read }, serialized(result));
    } catch (error) {
      this.socket.send({ type: "reply", id, ok: false }, encodeJson(asToolError(error)));
      // If the handler succeeded, its result was too large to send. A refusal was sent, so any text in it did count
      // as read.
      if (hasResult) this.redeliver(id);
    } finally {
      clearTimeout(expiry);
      this.running.delete(id);
    }
  }

  cancel(id: string): void {
    this.running.get(id)?.abort(ended());
    this.redeliver(id);
  }

  /**
   * The second pong after a reply answers a ping that was sent after it, which proves that the relay got the reply.
   */
  receivePong(): void {
    for (const delivery of this.deliveries.values()) delivery.probablyArrived ||= ++delivery.pongsSince > 1;
  }

  /** The connection dropped. */
  cancelAll(): void {
    for (const controller of this.running.values()) controller.abort(new ConnectionDropped());
    for (const { probablyArrived, redeliver } of this.deliveries.values()) if (!probablyArrived) redeliver();
    this.deliveries.clear();
  }

  receiveAnswer(answer: Answer): void {
    this.questions.get(answer.id)?.(answer);
  }

  private redeliver(id: string): void {
    this.deliveries.get(id)?.redeliver();
    this.deliveries.delete(id);
  }

  private async ask(name: string, question: object, signal: AbortSignal): Promise<never> {
    signal.throwIfAborted();
    const id = String(++this.asked);
    const { ok, body } = await new Promise<Answer>((resolve, reject) => {
      this.questions.set(id, resolve);
      signal.addEventListener("abort", () => reject(signal.reason));
      this.socket.send({ type: "ask", id, question: name }, serialized(question));
    }).finally(() => this.questions.delete(id));
    if (ok) return body as never;
    const { code, message, ...details } = body.error as { code: ErrorCode; message: string };
    throw new ToolError(code, message, details);
  }
}

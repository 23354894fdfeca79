import type { Signal } from "@preact/signals-core";
import { CLOSE_SIGNED_OUT } from "../protocol/generated";
import type { FromAssistant, Offers, ToAssistant } from "../protocol/generated-assistant";
import { standaloneKey } from "../protocol/standalone-key";

type Answer = Exclude<FromAssistant, Offers>;

const UNREACHABLE = "The server can't be reached. Check your connection, and retry.";
const LOST = "The connection to the server was lost before the answer was complete.";
const SIGNED_OUT = "This browser is no longer signed in, so the server would not answer.";

/** The WebSocket to the assistant. It opens when it is needed, and its runs end with it. */
export class AssistantSocket {
  private socket: WebSocket | null = null;
  private opened: Promise<Offers> | null = null;
  private refuse: (error: Error) => void = () => {};
  private readonly listeners = new Map<string, (frame: Answer) => void>();

  constructor(
    private readonly accountId: string,
    private readonly offers: Signal<Offers | null>,
  ) {}

  /** Resolves when the server has said what it offers. */
  open(): Promise<Offers> {
    this.opened ??= new Promise((resolve, reject) => {
      const socket = new WebSocket(new URL("/ws/assistant", location.origin).href.replace(/^http/, "ws"));
      this.socket = socket;
      this.refuse = reject;
      socket.onopen = () => this.send({ type: "hello", key: standaloneKey(), account_id: this.accountId });
      socket.onclose = ({ code }) => this.close(code === CLOSE_SIGNED_OUT ? SIGNED_OUT : undefined);
      socket.onmessage = ({ data }) => {
        const frame: FromAssistant = JSON.parse(data);
        if (frame.type !== "offers") return this.listeners.get(frame.id)?.(frame);
        this.offers.value = frame;
        resolve(frame);
      };
    });
    return this.opened;
  }

  send(frame: ToAssistant): void {
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    // A text that was cut may end in half a character, which the server could not read.
    this.socket.send(
      JSON.stringify(frame, (_, each) => (typeof each === "string" ? each.toWellFormed() : each)),
    );
  }

  /** Sends a frame, and passes on the answers to it until the function that it gives is called. */
  ask(frame: ToAssistant & { id: string }, listener: (answer: Answer) => void): () => void {
    this.listeners.set(frame.id, listener);
    this.send(frame);
    if (!this.socket) queueMicrotask(() => listener({ type: "failed", id: frame.id, message: LOST }));
    return () => this.listeners.delete(frame.id);
  }

  close(why?: string): void {
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = this.opened = null;
    this.refuse(new Error(why ?? UNREACHABLE));
    for (const [id, listener] of [...this.listeners]) listener({ type: "failed", id, message: why ?? LOST });
  }
}

import { Recent } from "../base/recent";
import type { Caller } from "../protocol/generated";

const REMEMBERED = 500;

export type CallerRef = Pick<Caller, "id" | "session">;

/**
 * Tells apart two chat windows of the same agent, where that is certain. Some clients start a new MCP session for
 * nearly every call, so a session counts as a window only after it has called again following a call from another
 * session.
 */
export class Windows {
  private readonly isWindow = new Recent<string, boolean>(REMEMBERED);
  private readonly latestSession = new Recent<string, string>(REMEMBERED);

  note({ id, session }: CallerRef): void {
    const cameBack = this.isWindow.has(session) && this.latestSession.get(id) !== session;
    this.isWindow.set(session, cameBack || (this.isWindow.get(session) ?? false));
    this.latestSession.set(id, session);
  }

  /** A key for the caller: its session if that counts as a window, and otherwise the agent's ID. */
  of({ id, session }: CallerRef): string {
    return this.isWindow.get(session) ? session : id;
  }

  areSame(one: CallerRef, other: CallerRef): boolean {
    return this.of(one) === this.of(other);
  }
}

import type { DocumentSession } from "./session";

/** Lets go of a session that was being held open. */
type Release = () => void;

/** The sessions that are open. Each closes once nothing holds it, so that other tabs can have its document. */
export class OpenSessions {
  /** Until this resolves, a document that was closed may still be locked by this tab. */
  closing: Promise<unknown> = Promise.resolve();
  private readonly entries = new Map<string, { session: DocumentSession; holds: number }>();
  private readonly loading = new Map<string, Promise<unknown>>();

  constructor(private readonly finish: (session: DocumentSession) => Promise<void>) {}

  get all(): DocumentSession[] {
    return [...this.entries.values()].map(({ session }) => session);
  }

  get(id: string): DocumentSession | undefined {
    return this.entries.get(id)?.session;
  }

  holdsOn(id: string): number {
    return this.entries.get(id)?.holds ?? 0;
  }

  add(session: DocumentSession): void {
    this.entries.set(session.id, { session, holds: 0 });
  }

  /** Holds a document's session. If it is not open, `load` must `add` it. Callers at the same time share one load. */
  async acquire(id: string, load: () => Promise<unknown>): Promise<[DocumentSession, Release]> {
    for (;;) {
      const session = this.loading.has(id) ? undefined : this.get(id);
      if (session) return [session, this.hold(session)];
      const loading = this.loading.get(id) ?? load().finally(() => this.loading.delete(id));
      this.loading.set(id, loading);
      await loading;
    }
  }

  hold(session: DocumentSession): Release {
    const entry = this.entries.get(session.id) as { holds: number };
    entry.holds++;
    return () => void (--entry.holds || this.close(session));
  }

  close(session: DocumentSession): void {
    this.entries.delete(session.id);
    this.closing = Promise.all([this.closing, this.finish(session)]);
  }
}

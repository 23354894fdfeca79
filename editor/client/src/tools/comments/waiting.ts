// The writer may ask for something in one of a folder's documents and go on to the next. The request still stands.
import type { Project } from "../../project/project";
import type { DocumentSession } from "../../project/session";
import { isRequest, otherTabOf, type StampedEvent } from "../events/queue";
import { markRequestsSeen, unansweredRequests, unseenRequests } from "./requests";

const READERS = { unseen: unseenRequests, unanswered: unansweredRequests };

/** Puts a closing document's requests into its record, where every tab finds them without opening it. */
export function keepRequestsInRecords({ folders }: Project): void {
  folders.preparations.push(async (session) => {
    session.beforeClosing.unshift(async () => {
      const [unseen, unanswered] = [unseenRequests(session), unansweredRequests(session)];
      const requests = unseen.length || unanswered.length ? { unseen, unanswered } : undefined;
      if (JSON.stringify(requests) !== JSON.stringify(session.record.peek().requests))
        await session.update({ requests });
    });
  });
}

/**
 * The requests in the document in view and in the rest of the open folder. Another tab's report overrides a stored
 * record.
 */
export function waitingRequests(
  project: Project,
  kind: keyof typeof READERS,
  ofOtherTabs: StampedEvent[],
): StampedEvent[] {
  const [shown, folder] = [project.shown.peek(), project.folders.current.peek()];
  const all = READERS[kind](shown);
  for (const { id, path, requests } of folder?.listing.records.values() ?? []) {
    if (!requests || id === shown.id || !folder?.isOpenToAgents(path)) continue;
    const session = folder.sessionAt(path);
    const own = session ? READERS[kind](session) : (requests[kind] as StampedEvent[]);
    all.push(...own.map((each) => ({ ...each, data: { ...each.data, document: path } }) as StampedEvent));
  }
  return [...new Map([...all, ...ofOtherTabs].map((request) => [request.event_id, request])).values()];
}

/** Marks these requests as seen by an agent, each in its own document. Returns a function that undoes this. */
export function markSeenWhereMade(project: Project, delivered: StampedEvent[], takenBy: string): () => void {
  const shown = project.shown.peek();
  const records = project.folders.current.peek()?.listing.records;
  const requests = delivered.filter((event) => isRequest(event) && !otherTabOf(event));
  const others = new Set(requests.flatMap(({ data }) => records?.get(data.document ?? "")?.id ?? []));
  others.delete(shown.id);
  // If a document can't be opened, its requests stay unseen, and are delivered again.
  const within = <Outcome>(id: string, action: (session: DocumentSession) => Outcome) =>
    project.withDocument(id, action).catch(() => undefined);

  const inView = markRequestsSeen(shown, delivered, takenBy);
  const elsewhere = [...others].map(
    (id) => [id, within(id, (session) => markRequestsSeen(session, delivered, takenBy))] as const,
  );
  return () => {
    if (shown.isOpen) inView(shown);
    else if (requests.length) void within(shown.id, inView);
    for (const [id, marked] of elsewhere)
      void marked.then((markUnseen) => markUnseen && within(id, markUnseen));
  };
}

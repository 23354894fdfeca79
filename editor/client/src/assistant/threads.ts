// The assistant's answers in comment threads.
import { signal } from "@preact/signals-core";
import type { DocumentSession } from "../project/session";
import type { Turn } from "../protocol/generated-assistant";
import { type Conversation, findThread, message, type Thread, updateThread } from "../state/comments";
import type { Answerer } from "./answerers";
import { passageAt, recentTurns } from "./context";
import type { Run } from "./run";
import type { Runner } from "./runner";

/** A thread's `failure` when the writer stopped the run. */
export const STOPPED = "Stopped.";

/**
 * The thread as a conversation. All the unanswered messages become its last turn, even those that the writer added
 * while an earlier answer was being written.
 */
function turnsOf({ messages, answered, change }: Conversation): Turn[] {
  const turns = messages.map(({ from_writer, text }) => ({ from_writer, text }));
  if (change && turns[0]) {
    const [before, after] = [change.before, change.after].map((text) => JSON.stringify(text));
    turns[0].text = `About ${change.agent}'s change of ${before} to ${after}:\n\n${turns[0].text}`;
  }
  const asked = turns.filter(({ from_writer }, index) => from_writer && index >= answered);
  const question = { from_writer: true, text: asked.map(({ text }) => text).join("\n\n") };
  return recentTurns([...turns.filter((turn) => !asked.includes(turn)), question]);
}

function needsAnswer(thread: Thread | undefined): thread is Thread {
  if (!thread) return false;
  const { isWithAssistant, isNote, failure, resolved, messages, answered } = thread.conversation;
  const isWanted = Boolean(isWithAssistant) && !isNote && !failure && !resolved;
  return isWanted && messages.slice(answered).some(({ from_writer }) => from_writer);
}

export class Threads {
  /** The latest run of each thread since the page loaded. */
  readonly runs = signal(new Map<string, Run>());

  constructor(private readonly runner: Runner) {}

  /** Resolves when the run has ended. The caller holds `session` open, and starts no other in the thread meanwhile. */
  async answer(session: DocumentSession, id: string, answerer: Answerer): Promise<void> {
    const present = () => findThread(session.state, id);
    const first = present();
    if (!needsAnswer(first)) return;
    let asked = 0;
    const run = this.runner.start({
      session,
      answerer,
      place: { id },
      task() {
        const { anchor, conversation: latest } = present() as Thread;
        // If a message has arrived from another computer meanwhile, the thread is now a note, and that message is no
        // request.
        const conversation = latest.isNote ? first.conversation : latest;
        const passage = passageAt(session.state.doc, anchor);
        asked = conversation.messages.length;
        passage.text ||= conversation.quote;
        return { kind: "conversation", id, turns: turnsOf(conversation), passage };
      },
    });
    this.runs.value = new Map(this.runs.peek()).set(id, run);
    const stopWatching = session.applied.add(() => {
      const conversation = present()?.conversation;
      if (!conversation?.isWithAssistant || conversation.resolved) run.stop();
    });
    const { status, name, text, failure } = await run.ended;
    stopWatching();
    const conversation = present()?.conversation;
    if (!conversation?.isWithAssistant) return;
    if (status !== "done") {
      session.dispatch({ effects: updateThread.of({ id, failure: failure ?? STOPPED }) });
      return;
    }
    const hasSpoken = conversation.messages.slice(asked).some(({ from_writer }) => !from_writer);
    const replies =
      text.trim() || !hasSpoken ? [message(text.trim() || "(It ended without a word.)", name)] : [];
    const messages = [...conversation.messages, ...replies];
    const wasAddedTo = messages.slice(asked).some(({ from_writer }) => from_writer);
    const answered = wasAddedTo ? asked : messages.length;
    session.dispatch({
      effects: updateThread.of({ id, messages, seen: messages.length, answered, takenBy: name }),
    });
  }
}

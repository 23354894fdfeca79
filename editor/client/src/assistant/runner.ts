// Carries a run from the writer's request to its end.
import { randomId } from "../base/random-id";
import type { DocumentSession } from "../project/session";
import { styleNotesOf } from "../project/style-notes";
import type { Caller } from "../protocol/generated";
import type { OwnModel, Permission, RunEvent, Start } from "../protocol/generated-assistant";
import { agentEdit } from "../state/authorship";
import { LOOSE } from "../storage/paths";
import type { Services } from "../tools/context";
import { agentsPaused } from "../tools/gate";
import { addressOf } from "../tools/naming";
import type { Answerer, Answerers } from "./answerers";
import { notifyIfOutOfSight, type Place } from "./notices";
import { Run } from "./run";
import type { AssistantSocket } from "./socket";

export interface Request {
  session: DocumentSession;
  /** The model or agent that the page showed when the writer asked. */
  answerer: Answerer;
  /** The thread or chat that shows it, for a notice if that is off screen. A quick action has none. */
  place?: Omit<Place, "documentId">;
  /** Called at the last moment, so that it has the text as it is then. */
  task(): Start["task"];
  /** Does what is left to do with the answer. If it throws, the run has failed. */
  finish?(text: string, run: Run): unknown;
}

export class Runner {
  /** `tab` is this one's session ID at the relay. */
  constructor(
    readonly services: Services,
    readonly answerers: Answerers,
    readonly socket: AssistantSocket,
    private readonly tab: string,
    private readonly show: (place: Place) => unknown,
  ) {}

  /** Connects ahead of a likely request. Failures are ignored, since the request itself will report them. */
  warm(): void {
    const address = this.answerers.chosen.peek()?.address;
    const provider = address?.kind === "own" ? address.provider : null;
    this.socket.open().then(
      () => this.socket.send({ type: "warm", provider }),
      () => {},
    );
  }

  async listModels(answerer: OwnModel): Promise<string[]> {
    await this.socket.open();
    return new Promise((resolve, reject) => {
      const stop = this.socket.ask({ type: "list_models", id: randomId("list"), answerer }, (answer) => {
        stop();
        if (answer.type === "models") resolve(answer.models);
        else if (answer.type === "failed") reject(new Error(answer.message));
      });
    });
  }

  /** The document stays open until the run has ended, and so no other tab can have it meanwhile. */
  start(request: Request): Run {
    const run = new Run(request.answerer.name);
    const { session, place } = request;
    void this.services.project.holding(session, () => run.ended);
    if (place)
      notifyIfOutOfSight(this.services, run, session, place, () =>
        this.show({ ...place, documentId: session.id }),
      );
    this.carryOut(run, request).then(
      () => run.end({ status: "done" }),
      (error: Error) => run.fail(error.message),
    );
    return run;
  }

  permit(run: Run, asked: Permission, option: string): void {
    run.questions.value = run.questions.peek().filter((each) => each !== asked);
    this.socket.send({ type: "permit", id: run.id, question: asked.question, option });
  }

  /** Waits for as long as agents are paused. */
  async resumed(run: Run): Promise<void> {
    const paused = agentsPaused(this.services.preferences);
    if (paused.peek()) {
      run.update({ status: "held" });
      await new Promise<void>((resolve) => void run.ended.then(paused.subscribe((is) => is || resolve())));
      run.update({ status: "running" });
    }
    run.signal.throwIfAborted();
  }

  private async carryOut(run: Run, { session, answerer, task, finish }: Request): Promise<void> {
    const { project, preferences } = this.services;
    this.watch(run, session);
    await this.resumed(run);
    const [style_notes] = await Promise.all([styleNotesOf(project, preferences), this.socket.open()]);
    this.checkRecipient(answerer);
    run.signal.throwIfAborted();
    const text = await this.converse(run, session, {
      type: "start",
      id: run.id,
      answerer: answerer.address,
      task: task(),
      editor_session: this.tab,
      document: addressOf(project, session.record.peek()),
      style_notes,
    });
    await finish?.(text, run);
  }

  /**
   * Refuses to send if the server's settings have changed, and the text would go to someone other than the page
   * showed.
   */
  private checkRecipient({ address, recipient }: Answerer): void {
    const offer = this.answerers.offers.peek()?.offers.find(({ id }) => "id" in address && id === address.id);
    if (offer && offer.recipient !== recipient)
      throw new Error(
        `Nothing was sent, as your text would now go to ${offer.recipient}. Retry if that is right.`,
      );
  }

  /** Notes the run's edits, and ends it if its folder is closed. */
  private watch(run: Run, { record }: DocumentSession): void {
    const { project } = this.services;
    const listening = [
      project.appliedAnywhere.add((transaction, { id: documentId, record }) => {
        const edit = transaction.annotation(agentEdit);
        if (!edit || !transaction.docChanged) return;
        if (edit.caller.id !== run.caller?.id || edit.caller.session !== run.caller.session) return;
        run.update({
          edits: [...run.reply.peek().edits, { documentId, name: record.peek().name, call: edit.id }],
        });
      }),
      project.folders.current.subscribe((folder) => {
        if (![LOOSE, folder?.id].includes(record.peek().project)) run.fail("Its folder was closed.");
      }),
    ];
    for (const stop of listening) void run.ended.then(stop);
  }

  private converse(run: Run, session: DocumentSession, start: Start): Promise<string> {
    return new Promise((resolve, reject) => {
      let isOver = false;
      const stopListening = this.socket.ask(start, (event) => {
        isOver = event.type === "done" || event.type === "failed";
        if (isOver) stopListening();
        run.receive(event as RunEvent);
        if (event.type === "started")
          session.askedAgents.set(run.id, { ...(run.caller as Caller), document: start.document });
        if (event.type === "done") resolve(event.text);
      });
      run.signal.addEventListener("abort", () => {
        stopListening();
        session.askedAgents.delete(run.id);
        if (!isOver) this.socket.send({ type: "stop", id: run.id });
        reject(run.signal.reason);
      });
    });
  }
}

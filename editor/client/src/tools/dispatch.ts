import type { AnswerCall, IncomingCall } from "../protocol/calls";
import { ToolError } from "../protocol/errors";
import { PROJECT_TOOLS, type Services } from "./context";
import { checkNotPaused } from "./gate";
import { handlers } from "./handlers";
import { mayNameOtherDocument } from "./naming";
import { Questions } from "./questions";
import { runOn } from "./running";
import { cutToFit, ERROR_ROOM } from "./size/fitting";
import { addingStyleNotes } from "./style-notes";
import { checkMeantDocument, mayHitWrongDocument } from "./wrong-document";

/** Answers the calls that reach this tab. `answerLibrary` takes those that are not about a document. */
export function answerCalls(services: Services, answerLibrary: AnswerCall): AnswerCall {
  const { project, preferences, windows, events, requests } = services;
  const runtime = { services, questions: new Questions(services) };
  const withStyleNotes = addingStyleNotes(services);

  function route(call: IncomingCall): Promise<object> {
    const isProjectTool = PROJECT_TOOLS.some((tool) => tool === call.tool);
    if (!isProjectTool && !(call.tool in handlers)) return answerLibrary(call);
    const shown = project.shown.peek();
    // A poll must not hold its document open while it waits: that would block deleting it, or opening it in another
    // tab.
    if (call.tool === "poll_context") return runOn(call, shown, runtime);
    if (isProjectTool)
      return import("./project").then(({ answerProjectTool }) => answerProjectTool(call, runtime));
    return project.withShown(async (session) => {
      if (
        call.tool !== "open_document" &&
        mayNameOtherDocument(call.args, session.state, session.record.peek().number)
      )
        return (await import("./project")).answerInNamedDocument(call, session, runtime);
      if (mayHitWrongDocument(call, session)) await checkMeantDocument(call, session, project);
      return runOn(call, session, runtime);
    });
  }

  async function answer(incoming: IncomingCall): Promise<object> {
    const checkAlive = () => {
      incoming.checkAlive();
      checkNotPaused(preferences);
    };
    const call = { ...incoming, checkAlive };
    // A long poll is allowed to wait through a pause. It is refused only if agents are still paused when it ends.
    if (!call.args.wait_seconds) checkNotPaused(preferences);
    windows.note(call.caller);
    if (call.tool !== "poll_context") requests.noteWork(call.caller);
    const queue = events.join(windows.of(call.caller), call.caller.id);
    const result = await route(call);
    const pending = requests.countWaiting(call.caller, queue);
    return withStyleNotes(call, pending ? { ...result, pending_requests: pending } : result);
  }

  return (call) =>
    answer(call).catch((error: unknown) => {
      if (!(error instanceof ToolError)) throw error;
      const { message, ...details } = cutToFit({ ...error.details, message: error.message }, ERROR_ROOM);
      throw new ToolError(error.code, message, details);
    });
}

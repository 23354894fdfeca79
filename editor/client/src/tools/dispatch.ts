import type { AnswerCall, IncomingCall } from "../protocol/calls";
import { ToolError } from "../protocol/errors";
import { PROJECT_TOOLS, type Services } from "./context";
import { checkNamed, checkNotPaused, mayBeAstray } from "./gate";
import { handlers } from "./handlers";
import { looksBeyond } from "./naming";
import { Questions } from "./questions";
import { runOn } from "./running";
import { cutToFit, ERROR_ROOM } from "./size/fitting";
import { addingStyleNotes } from "./style-notes";

/** Answers the calls that reach this tab. `answerLibrary` takes those that are not about a document. */
export function answerCalls(services: Services, answerLibrary: AnswerCall): AnswerCall {
  const { project, preferences, windows, events, requests } = services;
  const desk = { services, questions: new Questions(services) };
  const withStyleNotes = addingStyleNotes(services);

  function route(call: IncomingCall): Promise<object> {
    const isOfProject = PROJECT_TOOLS.some((tool) => tool === call.tool);
    if (!isOfProject && !(call.tool in handlers)) return answerLibrary(call);
    const shown = project.shown.peek();
    // A poll follows the view. Holding a document for its wait would keep it from deletion and from other tabs.
    if (call.tool === "poll_context") return runOn(call, shown, desk);
    if (isOfProject) return import("./project").then(({ answerOfProject }) => answerOfProject(call, desk));
    return project.withShown(async (session) => {
      if (
        call.tool !== "open_document" &&
        looksBeyond(call.args, session.state, session.record.peek().number)
      )
        return (await import("./project")).answerWhereNamed(call, session, desk);
      if (mayBeAstray(call, session)) await checkNamed(call, session, project);
      return runOn(call, session, desk);
    });
  }

  async function answer(incoming: IncomingCall): Promise<object> {
    const checkAlive = () => {
      incoming.checkAlive();
      checkNotPaused(preferences);
    };
    const call = { ...incoming, checkAlive };
    // A waiting poll is how an agent waits for the writer to resume. It is refused at its end.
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

// Runs a handler on the document that a call turned out to be for.

import type { DocumentSession } from "../project/session";
import type { IncomingCall } from "../protocol/calls";
import { ARGUMENT_DEFAULTS, MAX_RESULT_BYTES } from "../protocol/generated";
import { withImages } from "../text/images";
import { withPlainBreaks } from "../text/lines";
import type { DocumentToolName, Lifetime, Services, ToolContext } from "./context";
import { handlers } from "./handlers";
import { addressOf } from "./naming";
import type { Questions } from "./questions";
import { cutToFit } from "./size/fitting";
import { withStrings } from "./size/strings";

/** What the dispatcher needs to run any call. */
export interface Runtime {
  services: Services;
  questions: Questions;
}

const TOOLS_THAT_ASK_THE_WRITER = ["write_document", "restore_snapshot", "open_document"];
/** Room for `pending_requests`. */
const MARGIN = 40;

/**
 * Whether the tool does its own paging. Its result isn't cut here, so an agent that asks for more than a page gets
 * it.
 */
function pagesItself({ tool, args }: IncomingCall): boolean {
  if (tool === "search_document") return (args.limit as number) > ARGUMENT_DEFAULTS.search_document.limit;
  return ["read_document", "get_section", "get_structure"].includes(tool);
}

export function withinSizeLimit(call: IncomingCall, result: object): object {
  return pagesItself(call) ? result : cutToFit(result, MAX_RESULT_BYTES - MARGIN);
}

/**
 * The arguments as handlers expect them: with "\n" for every line break, and with image data in place of stand-ins.
 */
export function argumentsFor<Given>(tool: string, args: Given, { state }: DocumentSession): Given {
  const isForWriter = (field: string) => field === "note" || (tool === "add_comment" && field === "text");
  return withStrings(args, (given, field) => {
    const text = withPlainBreaks(given);
    return isForWriter(field) ? text : withImages(text, state.doc);
  });
}

export function contextFor(
  call: IncomingCall,
  services: Services,
  session: DocumentSession,
  lifetime?: Lifetime,
): ToolContext {
  return {
    ...services,
    ...call,
    confirm: () => Promise.reject(new TypeError(`${call.tool} is not listed as asking the writer`)),
    ...lifetime,
    session,
    get document() {
      return addressOf(services.project, session.record.peek());
    },
    readings: session.readers.of(call.caller),
    sent: [],
    remarks: {},
    isSelf: (other) => services.windows.areSame(call.caller, other),
  };
}

/** A handler's result, with the name of its document and with what committing had to say. */
export function withRemarks<Result extends object>(result: Result, { document, remarks }: ToolContext) {
  const { warnings = [] } = result as { warnings?: string[] };
  const { suggested, unsaved } = remarks;
  return {
    document,
    ...result,
    ...(suggested && { suggested }),
    ...(unsaved && { warnings: [...warnings, unsaved] }),
  };
}

async function runHandler(call: IncomingCall, context: ToolContext): Promise<object> {
  const handler = handlers[call.tool as DocumentToolName] as (
    args: unknown,
    context: ToolContext,
  ) => Promise<{ content_hash?: string }>;
  const result = await handler(argumentsFor(call.tool, call.args, context.session), context);
  if (result.content_hash) context.readings.noteHash(result.content_hash, context.sent);
  return withinSizeLimit(call, withRemarks(result, context));
}

/** The caller holds `session` open. */
export function runOn(call: IncomingCall, session: DocumentSession, runtime: Runtime): Promise<object> {
  const run = (lifetime?: Lifetime) =>
    runHandler(call, contextFor(call, runtime.services, session, lifetime));
  if (!TOOLS_THAT_ASK_THE_WRITER.includes(call.tool)) return run();
  const { id, name } = session.record.peek();
  return runtime.questions.run(call, { id, name }, (lifetime) =>
    runtime.services.project.holding(session, () => run(lifetime)),
  );
}

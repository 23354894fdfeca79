import type { AnswerCall } from "../protocol/calls";
import type { Services } from "./context";

/** The handlers are a tenth of the page's script, and are loaded at the first call. */
export function answerOnDemand(services: Services, answerLibrary: AnswerCall): AnswerCall {
  let answer: AnswerCall | undefined;
  return async (call) => {
    if (!answer) {
      const { answerCalls } = await import("./dispatch");
      answer ??= answerCalls(services, answerLibrary);
    }
    return answer(call);
  };
}

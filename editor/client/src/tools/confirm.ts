import { ToolError } from "../protocol/errors";
import { CONFIRMATION_TIMEOUT_SECONDS } from "../protocol/generated";
import type { Confirmation, Writer } from "./context";

export async function confirm(writer: Writer, question: Confirmation): Promise<void> {
  const timeout = AbortSignal.timeout(CONFIRMATION_TIMEOUT_SECONDS * 1000);
  const signal = AbortSignal.any([question.signal, timeout]);
  const accepted = await writer.confirm({ ...question, signal }).catch((error: unknown) => {
    if (!timeout.aborted) throw error;
    throw new ToolError(
      "CONFIRMATION_TIMEOUT",
      `The writer did not answer within ${CONFIRMATION_TIMEOUT_SECONDS} s, and nothing changed. ` +
        "Ask them to look at the tab, then call again.",
    );
  });
  if (!accepted) {
    throw new ToolError(
      "CONFIRMATION_DENIED",
      "The writer said no, and nothing changed. Ask what they want.",
    );
  }
}

import { ToolError } from "../protocol/errors";

/** Runs part of a call. If that is refused, adds `details` to the error, to say which edit or document it was. */
export async function withErrorDetails<Result>(
  details: { index: number } | { document: string },
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ToolError) Object.assign(error.details, details);
    throw error;
  }
}

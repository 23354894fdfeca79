import type { AnswerCall } from "../protocol/calls";
import type { Preferences } from "../storage/preferences";
import type { Workspace } from "../workspace/workspace";

export function answerLibraryCalls(_services: {
  workspace: Workspace;
  preferences: Preferences;
}): AnswerCall {
  return async () => ({});
}

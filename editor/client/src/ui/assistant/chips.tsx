import { Plus } from "lucide-preact";
import type { VNode } from "preact";
import { type Action, actionsIn, CONTINUE, REWRITES } from "../../assistant/actions";
import type { Span } from "../../text/literal";
import type { App } from "../app";
import { singleClick } from "../common/single-click";
import { act } from "./acting";
import { editOwnActions } from "./own-actions";

const SHORT_TITLES = new Map([
  [REWRITES[0], "Fix"],
  [CONTINUE, "Continue"],
]);

/** The quick actions in the composer. `take` closes that, and gives its passage. */
export function Chips({ app, take }: { app: App; take(): Span }): VNode {
  const { preferences, project, shell, assistant } = app;

  function run(action: Action): Promise<void> {
    const answerer = assistant.answerers.forRequest();
    return project.withShown((session) =>
      act(app, { session, passage: take(), start: session.state, answerer }, action),
    );
  }

  return (
    <fieldset class="chips" aria-label="Quick actions">
      {actionsIn(preferences).map((action, index) => (
        <button
          key={index}
          type="button"
          title={action.instruction}
          onClick={singleClick(() => shell.attempt(() => run(action)))}
        >
          {SHORT_TITLES.get(action) ?? action.title}
        </button>
      ))}
      <button
        type="button"
        aria-label="Your quick actions"
        title="Your quick actions"
        onClick={() => editOwnActions(app)}
      >
        <Plus size={13} />
      </button>
    </fieldset>
  );
}

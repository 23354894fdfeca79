import type { Signal } from "@preact/signals";
import { singleClick } from "../common/single-click";
import { counted } from "../common/words";
import type { Dialogs } from "../dialogs";
import "./export.css";

export type Copy = "clean" | "reviewed";

export const NAMELESS = "Writer";

interface Undecided {
  /** The suggestions are among them. */
  changes: number;
  suggestions: number;
  threads: number;
}

/** Null if the writer cancels. `name` signs their comments, if they wrote any. */
export function askWhichCopy(
  dialogs: Dialogs,
  { changes, suggestions, threads }: Undecided,
  name: Signal<string> | null,
): Promise<Copy | null> {
  const listed = (...parts: Array<string | 0>) => parts.filter(Boolean).join(" and ");
  const present = listed(
    changes && counted(changes, "undecided change"),
    threads && counted(threads, "comment thread"),
  );
  const leftOut = listed(suggestions && counted(suggestions, "suggestion"), threads && "the comments");
  return dialogs.show<Copy | null>({
    title: "Export as Word",
    body: (answer) => (
      <>
        <p>Word can show the {present} for review.</p>
        <p class="muted">A clean copy has the text as it is saved{leftOut ? `, without ${leftOut}` : ""}.</p>
        {name && (
          <label>
            Your name on your comments
            <input
              class="field"
              defaultValue={name.peek()}
              placeholder={NAMELESS}
              maxLength={200}
              onChange={({ currentTarget }) => {
                name.value = currentTarget.value.trim();
              }}
            />
          </label>
        )}
        <div class="actions">
          <button type="button" class="button" onClick={singleClick(() => answer("clean"))}>
            Clean copy
          </button>
          <button
            type="button"
            class="button primary"
            autofocus
            onClick={singleClick(() => answer("reviewed"))}
          >
            With changes and comments
          </button>
        </div>
      </>
    ),
  });
}

export function showOmissions(dialogs: Dialogs, omissions: string[]): Promise<unknown> {
  return dialogs.show({
    title: "Not carried into the Word file",
    body: () => (
      <ul class="word-omissions">
        {omissions.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    ),
  });
}

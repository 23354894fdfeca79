import type { Text } from "@codemirror/state";

export function Diff({ before, after }: { before: Text; after: Text }) {
  return (
    <p>
      {before.lines} lines become {after.lines}.
    </p>
  );
}

import type { VNode } from "preact";
import type { DiscussedChange } from "../../protocol/generated";
import { shortened } from "../../text/shorten";

const SHOWN_LENGTH = 120;

export function AboutChange({ change: { agent, before, after, note } }: { change: DiscussedChange }): VNode {
  return (
    <p class="about-change" title={note ?? undefined}>
      About <bdi>{agent}</bdi>'s change:{" "}
      {before.trim() && <del dir="auto">{shortened(before, SHOWN_LENGTH)}</del>}
      {before.trim() && after.trim() && " → "}
      {after.trim() && <ins dir="auto">{shortened(after, SHOWN_LENGTH)}</ins>}
      {!(before + after).trim() && "spaces and line breaks"}
    </p>
  );
}

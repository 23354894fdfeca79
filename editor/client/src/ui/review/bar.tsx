import { ArrowDown, ArrowUp, ChevronDown, ChevronUp, FileDiff } from "lucide-preact";
import type { VNode } from "preact";
import type { Change } from "../../state/review/marks";
import { agentColour } from "../../view/agent-colour";
import { IconButton } from "../common/icon-button";
import { counted } from "../common/words";
import type { Shell } from "../shell";
import type { Reviewer } from "./reviewer";

/** A click here must not take the cursor out of the text. */
const keepFocus = (event: Event) => event.preventDefault();

export function Byline({ change: { caller, note } }: { change: Change }): VNode {
  return (
    <span class="review-byline" style={{ "--agent": agentColour(caller.id) }} title={note ?? undefined}>
      <strong>{caller.name}</strong> {note}
    </span>
  );
}

export function Verdicts({
  decide,
  all = false,
}: {
  decide(verdict: "keep" | "revert"): void;
  all?: boolean;
}): VNode {
  return (
    <>
      <button
        type="button"
        class={`button small ${all ? "quiet" : ""}`}
        onMouseDown={keepFocus}
        onClick={() => decide("revert")}
      >
        {all ? "Revert all" : "Revert"}
      </button>
      <button
        type="button"
        class={`button small ${all ? "quiet" : "primary"}`}
        onMouseDown={keepFocus}
        onClick={() => decide("keep")}
      >
        {all ? "Keep all" : "Keep"}
      </button>
    </>
  );
}

function Pointer({ reviewer, side }: { reviewer: Reviewer; side: "above" | "below" }): VNode | null {
  const ids = reviewer.offScreen.value[side];
  const Arrow = side === "above" ? ArrowUp : ArrowDown;
  if (!ids.length) return null;
  return (
    <button type="button" class={`review-pointer ${side}`} onClick={() => reviewer.show(ids[0])}>
      <Arrow size={13} /> {counted(ids.length, "change")} {side}
    </button>
  );
}

/** The preview shows no marks, so when it is alone this leads to them. */
export function PreviewPointer({ reviewer, shell }: { reviewer: Reviewer; shell: Shell }): VNode | null {
  const current = reviewer.current.value;
  if (!current || shell.sourceShown.value) return null;
  return (
    <div class="review-dock">
      <button type="button" class="review-pointer" onClick={() => reviewer.show(current.id)}>
        <FileDiff size={13} /> Review {counted(reviewer.changes.value.length, "change")}
      </button>
    </div>
  );
}

/** Floats over the text, so that its coming and going moves nothing. */
export function ReviewBar({ reviewer }: { reviewer: Reviewer }): VNode | null {
  const changes = reviewer.changes.value;
  const current = reviewer.current.value;
  if (!current) return null;
  return (
    <>
      <Pointer reviewer={reviewer} side="above" />
      <div class="review-dock">
        <Pointer reviewer={reviewer} side="below" />
        <section class="review-bar" aria-label="Review">
          <Byline change={current} />
          <span class="review-actions">
            <IconButton Icon={ChevronUp} label="Previous change" onClick={() => reviewer.step(-1)} />
            <span class="review-position muted">{`${changes.indexOf(current) + 1} of ${changes.length}`}</span>
            <IconButton Icon={ChevronDown} label="Next change" onClick={() => reviewer.step(1)} />
            <Verdicts decide={(verdict) => reviewer.decide(verdict)} />
            {changes.length > 1 && <Verdicts all decide={(verdict) => reviewer.decideAll(verdict)} />}
          </span>
        </section>
      </div>
    </>
  );
}

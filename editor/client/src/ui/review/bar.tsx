import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight, Reply } from "lucide-preact";
import type { VNode } from "preact";
import { type Change, latestEdit } from "../../state/review";
import type { App } from "../app";
import { returnToText } from "../common/go-to";
import { IconButton } from "../common/icon-button";
import { counted } from "../common/words";
import type { MenuItem } from "../frame/menu";
import { MenuButton } from "../frame/menu-button";
import { isNarrow } from "../shell";
import { type Reviewer, VERSIONS, type Verdict, type Version } from "./reviewer";
import { Byline, keepFocus, Verdicts } from "./verdicts";

interface Props {
  app: App;
  reviewer: Reviewer;
}

function Pointers({ app, reviewer }: Props): VNode | null {
  const { above, below } = reviewer.offScreen.value;
  if (!app.shell.sourceShown.value || reviewer.version.value === "before") return null;
  const pointer = (count: number, side: string, Arrow: typeof ArrowUp, nearest: number) =>
    count > 0 && (
      <button
        type="button"
        class="review-pointer"
        aria-label={`${counted(count, "change")} ${side}`}
        onClick={() => reviewer.show(reviewer.changes.peek().at(nearest))}
      >
        <Arrow size={13} /> {count.toLocaleString()} {side}
      </button>
    );
  return (
    <>
      {pointer(above, "above", ArrowUp, above - 1)}
      {pointer(below, "below", ArrowDown, -below)}
    </>
  );
}

function widerDecisions(reviewer: Reviewer, change: Change): MenuItem[][] {
  const both = (what: string, decide: (verdict: Verdict) => void): MenuItem[] => [
    { title: `Keep ${what}`, run: () => decide("keep") },
    { title: `Revert ${what}`, run: () => decide("revert") },
  ];
  const [ofCall, { caller }] = [reviewer.ofCall(change), latestEdit(change)];
  return [
    ...(ofCall.length > 1
      ? [both(`this edit’s ${ofCall.length} changes`, (verdict) => reviewer.decide(verdict, ofCall))]
      : []),
    both(`all by ${caller.name}`, (verdict) => reviewer.decideAgent(verdict, caller.id)),
    both("all changes", (verdict) => reviewer.decideAll(verdict)),
  ];
}

/** Under the text, of which it covers none. Its buttons keep their places whatever arrives. */
export function ReviewBar({ app, reviewer }: Props): VNode | null {
  const current = reviewer.current.value;
  if (!current) return null;
  const aim = (isAiming: boolean) => () => {
    reviewer.isAiming = isAiming;
  };
  const position = `${(reviewer.index.value + 1).toLocaleString()} of ${reviewer.changes.value.length.toLocaleString()}`;
  return (
    <section class="review-bar" aria-label="Review" onPointerEnter={aim(true)} onPointerLeave={aim(false)}>
      <div class="review-subject">
        <select
          aria-label="Show the text"
          value={reviewer.version.value}
          onChange={({ currentTarget }) => {
            reviewer.version.value = currentTarget.value as Version;
          }}
        >
          {VERSIONS.map(([version, title]) => (
            <option key={version} value={version}>
              {title}
            </option>
          ))}
        </select>
        <Byline change={current} />
        <Pointers app={app} reviewer={reviewer} />
      </div>
      <div class="review-actions">
        <IconButton Icon={ChevronLeft} label="Previous change" onClick={() => reviewer.step(-1)} />
        <span class="review-position muted">{position}</span>
        <IconButton Icon={ChevronRight} label="Next change" onClick={() => reviewer.step(1)} />
        <IconButton
          Icon={Reply}
          label="Reply to this change"
          onMouseDown={keepFocus}
          onClick={() => reviewer.reply(current)}
        />
        <Verdicts decide={(verdict) => reviewer.decideCurrent(verdict)} />
        <Verdicts scope="all" decide={(verdict) => reviewer.decideAll(verdict)} />
        <MenuButton
          shell={app.shell}
          label="Decide more at once"
          opens="up"
          items={() => widerDecisions(reviewer, current)}
          refocus={() => isNarrow.peek() || returnToText(app)}
        />
      </div>
    </section>
  );
}

import type { EditorState } from "@codemirror/state";
import { useSignal } from "@preact/signals";
import { Reply } from "lucide-preact";
import type { VNode } from "preact";
import type { DocumentSession } from "../../project/session";
import { authorsOf, latestEdit, type PendingChange, pendingChanges, positionOf } from "../../state/review";
import { plainHeading, sectionAt } from "../../state/sections";
import { agentColour } from "../../view/agent-colour";
import { IconButton } from "../common/icon-button";
import { counted } from "../common/words";
import { Excerpt } from "./excerpt";
import type { Reviewer } from "./reviewer";
import { useSteadyList } from "./steady-list";
import { Byline, Verdicts } from "./verdicts";

const PAGE = 40;

interface Props {
  reviewer: Reviewer;
  state: EditorState;
}

function Card({
  reviewer,
  state,
  change,
  heading,
}: Props & { change: PendingChange; heading: VNode | null }): VNode {
  return (
    <article class="card" aria-current={change.id === reviewer.current.value?.id}>
      {heading}
      <button type="button" class="card-link" onClick={() => reviewer.show(change)}>
        <Excerpt change={change} state={state} />
      </button>
      <div class="card-actions">
        <span class="muted">{plainHeading(sectionAt(state, positionOf(state, change)).heading ?? "")}</span>
        <IconButton
          Icon={Reply}
          size={14}
          label="Reply to this change"
          onClick={() => reviewer.reply(change)}
        />
        <Verdicts decide={(verdict) => reviewer.decide(verdict, [change])} />
      </div>
    </article>
  );
}

/** The changes of one call, of which the first `room` are listed. */
function Call({ changes, room, ...props }: Props & { changes: PendingChange[]; room: number }): VNode {
  const first = changes[0] as PendingChange;
  if (changes.length === 1) return <Card {...props} change={first} heading={<Byline change={first} />} />;
  const { batchNote, note } = latestEdit(first);
  const isShared = changes.every((change) => latestEdit(change).note === note);
  const shared = batchNote ?? (isShared ? note : null);
  const headingOf = (change: PendingChange) =>
    latestEdit(change).note === shared && change.edits.length === 1 ? null : <Byline change={change} />;
  return (
    <section class="review-call" aria-label={`An edit by ${latestEdit(first).caller.name}`}>
      <Byline change={{ ...first, edits: [latestEdit(first)] }} note={shared} />
      <div class="card-actions">
        <span />
        <Verdicts
          scope={`these ${changes.length}`}
          decide={(verdict) => props.reviewer.decide(verdict, changes)}
        />
      </div>
      {changes.slice(0, room).map((change) => (
        <Card key={change.id} {...props} change={change} heading={headingOf(change)} />
      ))}
    </section>
  );
}

function Agents({ reviewer, changes }: { reviewer: Reviewer; changes: PendingChange[] }): VNode | null {
  const agents = new Map(changes.flatMap(authorsOf).map(({ id, name }) => [id, name]));
  if (agents.size < 2) return null;
  return (
    <>
      {[...agents].map(([id, name]) => (
        <div key={id} class="card-actions">
          <span class="review-byline" style={{ "--agent": agentColour(id) }}>
            <strong>{name}</strong>
          </span>
          <Verdicts scope="theirs" decide={(verdict) => reviewer.decideAgent(verdict, id)} />
        </div>
      ))}
    </>
  );
}

export function ChangesPanel({ reviewer, session }: { reviewer: Reviewer; session: DocumentSession }): VNode {
  const shown = useSignal(PAGE);

  const { state } = session;
  const all = reviewer.changes.value.length ? pendingChanges(state) : [];
  const { items: changes, waiting, release, handlers } = useSteadyList(all, ({ id }) => id);
  if (!all.length)
    return (
      <p class="empty">Nothing to review. An agent's edits stay marked until you keep or revert them.</p>
    );

  let room = shown.value;
  const calls = [...Map.groupBy(changes, (change) => latestEdit(change).id)].flatMap(([id, own]) => {
    const left = room;
    room -= own.length;
    return left > 0 ? <Call key={id} reviewer={reviewer} state={state} changes={own} room={left} /> : [];
  });

  return (
    <div class="cards" {...handlers}>
      <div class="card-actions">
        <span class="muted">{counted(changes.length, "change")}</span>
        <Verdicts scope="all" decide={(verdict) => reviewer.decide(verdict, changes, { wholly: true })} />
      </div>
      <Agents reviewer={reviewer} changes={changes} />
      {calls}
      {(room < 0 || waiting > 0) && (
        <button
          type="button"
          class="button quiet"
          onClick={() => {
            release();
            shown.value += PAGE;
          }}
        >
          {room < 0 ? "Show more" : `Show ${counted(waiting, "new change")}`}
        </button>
      )}
    </div>
  );
}

import { EditorView } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import {
  outlineChange,
  plainHeading,
  type Section,
  sectionAt,
  sectionById,
  sections,
} from "../../state/sections";
import type { App } from "../app";
import { returnToText } from "../common/go-to";

/** Rows are of one height, so that only those in sight need be drawn. */
const ROW = matchMedia("(pointer: coarse)").matches ? 44 : 28;
const SPARE_ROWS = 10;
/** Listing the headings costs as much as there are of them, so it waits for a pause in the typing. */
const REFRESH_MS = 250;

function useOutline({ project }: App) {
  const list = () => sections(project.shown.peek().state).filter(({ heading }) => heading !== null);
  const atCursor = () =>
    sectionAt(project.shown.peek().state, project.shown.peek().state.selection.main.head).id;
  const headings = useSignal<Section[]>([]);
  const current = useSignal("");
  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    function refresh() {
      headings.value = list();
      current.value = atCursor();
    }
    refresh();
    const stops = [
      project.switched.add(refresh),
      project.changed.add((transaction) => {
        current.value = atCursor();
        if (!transaction.docChanged || !outlineChange(transaction).reshaped) return;
        clearTimeout(timer);
        timer = setTimeout(refresh, REFRESH_MS);
      }),
      () => clearTimeout(timer),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);
  return { headings: headings.value, current: current.value };
}

function goTo({ view }: App, id: string): void {
  const section = sectionById(view.state, id);
  if (!section) return;
  const effects = EditorView.scrollIntoView(section.from, { y: "start", yMargin: 24 });
  view.dispatch({ selection: { anchor: section.from }, effects, userEvent: "select" });
}

export function Outline({ app }: { app: App }) {
  const { headings, current } = useOutline(app);
  const scroller = useRef<HTMLDivElement>(null);
  const scrolledRows = useSignal(0);
  const active = headings.findIndex(({ id }) => id === current);

  useLayoutEffect(() => {
    const list = scroller.current;
    if (!list || active < 0) return;
    list.scrollTop = Math.min(active * ROW, Math.max(list.scrollTop, (active + 2) * ROW - list.clientHeight));
  }, [active]);

  function onKeyDown(event: KeyboardEvent) {
    const page = Math.floor((scroller.current?.clientHeight ?? 0) / ROW);
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key as keyof typeof steps];
    if (step === undefined && event.key !== "Enter") return;
    event.preventDefault();
    if (step === undefined) return returnToText(app);
    const target = headings[Math.max(0, Math.min(headings.length - 1, active + step))];
    if (target) goTo(app, target.id);
  }

  if (!headings.length) return <p class="empty">Headings appear here. Start a line with # to make one.</p>;
  const first = Math.max(0, scrolledRows.value - SPARE_ROWS);
  const shown = headings.slice(first, first + Math.ceil(innerHeight / ROW) + 2 * SPARE_ROWS);
  const topLevel = headings.reduce((least, { level }) => Math.min(least, level), 6);
  return (
    <div
      ref={scroller}
      class="outline"
      role="listbox"
      aria-label="Headings"
      aria-activedescendant={shown.some(({ id }) => id === current) ? `outline-${current}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => (scrolledRows.value = Math.floor(currentTarget.scrollTop / ROW))}
    >
      <div
        style={{ height: `${headings.length * ROW}px`, paddingTop: `${first * ROW}px`, "--row": `${ROW}px` }}
      >
        {shown.map(({ id, heading, level }, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
          <div
            key={id}
            id={`outline-${id}`}
            role="option"
            aria-selected={id === current}
            aria-posinset={first + index + 1}
            aria-setsize={headings.length}
            data-depth={level - topLevel}
            style={{ "--depth": level - topLevel }}
            onClick={() => {
              goTo(app, id);
              returnToText(app);
            }}
          >
            <bdi>{plainHeading(heading ?? "") || "(empty heading)"}</bdi>
          </div>
        ))}
      </div>
    </div>
  );
}

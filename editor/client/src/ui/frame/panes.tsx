import { effect, type Signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { App } from "../app";
import { Slot } from "./slot";

const EVEN = 50;
const NARROWEST = 20;
const STEP = 2;

/** `share` is the source pane's part of the width, in percent. */
function Divider({ share }: { share: Signal<number> }) {
  const set = (percent: number) => {
    share.value = Math.round(Math.max(NARROWEST, Math.min(100 - NARROWEST, percent)) * 10) / 10;
  };
  function onKeyDown(event: KeyboardEvent) {
    const targets = {
      ArrowLeft: share.value - STEP,
      ArrowRight: share.value + STEP,
      Home: 0,
      End: 100,
      Enter: EVEN,
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    set(targets[event.key as keyof typeof targets]);
  }
  return (
    // biome-ignore lint/a11y/useSemanticElements: an <hr> cannot be operated
    <div
      class="divider"
      role="separator"
      aria-label="Width of the source"
      aria-orientation="vertical"
      aria-valuenow={share.value}
      aria-valuemin={NARROWEST}
      aria-valuemax={100 - NARROWEST}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onDblClick={() => set(EVEN)}
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        const { left, width } = (currentTarget.parentElement as HTMLElement).getBoundingClientRect();
        set(((clientX - left) / width) * 100);
      }}
    />
  );
}

export function Panes({ app: { shell, view, preferences, dialogs } }: { app: App }) {
  const panes = useRef<HTMLElement>(null);
  const share = preferences.shared("source-share", EVEN);

  useLayoutEffect(() => {
    const main = panes.current as HTMLElement;
    const source = main.querySelector(".source") as HTMLElement;
    const preview = Object.assign(shell.previewPane, { ariaLabel: "Preview", tabIndex: 0 });
    preview.classList.add("preview-pane");
    source.prepend(view.dom);
    main.append(preview);
    // Not through rendering, which is deferred: a pane can take the focus as soon as it is asked for.
    return effect(() => {
      source.hidden = !shell.sourceShown.value;
      preview.hidden = !shell.previewShown.value;
      main.classList.toggle("split", !source.hidden && !preview.hidden);
      main.classList.toggle("beside-panel", shell.openPanel.value !== null);
      main.classList.toggle("beside-question", dialogs.questions.value.length > 0);
      source.style.flexGrow = String(share.value);
      preview.style.flexGrow = String(100 - share.value);
    });
  }, []);

  return (
    <main ref={panes} class="panes">
      <section class="source" aria-label="Source">
        <Slot shell={shell} name="overlay" />
      </section>
      <Divider share={share} />
      <Slot shell={shell} name="panes" />
    </main>
  );
}

import { Recent } from "../../base/recent";
import type { Place } from "../../preview/live/landmarks";
import type { App } from "../app";
import type { ScrollSync } from "./scroll-sync";

const REMEMBERED = 50;

interface Left {
  documentId: string;
  top: Place;
  cursor: number;
}

/** A document opens where the writer was reading it: after a reload, and on coming back from another. */
export function keepPlaces({ project, preferences, view }: App, sync: ScrollSync): void {
  const left = preferences.ofTab<Left | null>("place", null);
  // A hidden tab may be discarded without a further event, and a reload hides the page too.
  document.addEventListener("visibilitychange", () => {
    const session = project.shown.peek();
    if (!document.hidden || !session || project.closedBecause.peek()) return;
    left.value = { documentId: session.id, top: sync.top, cursor: session.state.selection.main.head };
  });

  const tops = new Recent<string, Place>(REMEMBERED);
  project.leaving.add(({ id }) => tops.set(id, sync.top));

  let beforeReload = left.peek();
  project.switched.add(({ id }) => {
    const reloaded = beforeReload?.documentId === id ? beforeReload : null;
    beforeReload = null;
    const top = reloaded?.top ?? tops.get(id);
    if (!top) return;
    // After the view has asked to scroll to the stored cursor.
    queueMicrotask(() => {
      const within = (position: number) => Math.min(position, view.state.doc.length);
      if (reloaded) view.dispatch({ selection: { anchor: within(reloaded.cursor) } });
      sync.returnTo({ position: within(top.position), y: top.y });
    });
  });
}

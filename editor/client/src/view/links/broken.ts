import { type Extension, StateEffect } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import type { LinkScope } from "../../links/scope";
import { isFormatted } from "../markdown/highlight";
import { linksBetween } from "./around";

/** Links are checked in a pause, so that a key costs no more for them and a half-typed one is not marked. */
const PAUSE_MS = 300;

const redraw = StateEffect.define<null>();

function brokenInSight({ state, visibleRanges }: EditorView, scope: LinkScope): DecorationSet {
  const links = visibleRanges.flatMap(({ from, to }) => linksBetween(state, from, to));
  const marks = links.flatMap((link) => {
    if (scope.targetOf(link) !== null) return [];
    const mark = Decoration.mark({ class: "md-broken", attributes: { title: scope.whyNot(link) } });
    // The Page view hides the address.
    if (state.facet(isFormatted)) return mark.range(link.from, link.to);
    return link.written ? mark.range(link.writtenAt, link.writtenAt + link.written.length) : [];
  });
  return Decoration.set(marks, true);
}

function placesOf(marks: DecorationSet): string {
  let places = "";
  for (const mark = marks.iter(); mark.value; mark.next())
    places += `${mark.from} ${mark.to} ${mark.value.spec.attributes.title}\n`;
  return places;
}

class BrokenLinks {
  decorations = Decoration.none;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly stopWatching: () => void;
  private isOver = false;

  constructor(
    private readonly view: EditorView,
    private readonly scope: LinkScope,
  ) {
    this.stopWatching = scope.watch(() => this.checkSoon());
    void scope.ready.then(() => this.checkSoon());
  }

  update({ changes, docChanged, viewportChanged, transactions }: ViewUpdate): void {
    this.decorations = this.decorations.map(changes);
    if (transactions.some((each) => each.isUserEvent("input") || each.isUserEvent("delete"))) this.cancel();
    if (docChanged || viewportChanged) this.checkSoon();
  }

  destroy(): void {
    this.isOver = true;
    this.cancel();
    this.stopWatching();
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private checkSoon(): void {
    if (!this.isOver) this.timer ??= setTimeout(() => this.check(), PAUSE_MS);
  }

  private check(): void {
    this.timer = undefined;
    if (this.view.composing) {
      this.checkSoon();
      return;
    }
    const broken = brokenInSight(this.view, this.scope);
    if (placesOf(broken) === placesOf(this.decorations)) return;
    this.decorations = broken;
    this.view.dispatch({ effects: redraw.of(null) });
  }
}

/** Marks the links in sight that lead to no file. */
export function brokenLinks(scope: LinkScope): Extension {
  return ViewPlugin.define((view) => new BrokenLinks(view, scope), {
    decorations: ({ decorations }) => decorations,
  });
}

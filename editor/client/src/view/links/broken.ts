import { type EditorState, type Extension, StateEffect } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { type Address, parseAddress } from "../../links/address";
import type { LinkScope } from "../../links/scope";
import type { Span } from "../../text/literal";
import { isFormatted } from "../markdown/highlight";
import { linkDefinition } from "../page/facts";
import { linksBetween, referencesBetween } from "./around";

/** Links are checked in a pause, so that a key costs no more for them and a half-typed one is not marked. */
const PAUSE_MS = 300;

const redraw = StateEffect.define<null>();

/** The Page view hides addresses, so there the whole link is marked, also one whose address is defined elsewhere. */
function onPage(state: EditorState, { from, to }: Span): Array<Address & Span> {
  const references = referencesBetween(state, from, to).flatMap(({ label, ...span }) => {
    const definition = linkDefinition(state.doc, label);
    const address = definition && parseAddress(definition.address);
    return address ? { ...address, ...span } : [];
  });
  return [...linksBetween(state, from, to), ...references];
}

function inSource(state: EditorState, { from, to }: Span): Array<Address & Span> {
  return linksBetween(state, from, to)
    .filter(({ written }) => written)
    .map((link) => ({ ...link, from: link.writtenAt, to: link.writtenAt + link.written.length }));
}

function brokenInSight({ state, visibleRanges }: EditorView, scope: LinkScope): DecorationSet {
  const linksIn = state.facet(isFormatted) ? onPage : inSource;
  const marks = visibleRanges
    .flatMap((range) => linksIn(state, range))
    .filter((link) => scope.targetOf(link) === null)
    .map((link) =>
      Decoration.mark({ class: "md-broken", attributes: { title: scope.whyNot(link) } }).range(
        link.from,
        link.to,
      ),
    );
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

  update({ changes, docChanged, viewportChanged, transactions, state, startState }: ViewUpdate): void {
    this.decorations = this.decorations.map(changes);
    if (transactions.some((each) => each.isUserEvent("input") || each.isUserEvent("delete"))) this.cancel();
    const isRedrawn = viewportChanged || state.facet(isFormatted) !== startState.facet(isFormatted);
    if (docChanged || isRedrawn) this.checkSoon();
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

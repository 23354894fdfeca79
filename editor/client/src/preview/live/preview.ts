import { ChangeSet, type Text } from "@codemirror/state";
import { effect, type ReadonlySignal, signal } from "@preact/signals-core";
import type { Remote } from "comlink";
import { Listeners } from "../../base/listeners";
import { startThread } from "../../base/threads";
import { frontMatterEnd } from "../../text/front-matter";
import { editsOf } from "../edits";
import type { Engine, Update } from "../engine";
import { ID_PREFIX, type Surroundings, sanitise } from "../sanitise";
import type { Edit, Embed } from "../types";
import { elementOf } from "./element";
import type { Place } from "./landmarks";
import { Sheet } from "./sheet";
import { ShortText } from "./short-text";

/** Edits within this time are drawn together, and after the agent that made them has its reply. */
const REFRESH_DELAY_MS = 100;
/** Typing that the pane already shows is rendered this much later. */
const ECHOED_REFRESH_DELAY_MS = 500;
/** A block of more elements than this takes longer to draw than a key may, so it waits for a pause in the typing. */
const CROWDED_BLOCK = 1500;
const CROWDED_REFRESH_DELAY_MS = 500;
/** The most that the usual three screenfuls are multiplied by, when they turn out not to fill the pane. */
const LONGEST_STRETCH = 64;
const SELECTION_STRETCH = 8;

/** Keeps the pane showing the document. A worker parses and renders; this sanitises and places what is in view. */
export class LivePreview {
  readonly sheet: Sheet;
  /** After an edit or a jump has changed what the pane holds. */
  readonly drawn = new Listeners();
  readonly scrolledByReader = new Listeners();
  /** Something for each heavy renderer that the whole document needs. */
  readonly samples = signal<Embed[]>([]);
  readonly failure = signal<string | null>(null);

  private engine?: Remote<Engine>;
  /** What the worker has yet to hear. Null when it needs the whole text. */
  private unsent: ChangeSet | null = null;
  private readonly sent = new ShortText();
  private centre = 0;
  private stretch = 1;
  private height = innerHeight;
  private goal: Place | null = null;
  private stale = true;
  private working: Promise<void> | null = null;
  private timer?: ReturnType<typeof setTimeout>;
  private timerDelay = 0;
  /** Where the writer's last key ended, unless anything else has happened since. */
  private typedTo: number | null = null;

  constructor(
    private readonly pane: HTMLElement,
    private doc: Text,
    private readonly active: ReadonlySignal<boolean>,
    readonly surroundings: ReadonlySignal<Surroundings>,
  ) {
    this.sheet = new Sheet(pane);
    pane.addEventListener("scroll", () => this.onScroll(), { passive: true });
    const resizes = new ResizeObserver(() => this.onResize());
    for (const element of [pane, this.sheet.content]) resizes.observe(element);
    effect(() => void (active.value && this.stale && this.refreshSoon()));
    surroundings.subscribe(() => {
      this.sheet.invalidate();
      this.refreshSoon();
    });
  }

  open(doc: Text): void {
    this.doc = doc;
    this.unsent = this.goal = this.typedTo = null;
    this.centre = 0;
    this.stretch = 1;
    this.sheet.clear(doc.length);
    this.refreshSoon(0);
  }

  edit(changes: ChangeSet, doc: Text, isKey: boolean): void {
    const isActive = this.active.peek();
    const isEchoed = this.echo(isKey && isActive ? editsOf(changes) : []);
    this.doc = doc;
    this.unsent &&= this.unsent.compose(changes);
    // A long insertion between the two would push what is being read out of the rendered part.
    const { reading } = this.sheet;
    const between = changes.touchesRange(Math.min(this.centre, reading), Math.max(this.centre, reading));
    this.centre = changes.mapPos(between && !this.goal ? reading : this.centre, 1);
    if (this.goal) this.goal.position = changes.mapPos(this.goal.position);
    const crowded = isActive && !isEchoed && this.sheet.elementsTouchedBy(changes) > CROWDED_BLOCK;
    this.sheet.follow(changes);
    if (crowded) this.stopTimer();
    if (isEchoed) this.refreshSoon(ECHOED_REFRESH_DELAY_MS);
    else this.refreshSoon(crowded ? CROWDED_REFRESH_DELAY_MS : REFRESH_DELAY_MS);
  }

  /** Scrolls so that a source position is `y` pixels below the top of the pane. */
  async goTo(place: Place): Promise<void> {
    if (this.active.peek() && !this.goal && this.sheet.has(place.position)) {
      this.sheet.scrollTo(place);
      return this.fill();
    }
    this.goal = { ...place };
    this.centre = place.position;
    await this.refresh();
  }

  /** In one step: the browser would glide towards an end that moves as the gaps are filled. */
  async goToEdge(edge: "start" | "end"): Promise<void> {
    await this.goTo(edge === "start" ? { position: 0, y: 0 } : { position: this.doc.length, y: 0 });
    this.scrolledByReader.notify();
  }

  /** Scrolls to a heading, a note or an anchor. False if the document has none with this ID. */
  async goToAnchor(id: string): Promise<boolean> {
    await this.refresh();
    const position = (await this.engine?.locate(id)) ?? null;
    if (position === null) return false;
    await this.goTo({ position: this.unsent?.mapPos(this.sent.lengthening.mapPos(position)) ?? 0, y: 0 });
    const name = CSS.escape(ID_PREFIX + id);
    const target = this.pane.querySelector(`#${name}, [name=${name}]`);
    for (let at = target?.closest("details"); at; at = at.parentElement?.closest("details")) at.open = true;
    if (target) this.pane.scrollTop += this.sheet.measure(target) - 16;
    this.scrolledByReader.notify();
    return true;
  }

  /**
   * The first key in a new place waits to be rendered, which brings that place into sight. So does one during a
   * request, whose answer would take it away again.
   */
  private echo([edit, another]: Edit[]): boolean {
    const { typedTo } = this;
    this.typedTo = edit && !another ? edit.from + edit.insert.length : null;
    if (!edit || another || edit.to !== typedTo || this.working) return false;
    return this.sheet.echo(edit, this.doc);
  }

  private onScroll(): void {
    if (!this.active.peek() || !this.sheet.noteScroll()) return;
    this.goal = this.typedTo = null;
    void this.fill();
    this.scrolledByReader.notify();
  }

  private onResize(): void {
    if (!this.active.peek() || !this.pane.clientHeight) return;
    this.height = this.pane.clientHeight;
    this.sheet.steady();
    void this.fill();
  }

  /** Renders more if the reader is near the edge of what is there. */
  private async fill(): Promise<void> {
    if (this.aim()) await this.refresh();
  }

  /** Chooses what to render next. False if what is there will do, or asking again would bring no more. */
  private aim(): boolean {
    if (this.goal || this.sheet.covers(this.height / 3)) return false;
    const centre = this.sheet.positionAt(this.height / 2);
    // Moving on would take away the start of a selection that is being dragged.
    const selecting =
      getSelection()?.type === "Range" && this.pane.contains(getSelection()?.anchorNode ?? null);
    if (centre !== this.centre && !(selecting && this.stretch < SELECTION_STRETCH)) {
      this.centre = centre;
      this.stretch = Math.max(1, this.stretch / 2);
      return true;
    }
    if (this.stretch >= LONGEST_STRETCH || this.working) return false;
    this.stretch *= 2;
    return true;
  }

  private refreshSoon(delay = REFRESH_DELAY_MS): void {
    this.stale = true;
    if (!this.active.peek()) return;
    if (this.timer && this.timerDelay <= delay) return;
    this.stopTimer();
    this.timerDelay = delay;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      if (this.stale) void this.refresh();
    }, delay);
  }

  private stopTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** One request at a time: whatever happens meanwhile goes in the next. */
  private refresh(): Promise<void> {
    this.stale = true;
    this.working ??= this.catchUp();
    return this.working;
  }

  private async catchUp(): Promise<void> {
    let moved = false;
    try {
      do moved = (await this.exchange()) || moved;
      while (this.stale && !this.timer && this.active.peek());
    } catch (error) {
      this.unsent = null;
      this.failure.value = (error as Error).message;
    }
    this.working = null;
    if (moved) void this.fill();
    if (moved) this.drawn.notify();
  }

  /** Whether the page changed. */
  private async exchange(): Promise<boolean> {
    if (!this.active.peek()) return false;
    this.engine ??= (await startThread<Engine>((await import("../engine")).address)).api;
    const goal = this.goal;
    const { parts, samples } = await this.engine.update(this.takeUpdate());
    // Another document was opened meanwhile, or the pane was hidden.
    if (!this.unsent || !this.active.peek()) {
      this.stale = true;
      return false;
    }
    const moved = this.sheet.show(
      parts,
      this.sent.lengthening.composeDesc(this.unsent),
      (part) => elementOf(this.sent.restoreIn(sanitise(part, this.surroundings.peek()))),
      this.goal,
    );
    if (this.goal === goal) this.goal = null;
    if (samples.length) this.samples.value = samples;
    return moved;
  }

  private takeUpdate(): Update {
    const { doc, unsent } = this;
    this.unsent = ChangeSet.empty(doc.length);
    this.stale = false;
    const pixels = this.height * this.stretch * 1.25;
    return {
      fresh: !unsent,
      edits: this.sent.follow(unsent, doc),
      frontMatterEnd: frontMatterEnd(this.sent.doc),
      reach: { position: this.sent.positionOf(this.centre), above: pixels, below: pixels },
      theme: this.surroundings.peek().theme,
    };
  }
}

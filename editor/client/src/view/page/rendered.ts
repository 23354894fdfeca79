// Pictures, formulas, diagrams and HTML are drawn by the preview's own renderer and sanitiser.
import { type EditorState, Facet } from "@codemirror/state";
import { type EditorView, WidgetType } from "@codemirror/view";
import type { ReadonlySignal } from "@preact/signals-core";
import { withEquationNumbers } from "../../preview/markdown/equations";
import { FactIndex } from "../../preview/markdown/fact-index";
import { renderPiece } from "../../preview/markdown/render";
import { type Surroundings, sanitise } from "../../preview/sanitise";
import { drawnNow, load } from "./embeds";
import { element } from "./widgets";

/** A diagram is drawn again once the typing in it pauses. */
const PAUSE_MS = 250;
const FIGURE_HEIGHT = 160;
const ALONE = {
  index: new FactIndex([]),
  anchors: { headings: [], notes: [] },
  continues: false,
  widths: [],
};

export const surroundings = Facet.define<ReadonlySignal<Surroundings>, ReadonlySignal<Surroundings>>({
  combine: ([given]) => given as ReadonlySignal<Surroundings>,
});

/**
 * - inline: among words; picture: alone in its paragraph; figure: in place of a block
 * - draft: under the source of a figure that is being edited
 */
export type Placing = "inline" | "picture" | "figure" | "draft";

/** The widget that each element now stands for. */
const owners = new WeakMap<HTMLElement, RenderedWidget>();

export class RenderedWidget extends WidgetType {
  private readonly surroundings: Surroundings;

  constructor(
    state: EditorState,
    private readonly markdown: string,
    private readonly placing: Placing,
    private readonly equationsBefore = 0,
  ) {
    super();
    this.surroundings = state.facet(surroundings).peek();
  }

  override get estimatedHeight(): number {
    return this.placing === "inline" ? -1 : FIGURE_HEIGHT;
  }

  override eq(other: RenderedWidget): boolean {
    return (
      other.markdown === this.markdown &&
      other.placing === this.placing &&
      other.equationsBefore === this.equationsBefore &&
      other.surroundings === this.surroundings
    );
  }

  toDOM(view: EditorView): HTMLElement {
    const dom = element(`page-rendered page-${this.placing}`, "", this.placing === "draft" ? "div" : "span");
    dom.addEventListener("load", () => view.requestMeasure(), true);
    dom.addEventListener("toggle", () => view.requestMeasure(), true);
    this.fill(dom, view);
    return dom;
  }

  /** A draft keeps its last drawing until the next is ready. */
  override updateDOM(dom: HTMLElement, view: EditorView): boolean {
    if (this.placing !== "draft" || owners.get(dom)?.placing !== "draft") return false;
    this.fill(dom, view);
    return true;
  }

  override destroy(dom: HTMLElement): void {
    owners.delete(dom);
  }

  override ignoreEvent({ target }: Event): boolean {
    return Boolean((target as Element).closest?.("button, summary, a[href], a[role]"));
  }

  private fill(dom: HTMLElement, view: EditorView): void {
    owners.set(dom, this);
    const { theme } = this.surroundings;
    const { html, embeds: unnumbered } = renderPiece({ lead: "", text: this.markdown }, ALONE);
    const embeds = withEquationNumbers(unnumbered, this.equationsBefore);
    const show = () => {
      const drawn = embeds.map((embed) => drawnNow(embed, theme) ?? null);
      const fragment = sanitise({ from: 0, to: 0, html, embeds: drawn }, this.surroundings);
      const paragraph = this.placing === "inline" && fragment.querySelector("p");
      dom.replaceChildren(...(paragraph || fragment).childNodes);
    };
    const lacking = embeds.filter((embed) => drawnNow(embed, theme) === undefined);
    const isRedrawn = dom.hasChildNodes();
    if (!lacking.length || !isRedrawn) show();
    if (!lacking.length) return;
    const isWanted = () => owners.get(dom) === this;
    const finish = async () => {
      if (isWanted()) await Promise.all(lacking.map((embed) => load(embed, theme)));
      if (!isWanted()) return;
      show();
      view.requestMeasure();
    };
    setTimeout(finish, isRedrawn ? PAUSE_MS : 0);
  }
}

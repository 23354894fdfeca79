// The buttons over the table that the cursor is in. Escape and then Tab reaches them from the text.
import type { Extension } from "@codemirror/state";
import { type EditorView, type Rect, showTooltip, type TooltipView } from "@codemirror/view";
import { type LucideIcon, Minus, Plus, TextAlignCenter, TextAlignEnd, TextAlignStart } from "lucide-preact";
import { render } from "preact";
import { TABLE_ACTIONS, type TableAction } from "../../markdown/tables/actions";
import { type TableCursor, tableCursor } from "../../markdown/tables/find";
import { elementAt } from "./boxes";

const { rowBelow, removeRow, columnAfter, removeColumn, left, centre, right } = TABLE_ACTIONS;
const GROUPS: Array<[label: string, ...buttons: Array<[TableAction, LucideIcon]>]> = [
  ["Row", [rowBelow, Plus], [removeRow, Minus]],
  ["Column", [columnAfter, Plus], [removeColumn, Minus]],
  ["", [left, TextAlignStart], [centre, TextAlignCenter], [right, TextAlignEnd]],
];

function Buttons({ view, cursor }: { view: EditorView; cursor: TableCursor }) {
  function run({ command }: TableAction): void {
    command(view);
    // The buttons have gone with the table's last column.
    if (!tableCursor(view.state)) view.focus();
  }
  return GROUPS.map(([label, ...buttons]) => (
    <div key={label}>
      {label && <span aria-hidden="true">{label}</span>}
      {buttons.map(([action, Icon]) => (
        <button
          key={action.title}
          type="button"
          class="icon-button"
          title={action.title}
          aria-label={action.title}
          aria-pressed={action.isOn?.(cursor)}
          aria-disabled={action.applies?.(cursor, view.state) === false}
          onClick={() => run(action)}
        >
          <Icon size={14} />
        </button>
      ))}
    </div>
  ));
}

/** Over the table's right corner, or at the top of the pane once that has been scrolled past. */
function anchorOf(view: EditorView, controls: HTMLElement, position: number): Rect {
  const grid = elementAt(view, position, ".page-table") ?? view.contentDOM;
  const frame = grid.getBoundingClientRect();
  const row = (grid.querySelector(".page-row") ?? grid).getBoundingClientRect();
  const gutter = Number.parseFloat(getComputedStyle(view.dom).getPropertyValue("--gutter"));
  const highest = view.scrollDOM.getBoundingClientRect().top + controls.offsetHeight + 4;
  const top = Math.min(Math.max(row.top + 1, highest), frame.bottom);
  const x = Math.max(frame.left + gutter, Math.min(row.right, frame.right) - gutter - controls.offsetWidth);
  return { left: x, right: x, top, bottom: top + 1 };
}

function create(view: EditorView): TooltipView {
  const dom = Object.assign(document.createElement("div"), {
    className: "page-table-controls",
    role: "group",
    ariaLabel: "Table",
  });
  // The cursor stays in its cell, and a phone's keyboard stays up.
  dom.onmousedown = (event) => event.preventDefault();
  dom.addEventListener("keydown", ({ key }) => key === "Escape" && view.focus());
  function draw(): void {
    const cursor = tableCursor(view.state);
    if (cursor) render(<Buttons view={view} cursor={cursor} />, dom);
  }
  draw();
  return {
    dom,
    overlap: true,
    getCoords: (position) => anchorOf(view, dom, position),
    update: ({ docChanged, selectionSet }) => (docChanged || selectionSet) && draw(),
    destroy: () => render(null, dom),
  };
}

/** Selected text has a toolbar of its own. */
export const tableControls: Extension = showTooltip.compute(["doc", "selection"], (state) => {
  const { empty, head } = state.selection.main;
  return empty && tableCursor(state) ? { pos: head, above: true, strictSide: true, create } : null;
});

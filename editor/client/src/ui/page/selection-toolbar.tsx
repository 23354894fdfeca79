import { visibleBottom } from "../common/viewport";
import "./selection-toolbar.css";
import type { Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import { type Signal, signal } from "@preact/signals";
import {
  Bold,
  Code,
  Ellipsis,
  Italic,
  Link,
  MessageSquarePlus,
  SendHorizontal,
  Sparkles,
} from "lucide-preact";
import { render } from "preact";
import { draftThreadField } from "../../view/comments/passages";
import type { App } from "../app";
import { IconButton } from "../common/icon-button";
import { keyLabel } from "../common/keys";
import { grouped, Menu } from "../frame/menu";
import type { Command, Shell } from "../shell";

/** The commands that have a button, by title. */
const FORMATS = { Bold, Italic, Code, Link };
const THREADS = { Comment: MessageSquarePlus, "Send to AI": SendHorizontal };
const GAP = 8;
/** A phone draws its handles under the selection, and its own menu above. */
const HANDLE_HEIGHT = 22;

type OpenMenu = Signal<{ label: string; x: number; y: number } | null>;

function Toolbar({ shell, view, open }: { shell: Shell; view: EditorView; open: OpenMenu }) {
  const listed = shell.commands.filter(({ menu, title }) => menu === "selection" && !(title in THREADS));
  const menus = [
    { label: "Quick actions", Icon: Sparkles, commands: listed.filter(({ group }) => group === "assistant") },
    { label: "More", Icon: Ellipsis, commands: listed.filter(({ group }) => group !== "assistant") },
  ].filter(({ commands }) => commands.length);
  const shown = menus.find(({ label }) => label === open.value?.label);

  const buttons = (icons: Record<string, typeof Bold>, isWorded: boolean) =>
    Object.entries(icons).map(([title, Icon]) => {
      const { keys, run, enabled } = shell.commands.find((command) => command.title === title) as Command;
      return (
        <IconButton
          key={title}
          Icon={Icon}
          label={title}
          title={keys && `${title} (${keyLabel(keys)})`}
          tabIndex={-1}
          disabled={enabled?.() === false}
          onClick={() => shell.attempt(run)}
        >
          {isWorded && <span>{title}</span>}
        </IconButton>
      );
    });

  function close(refocus: boolean): void {
    if (refocus) view.focus();
    open.value = null;
  }

  return (
    <>
      <div role="toolbar" aria-label="Selection" onMouseDown={(event) => event.preventDefault()}>
        {buttons(FORMATS, false)}
        <hr />
        {buttons(THREADS, true)}
        {menus.map(({ label, Icon }) => (
          <IconButton
            key={label}
            Icon={Icon}
            label={label}
            tabIndex={-1}
            aria-haspopup="menu"
            aria-expanded={shown?.label === label}
            onClick={({ currentTarget }) => {
              const { left, bottom } = currentTarget.getBoundingClientRect();
              if (shown?.label === label) close(true);
              else open.value = { label, x: left, y: bottom + 6 };
            }}
          />
        ))}
      </div>
      {shown && open.value && (
        <Menu
          shell={shell}
          label={shown.label}
          groups={grouped(shown.commands)}
          at={open.value}
          close={close}
        />
      )}
    </>
  );
}

/** Where the toolbar goes within the editor: just outside the selection. Null if that is out of sight. */
function placeFor(
  view: EditorView,
  { offsetWidth: width, offsetHeight: height }: HTMLElement,
  byTouch: boolean,
) {
  const { from, to } = view.state.selection.main;
  const [origin, pane] = [view.dom.getBoundingClientRect(), view.scrollDOM.getBoundingClientRect()];
  const lineAt = (position: number, side: 1 | -1) => {
    const { top, bottom } = view.lineBlockAt(position);
    return (
      view.coordsAtPos(position, side) ?? {
        top: top + view.documentTop,
        bottom: bottom + view.documentTop,
        left: pane.left,
      }
    );
  };
  const [first, last] = [lineAt(from, 1), lineAt(to, -1)];
  const floor = Math.min(pane.bottom, visibleBottom());
  if (last.bottom < pane.top || first.top > floor) return null;
  const [above, below] = [first.top - GAP - height, last.bottom + GAP + (byTouch ? HANDLE_HEIGHT : 0)];
  const fits = (top: number) => top >= pane.top && top + height <= floor;
  const top = (byTouch ? [below, above] : [above, below]).find(fits) ?? pane.top + GAP;
  const column = view.contentDOM.getBoundingClientRect();
  const middle = first.bottom > last.top ? (first.left + last.left) / 2 : (column.left + column.right) / 2;
  const left = Math.max(column.left + GAP, Math.min(middle - width / 2, column.right - GAP - width));
  return { top: top - origin.top, left: left - origin.left };
}

/** Buttons for the selected text. The keyboard stays in the text, where each has its keys. */
export function selectionToolbar({ shell }: App): Extension {
  return ViewPlugin.define((view) => {
    const box = view.dom.appendChild(document.createElement("div"));
    const open: OpenMenu = signal(null);
    const over = new AbortController();
    let [isDragging, byTouch] = [false, false];
    box.className = "selection-toolbar";

    const isWanted = () =>
      !view.state.selection.main.empty &&
      !isDragging &&
      !view.composing &&
      !view.state.field(draftThreadField) &&
      (view.hasFocus || open.peek());
    const measurement = {
      read() {
        if (!isWanted()) return null;
        // Commands come and go, so it is drawn anew each time that it appears.
        if (!box.firstChild) render(<Toolbar shell={shell} view={view} open={open} />, box);
        return placeFor(view, box, byTouch);
      },
      write(place: ReturnType<typeof placeFor>) {
        if (place) box.style.translate = `${Math.round(place.left)}px ${Math.round(place.top)}px`;
        else {
          render(null, box);
          open.value = null;
        }
      },
    };
    const refresh = () => (isWanted() || box.firstChild) && view.requestMeasure(measurement);
    function onPointer({ type, pointerType }: PointerEvent): void {
      if (type === "pointerdown") byTouch = pointerType === "touch";
      isDragging = type === "pointerdown" && !byTouch;
      refresh();
    }

    const options = { signal: over.signal };
    view.contentDOM.addEventListener("pointerdown", onPointer, options);
    for (const type of ["pointerup", "pointercancel"] as const) addEventListener(type, onPointer, options);
    view.scrollDOM.addEventListener("scroll", refresh, options);
    visualViewport?.addEventListener("resize", refresh, options);
    const stopWatching = open.subscribe(refresh);
    return {
      update: refresh,
      destroy() {
        over.abort();
        stopWatching();
        render(null, box);
        box.remove();
      },
    };
  });
}

import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { folderOf, isWithin } from "../../storage/paths";
import type { App } from "../app";
import type { Explorer } from "./explorer";
import type { FileActions } from "./file-actions";
import type { Row, TreeNode } from "./tree";
import { treeNavigation } from "./tree-keys";
import { TreeRow } from "./tree-row";

/** Rows are of one height, so that only those in sight need be drawn. */
const ROW = matchMedia("(pointer: coarse)").matches ? 44 : 28;
const SPARE_ROWS = 10;
/** A subfolder opens when something is held over it for this long. */
const HOLD_MS = 600;

interface Props {
  app: App;
  explorer: Explorer;
  actions: FileActions;
  showMenu(node: TreeNode, at: { x: number; y: number }): void;
}

/** Where something that is dropped on a row, or made beside it, goes. */
export const folderAt = ({ children, path }: TreeNode) => (children ? path : folderOf(path));

function useDragging({ app, explorer, actions }: Props, nodeOf: (event: Event) => TreeNode) {
  const dragged = useRef<TreeNode | null>(null);
  const holding = useRef<ReturnType<typeof setTimeout>>(undefined);
  const target = useSignal<string | null>(null);
  function aimAt(path: string | null): void {
    if (path === target.peek()) return;
    target.value = path;
    clearTimeout(holding.current);
    if (path) holding.current = setTimeout(() => explorer.setExpanded([path], true), HOLD_MS);
  }
  function onDragOver(event: DragEvent): void {
    const parent = folderAt(nodeOf(event));
    const fits = dragged.current !== null && actions.canMove(dragged.current, parent);
    aimAt(fits ? parent : null);
    if (fits) event.preventDefault();
  }
  const handlers = {
    onDragStart(event: DragEvent) {
      dragged.current = nodeOf(event);
      // The selected row stays on the page however far the tree scrolls.
      explorer.selected.value = dragged.current.path;
      event.dataTransfer?.setData("application/x-tablacognita-path", dragged.current.path);
    },
    onDragEnter: onDragOver,
    onDragOver,
    onDragLeave: ({ currentTarget, relatedTarget }: DragEvent) =>
      (currentTarget as Node).contains(relatedTarget as Node | null) || aimAt(null),
    onDrop(event: DragEvent) {
      event.preventDefault();
      const [node, parent] = [dragged.current, folderAt(nodeOf(event))];
      handlers.onDragEnd();
      if (node) void app.shell.attempt(() => actions.moveInto(node, parent));
    },
    onDragEnd() {
      dragged.current = null;
      aimAt(null);
    },
  };
  return { handlers, dropTarget: target.value };
}

export function FileTree(props: Props) {
  const { app, explorer, actions, showMenu } = props;
  const { folder, tree } = explorer;
  const scroller = useRef<HTMLDivElement>(null);
  const scrolledRows = useSignal(0);
  const navigate = useMemo(() => treeNavigation(explorer), [explorer]);
  const [rows, selected, expanded] = [explorer.rows.value, explorer.selected.value, explorer.expanded.value];
  const active = useMemo(() => rows.findIndex(({ node }) => node.path === selected), [rows, selected]);
  // The record changes with every save, and that must not draw the tree again.
  const shownPath = useComputed(() => {
    const { project, path } = app.project.shown.value.record.value;
    return project === folder.id ? path : null;
  }).value;
  const attempt = (action: () => unknown) => void app.shell.attempt(action);
  const nodeOf = ({ target }: Event) =>
    rows[Number((target as Element).closest<HTMLElement>("[data-index]")?.dataset.index)]?.node ?? tree.top;
  const { handlers, dropTarget } = useDragging(props, nodeOf);

  useLayoutEffect(() => void (shownPath && explorer.reveal(shownPath)), [shownPath]);
  // Not when files that come and go only shift the row, which would pull the list from under the writer.
  useLayoutEffect(() => {
    const list = scroller.current;
    if (!list || active < 0) return;
    list.scrollTop = Math.min(active * ROW, Math.max(list.scrollTop, (active + 1) * ROW - list.clientHeight));
  }, [selected, active < 0]);

  function activate(node: TreeNode, staysInTree = false): void {
    explorer.selected.value = node.path;
    if (node.children) explorer.setExpanded([node.path], !expanded.has(node.path));
    else attempt(() => actions.open(node, { staysInTree }));
  }

  function showMenuAtRow(node: TreeNode): void {
    const row = document.getElementById(`file-row-${active}`) ?? (scroller.current as Element);
    const { left, top } = row.getBoundingClientRect();
    showMenu(node, { x: left + ROW, y: top + ROW });
  }

  function commandFor({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): (() => unknown) | undefined {
    const node = rows[active]?.node;
    if ((ctrlKey || metaKey) && key === "z") return () => actions.undo();
    if (key === "ContextMenu" || (shiftKey && key === "F10")) return () => showMenuAtRow(node ?? tree.top);
    if (!node) return undefined;
    if (key === "Enter" || key === " ") return () => activate(node, key === " ");
    if (key === "F2") return () => actions.rename(node.path);
    return key === "Delete" || (metaKey && key === "Backspace") ? () => actions.remove(node) : undefined;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const command = commandFor(event);
    if (command && !event.repeat) attempt(command);
    const page = Math.floor((scroller.current?.clientHeight ?? 0) / ROW);
    if (command || navigate(event, page)) event.preventDefault();
  }

  function onMenu(event: MouseEvent): void {
    event.preventDefault();
    showMenu(nodeOf(event), { x: event.clientX, y: event.clientY });
  }

  const first = Math.max(0, scrolledRows.value - SPARE_ROWS);
  const end = Math.min(rows.length, first + Math.ceil(innerHeight / ROW) + 2 * SPARE_ROWS);
  const inSight = Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index);
  const drawn = [...new Set(active < 0 ? inSight : [...inSight, active])].sort((a, b) => a - b);
  return (
    <div
      ref={scroller}
      class={`file-tree ${dropTarget === "" ? "drop-target" : ""}`}
      role="tree"
      aria-label={`Files in ${folder.name}`}
      aria-activedescendant={active < 0 ? undefined : `file-row-${active}`}
      tabIndex={0}
      style={{ "--row": `${ROW}px`, "--rows": rows.length }}
      onKeyDown={onKeyDown}
      onClick={(event) => {
        if ((event.target as Element).closest(".row-menu")) onMenu(event);
        else if (nodeOf(event) !== tree.top) activate(nodeOf(event));
      }}
      onContextMenu={onMenu}
      onScroll={({ currentTarget }) => (scrolledRows.value = Math.floor(currentTarget.scrollTop / ROW))}
      {...handlers}
    >
      {drawn.map((index) => {
        const row = rows[index] as Row;
        const { path, children } = row.node;
        return (
          <TreeRow
            key={children ? `${path}/` : path}
            {...row}
            index={index}
            isExpanded={expanded.has(path)}
            isSelected={index === active}
            isShown={path === shownPath}
            isDropTarget={dropTarget !== null && isWithin(path, dropTarget)}
            attention={explorer.attention.value.get(path)}
          />
        );
      })}
    </div>
  );
}

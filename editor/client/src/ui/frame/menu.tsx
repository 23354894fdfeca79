import { Check, ChevronLeft, ChevronRight } from "lucide-preact";
import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { keyLabel } from "../common/keys";
import type { Command, Shell } from "../shell";
import "./menu.css";

export interface MenuItem extends Command {
  /** It shows another list in this one's place, and the menu stays open. */
  leads?: "in" | "back";
}

export interface MenuProps {
  shell: Shell;
  label: string;
  groups: MenuItem[][];
  /** Where its top left corner goes, if there is room. */
  at: { x: number; y: number };
  /** With "up", that is its bottom right corner. */
  opens?: "up";
  footnote?: string;
  /** `refocus` is false when the writer has already gone elsewhere. */
  close(refocus: boolean): void;
  /** Goes to the menu on the left or right. */
  step?(by: number): void;
}

const MARGIN = 8;

export function grouped(commands: Command[], last: Array<Command["group"]> = []): Command[][] {
  const first = commands.map(({ group }) => group).filter((group) => !last.includes(group));
  return [...new Set([undefined, ...first, ...last])]
    .map((name) => commands.filter(({ group }) => group === name))
    .filter(({ length }) => length);
}

function place(menu: HTMLElement, { at, opens }: Pick<MenuProps, "at" | "opens">): void {
  const { width, height } = menu.getBoundingClientRect();
  const [x, y] = opens ? [at.x - width, at.y - height] : [at.x, at.y];
  menu.style.left = `${Math.max(MARGIN, Math.min(x, innerWidth - width - MARGIN))}px`;
  menu.style.top = `${Math.max(MARGIN, Math.min(y, innerHeight - height - MARGIN))}px`;
}

function itemFor(key: string, menu: HTMLElement): HTMLElement | undefined {
  const items = [...menu.querySelectorAll<HTMLElement>("button:enabled")];
  const index = items.indexOf(document.activeElement as HTMLElement);
  const moves: Record<string, number> = {
    ArrowDown: index + 1,
    ArrowUp: Math.max(index, 0) - 1,
    Home: 0,
    End: -1,
  };
  const target = moves[key];
  if (target !== undefined) return items.at(target % items.length);
  const following = [...items.slice(index + 1), ...items];
  return key.length === 1
    ? following.find((item) => item.textContent.toLowerCase().startsWith(key))
    : undefined;
}

function Item({ command, choose }: { command: MenuItem; choose(): void }) {
  const checked = command.checked?.();
  const role =
    checked === undefined
      ? { role: "menuitem" as const }
      : { role: "menuitemcheckbox" as const, "aria-checked": checked };
  return (
    <button
      type="button"
      {...role}
      class={command.isAside ? "aside" : command.leads}
      aria-haspopup={command.leads === "in" ? "menu" : undefined}
      tabIndex={-1}
      disabled={command.enabled?.() === false}
      onClick={choose}
      onPointerMove={(event) => event.currentTarget.focus({ preventScroll: true })}
    >
      {checked && <Check size={14} />}
      {command.leads === "back" && <ChevronLeft size={16} />}
      <span>{command.title}</span>
      {command.leads === "in" && <ChevronRight size={16} />}
      {command.keys && (
        <span class="keys" aria-hidden="true">
          {keyLabel(command.keys)}
        </span>
      )}
    </button>
  );
}

export function Menu({ shell, label, groups, at, opens, footnote, close, step }: MenuProps) {
  const element = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const menu = element.current as HTMLElement;
    menu.showPopover();
    for (const command of groups.flat()) command.prepare?.();
    place(menu, { at, opens });
    (itemFor("Home", menu) ?? menu).focus();
    const closeIfOutside = ({ target }: Event) =>
      (target as Element).closest("[role=menu], [aria-haspopup][aria-expanded=true]") || close(false);
    addEventListener("pointerdown", closeIfOutside, true);
    return () => removeEventListener("pointerdown", closeIfOutside, true);
  }, [label, at.x, at.y]);

  function onKeyDown(event: KeyboardEvent) {
    const { key } = event;
    if (key === "Enter" || key === " " || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (key === "Escape" || key === "Tab") close(true);
    else if (key === "ArrowRight" && (event.target as Element).matches(".in"))
      (event.target as HTMLElement).click();
    else if (key === "ArrowLeft" || key === "ArrowRight") step?.(key === "ArrowLeft" ? -1 : 1);
    else itemFor(key, element.current as HTMLElement)?.focus();
  }

  function choose(command: MenuItem) {
    if (!command.leads) close(true);
    void shell.attempt(command.run);
  }

  return (
    <div
      ref={element}
      class="menu"
      role="menu"
      popover="manual"
      aria-label={label}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onContextMenu={(event) => event.preventDefault()}
      onFocusOut={({ relatedTarget }) =>
        relatedTarget instanceof Element &&
        !relatedTarget.closest("[role=menu], [aria-haspopup]") &&
        close(false)
      }
    >
      {groups.map((commands, index) => (
        <Fragment key={commands[0]?.title}>
          {index > 0 && <hr />}
          {commands.map((command) => (
            <Item key={command.title} command={command} choose={() => choose(command)} />
          ))}
        </Fragment>
      ))}
      {footnote && <p aria-hidden="true">{footnote}</p>}
    </div>
  );
}

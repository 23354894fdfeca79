import { useSignal } from "@preact/signals";
import { Menu as MenuIcon } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { App } from "../app";
import type { MenuName } from "../shell";
import { isNarrow } from "../shell";
import { grouped, Menu, type MenuItem, type MenuProps } from "./menu";

/** Each menu, with the groups that come last in it. Its others keep the order in which features added them. */
const MENUS: Array<[name: MenuName, title: string, lastGroups?: string[]]> = [
  ["file", "File", ["folder", "folder-extras"]],
  ["edit", "Edit", ["spelling"]],
  ["format", "Format"],
  ["view", "View", ["version", "writing", "theme", "sites", "help"]],
  ["export", "Export"],
  ["agents", "Agents", ["review", "mode", "questions", "set-up"]],
];

type List = Pick<MenuProps, "label" | "groups">;

export function MenuBar({ app: { shell, view } }: { app: App }) {
  const bar = useRef<HTMLElement>(null);
  const open = useSignal<number | null>(null);
  /** A narrow screen has one button, whose menu lists the others and then shows the one chosen. */
  const chosen = useSignal<List | null>(null);
  const separate: List[] = MENUS.map(([name, label, lastGroups]) => ({
    label,
    groups: grouped(
      shell.commands
        .filter(({ menu, listed }) => menu === name && listed?.() !== false)
        .map((command) => ({ ...command, keys: shell.keysOf(command) })),
      lastGroups,
    ),
  })).filter(({ groups }) => groups.length);
  const back: MenuItem = { title: "Back", leads: "back", run: () => (chosen.value = null) };
  const entries = separate.map(
    ({ label, groups }): MenuItem => ({
      title: label,
      leads: "in",
      run: () => (chosen.value = { label, groups: [[back], ...groups] }),
    }),
  );
  const menus = isNarrow.value ? [{ label: "Menu", groups: [entries] }] : separate;
  const shown = (isNarrow.value && chosen.value) || menus[open.value ?? -1];
  const button = bar.current?.querySelectorAll<HTMLElement>(":scope > button")[open.value ?? -1];
  const box = button?.getBoundingClientRect();

  function show(index: number) {
    chosen.value = null;
    open.value = (index + menus.length) % menus.length;
  }

  function close(refocus: boolean) {
    open.value = null;
    // On a phone, focus in the text would raise the keyboard.
    if (refocus) (shell.sourceShown.peek() && !isNarrow.peek() ? view : button)?.focus();
  }

  return (
    <nav ref={bar} class="menu-bar" aria-label="Menus">
      {menus.map(({ label }, index) => (
        <button
          key={label}
          type="button"
          aria-label={label}
          aria-haspopup="menu"
          aria-expanded={open.value === index}
          onClick={() => (open.value === index ? close(true) : show(index))}
          onPointerEnter={() => open.value !== null && open.value !== index && show(index)}
          onKeyDown={({ key }) => key === "ArrowDown" && show(index)}
        >
          {isNarrow.value ? <MenuIcon size={18} /> : label}
        </button>
      ))}
      {shown && box && (
        <Menu
          {...shown}
          shell={shell}
          at={{ x: box.left, y: box.bottom + 4 }}
          close={close}
          step={(by) => show((open.value ?? 0) + by)}
        />
      )}
    </nav>
  );
}

import { useSignal } from "@preact/signals";
import { Ellipsis } from "lucide-preact";
import type { VNode } from "preact";
import { IconButton } from "../common/icon-button";
import { Menu, type MenuProps } from "./menu";

const GAP = 4;

interface Props extends Pick<MenuProps, "shell" | "label" | "opens"> {
  /** Asked when the menu opens, so that what happens meanwhile moves no item. */
  items(): MenuProps["groups"];
  /** Puts the focus where the writer goes on once the menu has closed. */
  refocus(): void;
}

/** A ⋯ button with its menu. */
export function MenuButton({ items, refocus, ...props }: Props): VNode {
  const menu = useSignal<Pick<MenuProps, "at" | "groups"> | null>(null);
  function toggle({ currentTarget }: MouseEvent): void {
    const { left, right, top, bottom } = (currentTarget as Element).getBoundingClientRect();
    const at = props.opens ? { x: right, y: top - GAP } : { x: left, y: bottom + GAP };
    menu.value = menu.value ? null : { at, groups: items() };
  }
  function close(refocuses: boolean): void {
    menu.value = null;
    if (refocuses) refocus();
  }
  return (
    <>
      <IconButton
        Icon={Ellipsis}
        label={props.label}
        aria-haspopup="menu"
        aria-expanded={menu.value !== null}
        onClick={toggle}
      />
      {menu.value && <Menu {...props} {...menu.value} close={close} />}
    </>
  );
}

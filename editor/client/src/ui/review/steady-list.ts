import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";

/**
 * Holds back new items while the mouse is over a list, since they would push another button under the pointer.
 * `handlers` go on the list's element, and `release` shows the items that are waiting.
 */
export function useSteadyList<Item>(all: Item[], keyOf: (item: Item) => string) {
  const isPointedAt = useSignal(false);
  const drawn = useRef(new Set<string>());
  const staying = all.filter((item) => drawn.current.has(keyOf(item)));
  const items = isPointedAt.value && staying.length ? staying : all;
  drawn.current = new Set(items.map(keyOf));
  const release = () => (isPointedAt.value = false);
  const onPointerEnter = ({ pointerType }: PointerEvent) => (isPointedAt.value = pointerType === "mouse");
  return {
    items,
    waiting: all.length - items.length,
    release,
    handlers: { onPointerEnter, onPointerLeave: release },
  };
}

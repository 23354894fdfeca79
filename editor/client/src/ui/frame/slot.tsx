import type { Shell, Slot as SlotName } from "../shell";

export function Slot({ shell, name }: { shell: Shell; name: SlotName }) {
  return shell.slots[name].map((Part, index) => <Part key={index} />);
}

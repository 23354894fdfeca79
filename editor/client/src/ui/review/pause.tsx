import type { Signal } from "@preact/signals";
import { Pause, Play } from "lucide-preact";
import type { VNode } from "preact";

export function PauseSwitch({ paused }: { paused: Signal<boolean> }): VNode {
  const Icon = paused.value ? Play : Pause;
  return (
    <button
      type="button"
      role="switch"
      class="status-item pause-switch"
      aria-checked={paused.value}
      aria-label="Pause agents"
      onClick={() => {
        paused.value = !paused.value;
      }}
    >
      <Icon size={12} /> {paused.value ? "Agents paused" : "Pause agents"}
    </button>
  );
}

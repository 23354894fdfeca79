import { signal } from "@preact/signals";
import type { ComponentType } from "preact";

/** A component whose code loads when it is first drawn. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | null>(null);
  const failed = signal(false);
  return (props) => {
    const Loaded = loaded.value;
    if (Loaded) return <Loaded {...props} />;
    if (failed.value)
      return <p class="empty">This part could not be loaded. Reload the page to try again.</p>;
    load().then(
      (component) => (loaded.value = component),
      () => (failed.value = true),
    );
    return null;
  };
}

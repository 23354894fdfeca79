import { effect, signal } from "@preact/signals";
import { CircleUserRound, Plug, X } from "lucide-preact";
import type { ComponentType } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { App } from "../app";
import "./account.css";

const PANEL_ID = "account-panel";
const LINK = "#account";

/** The Account button, its panel, and a hint for writers who have never connected an agent. */
export function install(app: App): void {
  const hintDone = app.preferences.shared("connect-hint-done", false);
  effect(() => {
    if (app.connection.agents.value.length) hintDone.value = true;
  });

  const Hint = () =>
    hintDone.value ? null : (
      <span class="connect-hint">
        <button type="button" popovertarget={PANEL_ID}>
          <Plug size={14} /> Connect your AI
        </button>
        <button type="button" aria-label="Dismiss the hint" onClick={() => (hintDone.value = true)}>
          <X size={14} />
        </button>
      </span>
    );
  app.shell.slots.corner.push(Hint, accountButton(app));
}

/** The panel is a popover, not a dialog, so that an agent's question never waits behind it. */
function accountButton(app: App): ComponentType {
  const label = app.config.standalone ? "Connect" : "Account";
  const open = signal(false);
  const Body = signal<ComponentType<{ app: App }>>(() => null);

  async function toggled(event: ToggleEvent): Promise<void> {
    open.value = event.newState === "open";
    if (!open.value) return;
    Body.value = await import("./panel").then(
      ({ AccountPanel }) => AccountPanel,
      () => () => <p class="problem">The panel could not be loaded. Reload the page.</p>,
    );
  }

  return () => {
    const panel = useRef<HTMLElement>(null);
    useEffect(() => {
      if (location.hash !== LINK) return;
      history.replaceState(history.state, "", location.pathname + location.search);
      panel.current?.showPopover();
    }, []);
    return (
      <>
        <button type="button" class="button quiet account-button" popovertarget={PANEL_ID} aria-label={label}>
          <CircleUserRound size={16} /> <span>{label}</span>
        </button>
        <section id={PANEL_ID} ref={panel} popover="auto" aria-label={label} onToggle={toggled}>
          {open.value && <Body.value app={app} />}
        </section>
      </>
    );
  };
}

import { effect, signal } from "@preact/signals";
import { CircleUserRound, Plug, X } from "lucide-preact";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import type { App } from "../app";
import { lazy } from "../common/lazy";
import "./account.css";

const PANEL_ID = "account-panel";
const ACCOUNT_LINK = "#account";
const PLAN_LINK = "#plan";

const AccountPanel = lazy(() => import("./panel").then((module) => module.AccountPanel));

/** The Account button, its panel, and a hint for writers who have never connected an agent. */
export function install(app: App): void {
  const hintDone = app.preferences.shared("connect-hint-done", false);
  effect(() => {
    if (app.connection.agents.value.length) hintDone.value = true;
  });

  const Hint = () =>
    hintDone.value || app.assistant.answerers.chosen.value ? null : (
      <span class="connect-hint">
        <button type="button" popovertarget={PANEL_ID}>
          <Plug size={14} /> Connect your AI
        </button>
        <button type="button" aria-label="Dismiss the hint" onClick={() => (hintDone.value = true)}>
          <X size={14} />
        </button>
      </span>
    );
  app.shell.commands.push({ title: "Connect an agent…", menu: "agents", group: "set-up", run: openPanel });
  app.shell.slots.corner.unshift(Hint);
  app.shell.slots.corner.push(accountButton(app));
}

function openPanel(): void {
  const panel = document.getElementById(PANEL_ID);
  panel?.togglePopover(true);
  panel?.focus();
}

/** The panel is a popover, not a dialog, so that an agent's question never waits behind it. */
function accountButton(app: App): ComponentType {
  const label = app.config.standalone ? "Connect" : "Account";
  const open = signal(false);
  const planFirst = location.hash === PLAN_LINK;
  const toggled = (event: ToggleEvent) => (open.value = event.newState === "open");
  return () => {
    useEffect(() => {
      if (![ACCOUNT_LINK, PLAN_LINK].includes(location.hash)) return;
      history.replaceState(history.state, "", location.pathname + location.search);
      openPanel();
    }, []);
    return (
      <>
        <button type="button" class="button quiet account-button" popovertarget={PANEL_ID} aria-label={label}>
          <CircleUserRound size={16} /> <span>{label}</span>
        </button>
        <section id={PANEL_ID} tabIndex={-1} popover="auto" aria-label={label} onToggle={toggled}>
          {open.value && <AccountPanel app={app} planFirst={planFirst} />}
        </section>
      </>
    );
  };
}

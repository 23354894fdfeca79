import type { ConnectionStatus } from "../../connection/socket";
import { openCommand } from "../../protocol/standalone-key";
import { agentColour } from "../../view/agent-colour";
import type { App } from "../app";
import { isNarrow } from "../shell";

/** More agents than this show as their colours and a count. */
const MOST_NAMES = 3;

const LABELS: Record<ConnectionStatus, string> = {
  connecting: "Connecting…",
  online: "Connected",
  offline: "Offline",
  "signed-out": "Signed out",
  replaced: "Disconnected",
};

export function ConnectionState({ app: { config, connection, assistant } }: { app: App }) {
  const status = connection.status.value;
  const agents = connection.agents.value;
  const answerer = assistant.answerers.chosen.value;
  const crowded = agents.length > (isNarrow.value ? 1 : MOST_NAMES);
  return (
    <div class="connection" role="status" aria-label="Connection">
      <span class={`status-item ${status}`}>
        <span class="dot" />
        <span class="label">
          {LABELS[status]}
          {status === "offline" && <span class="consequence">: agents cannot reach this tab</span>}
        </span>
      </span>
      {status === "online" && !agents.length && (
        <span class="status-item" title={answerer ? `Your requests go to ${answerer.recipient}` : undefined}>
          {answerer ? "Assistant set up" : "No agent yet"}
        </span>
      )}
      {agents.map(({ id, name, credential }) => (
        <span
          key={id}
          class={`status-item agent ${crowded ? "unnamed" : ""}`}
          title={config.standalone ? name : `${name}, connected with “${credential}”`}
        >
          <span class="dot" style={{ color: agentColour(id) }} />
          <bdi class={crowded ? "visually-hidden" : undefined}>{name}</bdi>
        </span>
      ))}
      {crowded && <span class="status-item">{agents.length} agents</span>}
    </div>
  );
}

/** The two states that do not mend themselves. */
export function ConnectionBanner({ app: { config, connection } }: { app: App }) {
  const status = connection.status.value;
  if (status === "signed-out" && config.standalone) {
    return (
      <div class="banner warning" role="alert">
        <p>
          This browser is no longer let in, so it reaches no agents or folders. Run{" "}
          <code>{openCommand()}</code> in a terminal. You can keep writing.
        </p>
      </div>
    );
  }
  if (status === "signed-out") {
    return (
      <div class="banner warning" role="alert">
        <p>Your sign-in has ended, so agents cannot reach this tab. You can keep writing.</p>
        <a class="button small" href="/accounts/login/">
          Sign in
        </a>
      </div>
    );
  }
  if (status !== "replaced") return null;
  return (
    <div class="banner warning" role="alert">
      <p>Another window has taken this tab's connection, so agents cannot reach it. You can keep writing.</p>
      <button type="button" class="button small" onClick={() => connection.connect()}>
        Reconnect
      </button>
    </div>
  );
}

import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Answerer } from "../../assistant/answerers";
import type { App } from "../app";

export function showSetUp(app: App): void {
  void app.shell.attempt(async () => (await import("./set-up")).showSetUp(app));
}

/** In a few words. Null stands for MCP clients. */
export function recipientOf({ assistant: { answerers } }: App, answerer: Answerer | null): string {
  if (answerer?.recipient.startsWith(`${answerer.name} `)) return answerer.recipient;
  if (answerer) return `${answerer.name} (${answerer.recipient})`;
  if (answerers.needsSetUp) return "nobody yet";
  return answerers.clients.value.map(({ name }) => name).join(" or ") || "an MCP client, once one connects";
}

/** Says who will get the text, before any is sent. */
export function GoesTo({
  app,
  answerer,
  what = "Goes",
}: {
  app: App;
  answerer: Answerer | null;
  what?: string;
}): VNode {
  useLayoutEffect(() => app.assistant.answerers.noteNamed(answerer));
  return (
    <p class="goes-to">
      {what} to <bdi>{recipientOf(app, answerer)}</bdi>.{" "}
      <button type="button" title="Who answers" onClick={() => showSetUp(app)}>
        {app.assistant.answerers.needsSetUp ? "Set up" : "Switch"}
      </button>
    </p>
  );
}

import type { VNode } from "preact";
import type { Drive } from "../../cloud/drive";
import { Progress, useTask } from "./task";

export const waitingFor = ({ label }: Drive): string =>
  `Waiting for the ${label} window. If you closed it, cancel.`;

export function ConnectPrompt({ drive, onConnected }: { drive: Drive; onConnected?(): void }): VNode {
  const task = useTask();
  const connect = () =>
    task.run(waitingFor(drive), (signal) => drive.oauth.connect(signal).then(onConnected));
  return (
    <div class="cloud-connect">
      <p>
        Your documents go straight between this browser and {drive.label}. They never pass through our server.
      </p>
      {task.doing.value ? (
        <button type="button" class="button" onClick={() => task.cancel()}>
          Cancel
        </button>
      ) : (
        <button type="button" class="button primary" onClick={connect}>
          Connect {drive.label}
        </button>
      )}
      <Progress task={task} />
    </div>
  );
}

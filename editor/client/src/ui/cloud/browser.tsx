import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { ProviderId } from "../../cloud/adapter";
import type { Drive } from "../../cloud/drive";
import { ConnectPrompt } from "./connect";
import { type FileActions, Folders } from "./folders";

export function CloudBrowser({
  drives,
  first,
  ...actions
}: FileActions & { drives: Drive[]; first?: ProviderId }): VNode {
  const chosen = useSignal(
    (drives.find(({ id }) => id === first) ??
      drives.find(({ oauth }) => oauth.grant.peek()) ??
      drives[0]) as Drive,
  );
  const drive = chosen.value;
  const { grant } = drive.oauth;
  return (
    <div class="cloud">
      <div class="cloud-row cloud-providers">
        {drives.map((each) => (
          <button
            key={each.id}
            type="button"
            class="button quiet"
            aria-pressed={each === drive}
            onClick={() => {
              chosen.value = each;
            }}
          >
            {each.label}
          </button>
        ))}
        {grant.value && (
          <button
            type="button"
            class="button small quiet danger"
            onClick={() => {
              grant.value = null;
            }}
          >
            Disconnect
          </button>
        )}
      </div>
      {grant.value ? (
        <Folders key={drive.id} drive={drive} {...actions} />
      ) : (
        <ConnectPrompt key={drive.id} drive={drive} />
      )}
    </div>
  );
}

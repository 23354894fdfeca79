import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { Time } from "../common/time";
import type { Credential, Key } from "./api";
import { CopyButton, Prompt, Section } from "./controls";
import type { Change } from "./use-account";

/** The panel is often open while a screen is shared. */
export function masked(key: string): string {
  return `${key.slice(0, 7)}${"•".repeat(12)}`;
}

export function Keys({ keys, change }: { keys: Key[]; change: Change }) {
  const [naming, setNaming] = useState(false);
  return (
    <Section title="Keys">
      <button type="button" class="button small quiet aside" onClick={() => setNaming(true)}>
        <Plus size={13} /> New key
      </button>
      {naming && (
        <Prompt verb="Create key" act={(fields) => change("keys/", fields)} close={() => setNaming(false)}>
          <label>
            Name
            <input
              class="field"
              name="name"
              placeholder="Work laptop"
              maxLength={60}
              autocomplete="off"
              required
            />
          </label>
        </Prompt>
      )}
      <ul>
        {keys.map((key) => (
          <KeyRow key={key.id} entry={key} change={change} />
        ))}
      </ul>
      {!keys.length && <p class="muted">No keys. Apps can still sign in by address.</p>}
    </Section>
  );
}

function KeyRow({ entry, change }: { entry: Key; change: Change }) {
  const [shown, setShown] = useState(false);
  const [asking, setAsking] = useState<"Regenerate" | "Revoke">();
  return (
    <li>
      <div class="row">
        <Name entry={entry} />
        {(["Regenerate", "Revoke"] as const).map((verb) => (
          <button key={verb} type="button" class="button small quiet" onClick={() => setAsking(verb)}>
            {verb}
          </button>
        ))}
      </div>
      <div class="row key">
        <code>{shown ? entry.value : masked(entry.value)}</code>
        <button type="button" class="button small quiet" onClick={() => setShown(!shown)}>
          {shown ? "Hide" : "Show"}
        </button>
        <CopyButton label="Copy key" text={entry.value} />
      </div>
      {asking && (
        <Prompt
          key={asking}
          verb={`${asking} key`}
          danger
          act={() => change(`keys/${entry.id}/${asking.toLowerCase()}/`)}
          close={() => setAsking(undefined)}
        >
          <p>
            Agents that use this key stop at once
            {asking === "Regenerate" && ", until you give them the new one"}.
          </p>
        </Prompt>
      )}
    </li>
  );
}

export function Grants({ grants, change }: { grants: Credential[]; change: Change }) {
  const [asking, setAsking] = useState<string>();
  if (!grants.length) return null;
  return (
    <Section title="Apps you allowed">
      <ul>
        {grants.map((grant) => (
          <li key={grant.id}>
            <div class="row">
              <Name entry={grant} />
              <button type="button" class="button small quiet" onClick={() => setAsking(grant.id)}>
                Revoke
              </button>
            </div>
            {asking === grant.id && (
              <Prompt
                verb="Revoke access"
                danger
                act={() => change(`grants/${grant.id}/revoke/`)}
                close={() => setAsking(undefined)}
              >
                <p>The app stops at once, and has to ask you again.</p>
              </Prompt>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Name({ entry: { name, last_used_at } }: { entry: Credential }) {
  return (
    <span class="name">
      <bdi>{name}</bdi>
      <small>
        {last_used_at ? (
          <>
            Last used <Time at={last_used_at} />
          </>
        ) : (
          "Never used"
        )}
      </small>
    </span>
  );
}

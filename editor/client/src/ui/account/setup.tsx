import { Download } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { App } from "../app";
import { get, type Key, type Setup } from "./api";
import { CopyButton, Problem, Section } from "./controls";
import { masked } from "./credentials";

/** What to paste into each client. */
export function ClientSetup({ app, keys }: { app: App; keys: Key[] }) {
  const [setup, setSetup] = useState<Setup>();
  const [problem, setProblem] = useState<string>();
  const [keyId, setKeyId] = useState<string>();
  const chosen = app.preferences.shared("setup-client", "");
  useEffect(() => void get<Setup>("/clients/").then(setSetup, (error) => setProblem(error.message)), []);
  if (!setup) return <Problem text={problem} />;

  const client = setup.clients.find(({ name }) => name === chosen.value) ?? setup.clients[0];
  const key = keys.find(({ id }) => id === keyId) ?? keys[0];
  const needsKey = client?.recipes.some(({ code }) => code.includes(setup.placeholder));
  const withKey = (code: string, shape = (value: string) => value) =>
    key ? code.replace(setup.placeholder, shape(key.value)) : code;
  return (
    <Section title="Connect an agent">
      <div class="clients">
        {setup.clients.map(({ name }) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === client?.name}
            onClick={() => (chosen.value = name)}
          >
            {name}
          </button>
        ))}
      </div>
      {needsKey && !key && <Problem text="This needs a key. Create one below." />}
      {needsKey && keys.length > 1 && (
        <label class="key-choice">
          With the key
          <select class="field" value={key?.id} onChange={(event) => setKeyId(event.currentTarget.value)}>
            {keys.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      {client?.recipes.map(({ steps, code, download }, place) => (
        <div key={steps} class="recipe">
          {place > 0 && <strong>Or, instead</strong>}
          <p>{steps.split("`").map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</p>
          {download && (
            <a class="button small" href={download} download>
              <Download size={13} /> Download for {client.name}
            </a>
          )}
          {code && (
            <div class="snippet">
              <CopyButton label={download ? "Copy for the extension" : "Copy set-up"} text={withKey(code)} />
              <pre onCopy={(event) => copyUnmasked(event, key)}>{withKey(code, masked)}</pre>
            </div>
          )}
        </div>
      ))}
      {client?.recipes.some(({ code, download }) => code || download) && (
        <p class="muted">Keep this tab open, and ask the agent to read your document.</p>
      )}
    </Section>
  );
}

/** Selecting the text and copying it gives what the Copy button does, not dots. */
function copyUnmasked(event: ClipboardEvent, key?: Key): void {
  if (!key) return;
  event.clipboardData?.setData("text/plain", String(getSelection()).replace(masked(key.value), key.value));
  event.preventDefault();
}

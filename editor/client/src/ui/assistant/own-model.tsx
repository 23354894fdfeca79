import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { type Source, sourceOf } from "../../assistant/providers";
import type { OwnModel } from "../../protocol/generated-assistant";
import type { App } from "../app";
import { counted } from "../common/words";

export function blankModel({ provider, url }: Source): OwnModel {
  return { kind: "own", provider, model: "", key: "", url: provider === "compatible" ? (url ?? "") : null };
}

export function trimmed(own: OwnModel): OwnModel {
  return { ...own, model: own.model.trim(), key: own.key.trim(), url: own.url?.trim() ?? null };
}

interface Props {
  app: App;
  own: Signal<OwnModel>;
  sources: Source[];
  /** The hosts that an address may have. Null allows any. */
  hosts: string[] | null;
}

export function OwnModelFields({ app, own, sources, hosts }: Props): VNode {
  const { provider, url, key, model } = own.value;
  const sourceName = useSignal(sourceOf(own.peek()).name);
  const listed = useSignal<{ models?: string[]; problem?: string; isBusy?: boolean }>({});
  const { models = [], problem, isBusy } = listed.value;
  const listId = useId();
  const modelField = useRef<HTMLInputElement>(null);
  const isAddress = provider === "compatible";

  function change(fields: Partial<OwnModel>): void {
    own.value = { ...own.value, ...fields };
    if (!("model" in fields) || "provider" in fields) listed.value = {};
  }

  /** The key goes too, so that it never reaches a provider that it is not for. */
  function choose(name: string): void {
    sourceName.value = name;
    change(blankModel(sources.find((each) => each.name === name) as Source));
  }

  async function list(): Promise<void> {
    const asking = { isBusy: true };
    listed.value = asking;
    const outcome = await app.assistant
      .load()
      .then(({ runner }) => runner.listModels(trimmed(own.peek())))
      .then(
        (models) => (models.length ? { models } : { problem: "It lists no models. Type the name of one." }),
        ({ message }: Error) => ({ problem: message }),
      );
    if (listed.peek() !== asking) return;
    listed.value = outcome;
    if (!("models" in outcome) || !outcome.models) return;
    if (outcome.models.length === 1 && !own.peek().model) change({ model: outcome.models[0] });
    modelField.current?.focus();
  }

  return (
    <div class="own-model">
      <label>
        Provider
        <select
          class="field"
          value={sourceName.value}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          {sources.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      {isAddress && (
        <label>
          Address{hosts && <span class="muted"> at {hosts.join(" or ")}</span>}
          <input
            class="field"
            type="url"
            required
            pattern="https?://.+"
            maxLength={1000}
            placeholder="https://…/v1"
            value={url ?? ""}
            onInput={({ currentTarget }) => change({ url: currentTarget.value })}
          />
        </label>
      )}
      <label>
        API key{isAddress && <span class="muted"> if it needs one</span>}
        <input
          class="field"
          type="password"
          autocomplete="new-password"
          required={!isAddress}
          maxLength={1000}
          value={key}
          onInput={({ currentTarget }) => change({ key: currentTarget.value })}
        />
      </label>
      <div class="own-model-name">
        <label>
          Model
          <input
            ref={modelField}
            class="field"
            list={listId}
            required
            pattern=".*\S.*"
            maxLength={200}
            autocomplete="off"
            spellcheck={false}
            value={model}
            onInput={({ currentTarget }) => change({ model: currentTarget.value })}
          />
        </label>
        <button type="button" class="button" disabled={isBusy || !(isAddress ? url : key)} onClick={list}>
          {isBusy ? "Asking…" : "List models"}
        </button>
      </div>
      <datalist id={listId}>
        {models.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <p class={problem ? "failure" : "muted"} aria-live="polite">
        {problem ??
          (models.length ? `It answered, with ${counted(models.length, "model")} to choose from.` : "")}
      </p>
    </div>
  );
}

import { Check, Copy } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

const COPIED_MS = 1600;

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Problem({ text }: { text?: string }) {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

/** Runs one action at a time, and keeps why the last one failed. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  async function run(action: () => Promise<unknown>): Promise<void> {
    if (busy) return;
    setBusy(true);
    setProblem(undefined);
    await action().catch((error: Error) => setProblem(error.message));
    setBusy(false);
  }
  return { busy, problem, run };
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [outcome, setOutcome] = useState<"Copied" | "Not copied">();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), COPIED_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setOutcome("Copied"),
      () => setOutcome("Not copied"),
    );
  return (
    <button type="button" class="button small" aria-label={outcome ?? label} onClick={copy}>
      {outcome === "Copied" ? <Check size={13} /> : <Copy size={13} />} {outcome ?? "Copy"}
    </button>
  );
}

interface PromptProps {
  /** The label of the button that goes ahead. */
  verb: string;
  danger?: boolean;
  act(fields: Record<string, string>): Promise<unknown>;
  close(): void;
  children: ComponentChildren;
}

/** A question asked in place. It closes when its action has succeeded, and gives the focus back. */
export function Prompt({ verb, danger, act, close, children }: PromptProps) {
  const { busy, problem, run } = useAction();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    form.current?.querySelector<HTMLElement>("input, button")?.focus();
    form.current?.scrollIntoView({ block: "nearest" });
    return () => opener?.focus();
  }, []);
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(form.current as HTMLFormElement));
    void run(() => act(fields as Record<string, string>).then(close));
  }
  return (
    <form ref={form} class="prompt" aria-label={verb} onSubmit={submit}>
      {children}
      <Problem text={problem} />
      <div class="actions">
        <button type="button" class="button small" onClick={close}>
          Cancel
        </button>
        <button type="submit" class={`button small primary ${danger ? "danger" : ""}`} aria-disabled={busy}>
          {verb}
        </button>
      </div>
    </form>
  );
}

import { SendHorizontal, Square } from "lucide-preact";
import type { TargetedKeyboardEvent, TargetedSubmitEvent, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isComposing } from "../common/keys";
import { singleClick } from "../common/single-click";

const LONGEST_MESSAGE = 20_000;

/** What has been typed and not sent, which outlasts its field. */
export const halfWritten = new Map<string, string>();

interface Props {
  /** Its key in `halfWritten`. */
  id: string;
  label: string;
  placeholder: string;
  /** The name of its button. */
  action?: string;
  onSend(text: string): void;
  onCancel(): void;
  /** While it is given, nothing can be sent, and the button stops what is under way. */
  onStop?(): void;
}

/** Enter sends, Shift+Enter breaks the line, and Escape goes back to the text. */
export function MessageField({
  id,
  label,
  placeholder,
  action = "Send",
  onSend,
  onCancel,
  onStop,
}: Props): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(showText);

  function showText(): void {
    const text = halfWritten.get(id) ?? "";
    if (field.current && field.current.value !== text) field.current.value = text;
  }

  function send(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const text = halfWritten.get(id)?.trim();
    if (!text || onStop) return;
    onSend(text);
    halfWritten.delete(id);
    showText();
  }

  function onKeyDown(event: TargetedKeyboardEvent<HTMLTextAreaElement>): void {
    if (isComposing(event)) return;
    if (event.key === "Escape") onCancel();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }

  return (
    <form class="message-field" onSubmit={send}>
      <textarea
        ref={field}
        class="field"
        rows={1}
        dir="auto"
        maxLength={LONGEST_MESSAGE}
        aria-label={label}
        placeholder={placeholder}
        onInput={({ currentTarget }) => halfWritten.set(id, currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {onStop ? (
        <button key="stop" type="button" class="button small" onClick={singleClick(onStop)}>
          <Square size={11} /> Stop
        </button>
      ) : (
        <button key="send" type="submit" class="button small quiet" aria-label={action} title={action}>
          <SendHorizontal size={15} />
        </button>
      )}
    </form>
  );
}

import { X } from "lucide-preact";
import type { ComponentType } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../common/icon-button";
import { counted } from "../common/words";
import "./dialog.css";

export interface DialogRequest {
  id: string;
  title: string;
  wide?: boolean;
  unprompted?: boolean;
  Body: ComponentType;
  dismiss(): void;
}

interface Props {
  request: DialogRequest;
  shown: boolean;
  /** How many questions from agents are behind this dialog. */
  waiting: number;
  restoreFocus(): void;
}

export function Dialog({ request, shown, waiting, restoreFocus }: Props) {
  const { id, title, wide, unprompted, Body, dismiss } = request;
  const element = useRef<HTMLDialogElement>(null);

  useLayoutEffect(() => {
    const dialog = element.current;
    if (!dialog || !shown) return;
    // Unlike `show()`, the attribute moves no focus.
    if (unprompted) dialog.open = true;
    else dialog.showModal();
    return () => {
      const hadFocus = dialog.contains(document.activeElement);
      dialog.close();
      const { activeElement } = document;
      const lost = activeElement === document.body || dialog.contains(activeElement);
      if (hadFocus && (lost || activeElement?.matches(".cm-content"))) restoreFocus();
    };
  }, [shown]);

  return (
    <dialog
      ref={element}
      // biome-ignore lint/a11y/noRedundantRoles: tools that select by attribute find it too
      role="dialog"
      class={`dialog ${wide ? "wide" : ""} ${unprompted ? "unprompted" : ""}`}
      aria-labelledby={id}
      tabIndex={-1}
      onCancel={(event) => event.target === event.currentTarget && dismiss()}
      onClose={({ currentTarget }) => shown && !currentTarget.open && dismiss()}
      onKeyDown={(event) => unprompted && event.key === "Escape" && restoreFocus()}
    >
      <h2 id={id}>{title}</h2>
      {waiting > 0 && (
        <p class="dialog-waiting">{counted(waiting, "question")} from agents waiting behind this</p>
      )}
      <div class="dialog-body">
        <Body />
      </div>
      {!unprompted && <IconButton Icon={X} label="Close" onClick={dismiss} />}
    </dialog>
  );
}

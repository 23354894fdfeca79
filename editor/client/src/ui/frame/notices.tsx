import { X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { IconButton } from "../common/icon-button";
import { singleClick } from "../common/single-click";
import type { Notice, Shell } from "../shell";

const PASSING_MS = 5000;

function NoticeCard({ shell, notice }: { shell: Shell; notice: Notice }) {
  const { text, tone, action } = notice;
  const dismiss = () => shell.dismiss((each) => each === notice);
  useEffect(() => {
    if (tone === "error" || action) return;
    const timer = setTimeout(dismiss, PASSING_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  function act() {
    dismiss();
    void shell.attempt(() => action?.run());
  }
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <p>{text}</p>
      {action && (
        <button type="button" class="button small" onClick={singleClick(act)}>
          {action.label}
        </button>
      )}
      <IconButton Icon={X} size={14} label="Dismiss" onClick={singleClick(dismiss)} />
    </div>
  );
}

export function Notices({ shell }: { shell: Shell }) {
  return (
    <section class="notices" aria-label="Notices" aria-live="polite">
      {shell.notices.value.map((notice) => (
        <NoticeCard key={notice.text} shell={shell} notice={notice} />
      ))}
    </section>
  );
}

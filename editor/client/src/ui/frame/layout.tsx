import { batch, effect } from "@preact/signals";
import { BookOpen, Columns2, FileText, PenLine } from "lucide-preact";
import type { App } from "../app";
import { IconButton } from "../common/icon-button";
import { isNarrow } from "../shell";

const LAYOUTS = [
  { name: "source", title: "Source only", keys: "Mod-Alt-1", Icon: PenLine },
  { name: "split", title: "Source and preview", keys: "Mod-Alt-2", Icon: Columns2 },
  { name: "preview", title: "Preview only", keys: "Mod-Alt-3", Icon: BookOpen },
  { name: "page", title: "Page", keys: "Mod-Alt-4", Icon: FileText },
] as const;
type Layout = (typeof LAYOUTS)[number]["name"];

export function install({ shell, preferences, view }: App): void {
  const { sourceShown, previewShown, pageShown } = shell;
  const chosen = preferences.shared<Layout>("layout", "split");
  const hasChosen = preferences.shared("layout-chosen", false);
  const current = (): Layout => (chosen.value === "split" && isNarrow.value ? "source" : chosen.value);

  effect(() => {
    pageShown.value = chosen.value === "page";
    sourceShown.value = chosen.value !== "preview";
    previewShown.value = chosen.value === "preview" || (chosen.value === "split" && !isNarrow.value);
  });
  // A feature that needs the source shows it by `shell.showSource`.
  sourceShown.subscribe((shown) => {
    if (shown && chosen.peek() === "preview") chosen.value = "split";
  });

  function choose(layout: Layout): void {
    batch(() => {
      chosen.value = layout;
      hasChosen.value = true;
      shell.leavePanelIfNarrow();
    });
    if (!isNarrow.peek()) (layout === "preview" ? shell.previewPane : view).focus();
  }

  for (const { name, title, keys } of LAYOUTS) {
    shell.commands.push({
      title,
      keys,
      menu: "view",
      checked: () => current() === name,
      enabled: () => name !== "split" || !isNarrow.value,
      run: () => choose(name),
    });
  }
  shell.slots.status.push(() =>
    hasChosen.value ? null : (
      <button type="button" class="status-item page-offer" onClick={() => choose("page")}>
        <FileText size={12} /> {isNarrow.value ? "Try Page" : "Try writing on the page"}
      </button>
    ),
  );
  shell.slots.corner.push(() => (
    <fieldset class="layout-switch" aria-label="Layout">
      {LAYOUTS.filter(({ name }) => name !== "split" || !isNarrow.value).map(({ name, title, Icon }) => (
        <IconButton
          key={name}
          Icon={Icon}
          label={title}
          aria-pressed={current() === name}
          onClick={() => choose(name)}
        />
      ))}
    </fieldset>
  ));
}

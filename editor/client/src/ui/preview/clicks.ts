import { percentDecoded } from "../../base/percent-decoded";
import type { LivePreview } from "../../preview/live/preview";
import { ID_PREFIX } from "../../preview/sanitise";
import { allowHost } from "../../project/allowed-hosts";
import type { App } from "../app";
import type { ScrollSync } from "./scroll-sync";
import { offsetInSource } from "./source-position";

export function installClicks(app: App, preview: LivePreview, sync: ScrollSync): void {
  const { shell, project, view } = app;

  function allow(host: string): void {
    allowHost(app.preferences, host);
    shell.previewPane.focus({ preventScroll: true });
  }

  async function follow(fragment: string): Promise<void> {
    const id = percentDecoded(fragment);
    if ((await preview.goToAnchor(id)) || (await preview.goToAnchor(id.toLowerCase()))) return;
    if (!id || id === "top") shell.previewPane.scrollTop = 0;
    else shell.notify(`Nothing in this document is called #${id}.`);
  }

  async function copyLink(heading: Element): Promise<void> {
    const link = `#${heading.id.slice(ID_PREFIX.length)}`;
    await navigator.clipboard.writeText(link);
    shell.notify(`Copied ${link}`);
  }

  function jumpToSource(event: MouseEvent, target: Element): void {
    const block = preview.sheet.blockOf(target);
    if (!block || !shell.sourceShown.peek() || getSelection()?.type === "Range") return;
    const caret = document.caretPositionFromPoint?.(event.clientX, event.clientY);
    const source = project.shown.peek().state.sliceDoc(block.from, block.to);
    const position = block.from + (caret ? offsetInSource(block.element, source, caret) : 0);
    project.shown.peek().dispatch({ selection: { anchor: position }, userEvent: "select.pointer" });
    sync.revealInSource(position, event.clientY);
    view.focus();
  }

  shell.previewPane.addEventListener("click", (event) => {
    const target = event.target as HTMLElement;
    const address = target.closest("a")?.getAttribute("href");
    if (target.dataset.host || address?.startsWith("#")) event.preventDefault();
    void shell.attempt(async () => {
      if (target.dataset.host) allow(target.dataset.host);
      else if (address?.startsWith("#")) await follow(address.slice(1));
      else if (target.matches(".anchor")) await copyLink(target.parentElement as Element);
      else if (!address && !target.closest("summary")) jumpToSource(event, target);
    });
  });
}

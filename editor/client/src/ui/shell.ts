import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { Listeners } from "../base/listeners";
import type { PreviewText } from "./preview/text";

export type MenuName = "file" | "export" | "edit" | "format" | "view" | "agents" | "selection";

/** Something the writer can do. It is listed in its menu, and on the help sheet if it has keys. */
export interface Command {
  title: string;
  /** In CodeMirror's notation, such as "Mod-Shift-s". Works wherever the focus is, except in a dialog. */
  keys?: string;
  /** The keys work only in the source pane, and keep their usual meaning in other fields. */
  inText?: boolean;
  /** "selection" is the context menu of selected text. */
  menu?: MenuName;
  /** A rule separates the groups of a menu. Commands of no group come first. */
  group?: string;
  /** Makes it a switch. */
  checked?(): boolean;
  enabled?(): boolean;
  /** While this is false, its menu leaves it out. */
  listed?(): boolean;
  /** It says something about its group, in smaller type. */
  isAside?: boolean;
  /** Called when a menu that lists it opens. */
  prepare?(): void;
  /** If it throws or rejects, the writer sees the error's message. */
  run(): unknown;
}

export interface Panel {
  id: string;
  title: string;
  Icon: ComponentType<{ size?: number }>;
  Body: ComponentType;
  /** Shows and hides it. */
  keys?: string;
  /** Read while rendering, so it may read signals. */
  badge?(): number;
  /** Shown over it in place of the title. */
  heading?(): string | undefined;
  /** While this is false, it has no button. */
  enabled?(): boolean;
}

/**
 * - toolbar: after the menus; corner: the toolbar's right end; status: the bottom bar
 * - banner: across the page, under the toolbar; overlay: over the source pane, which is its positioned parent
 * - panes: over whichever panes are showing; dock: under them; account: inside the Account panel
 */
export type Slot = "toolbar" | "corner" | "status" | "banner" | "overlay" | "panes" | "dock" | "account";

export interface Notice {
  text: string;
  tone: "info" | "error";
  action?: { label: string; run(): unknown };
}

const SHOWN_NOTICES = 3;

const narrowScreen = matchMedia("(max-width: 720px)");
/** A phone has room for one pane, or a panel. */
export const isNarrow = signal(narrowScreen.matches);
narrowScreen.onchange = () => {
  isNarrow.value = narrowScreen.matches;
};

/** The places that features put themselves in. `ui/frame` draws them. */
export class Shell {
  readonly commands: Command[] = [];
  readonly panels: Panel[] = [];
  readonly slots: Record<Slot, ComponentType[]> = {
    toolbar: [],
    corner: [],
    status: [],
    banner: [],
    overlay: [],
    panes: [],
    dock: [],
    account: [],
  };
  /** The ID of the side panel that is showing. */
  readonly openPanel = signal<string | null>(null);
  /** The ID of the comment thread that the writer is at. */
  readonly activeThread = signal<string | null>(null);
  readonly notices = signal<Notice[]>([]);
  /** The scrolling element that the preview fills. */
  readonly previewPane = document.createElement("section");
  /** The preview's words as source text. The preview sets it when it is installed. */
  readonly previewText = signal<PreviewText | null>(null);
  /** Whether the layout shows each pane. */
  readonly previewShown = signal(true);
  readonly sourceShown = signal(true);
  /** Whether the source pane draws its text formatted, as the Page view. `sourceShown` is then true as well. */
  readonly pageShown = signal(false);
  /** For whatever lies over the source, which must then make way. */
  readonly sourceWanted = new Listeners();
  /** Shows the thread with this ID. */
  readonly threadWanted = new Listeners<[id: string]>();

  /** A command that is in two menus has its keys in one of them. */
  keysOf({ run, keys }: Command): string | undefined {
    return keys ?? this.commands.find((twin) => twin.run === run && twin.keys)?.keys;
  }

  /** A message that takes no focus. It passes by itself, unless it is an error or has an action. */
  notify(text: string, tone: Notice["tone"] = "info", action?: Notice["action"]): void {
    const others = this.notices.peek().filter((notice) => notice.text !== text);
    // One with an action may be the only way to undo something, so the others make room first.
    // But not an error that has only just come, which may be about the same act as this notice.
    const spare = others.findIndex(
      (each) => !each.action && (each.tone !== "error" || each !== others.at(-1)),
    );
    if (others.length >= SHOWN_NOTICES) others.splice(Math.max(0, spare), 1);
    this.notices.value = [...others, { text, tone, action }];
  }

  /** Takes away the notices that pass the test. */
  dismiss(test: (notice: Notice) => boolean): void {
    const shown = this.notices.peek();
    if (shown.some(test)) this.notices.value = shown.filter((notice) => !test(notice));
  }

  /** Runs something that the writer asked for, and tells them if it fails. Cancelling is no failure. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") return;
      this.notify(error instanceof Error ? error.message : String(error), "error");
    }
  }

  /** On a phone the panel covers the text that the writer has just chosen. */
  leavePanelIfNarrow(): void {
    if (isNarrow.peek()) this.openPanel.value = null;
  }

  /** Brings the source pane into sight, if the layout or a panel hides it. */
  showSource(): void {
    this.leavePanelIfNarrow();
    this.sourceShown.value = true;
    this.sourceWanted.notify();
  }
}

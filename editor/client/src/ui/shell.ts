import { signal } from "@preact/signals";
import type { ComponentType } from "preact";

/** Something the writer can do. It is listed in its menu and on the help sheet. */
export interface Command {
  title: string;
  /** In CodeMirror's notation, such as "Mod-Shift-s". Works wherever the focus is, except in a dialog. */
  keys?: string;
  /** "selection" is the context menu of selected text. */
  menu?: "file" | "export" | "edit" | "view" | "agents" | "selection";
  run(): unknown;
}

export interface Panel {
  id: string;
  title: string;
  Icon: ComponentType<{ size?: number }>;
  Body: ComponentType;
  /** Read while rendering, so it may read signals. */
  badge?(): number;
}

/**
 * - toolbar: after the menus; corner: the toolbar's right end; status: the bottom bar
 * - banner: across the page, under the toolbar; overlay: over the source pane, which is its positioned parent
 * - account: inside the Account panel
 */
export type Slot = "toolbar" | "corner" | "status" | "banner" | "overlay" | "account";

export interface Notice {
  text: string;
  tone: "info" | "error";
}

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
    account: [],
  };
  /** The ID of the side panel that is showing. */
  readonly openPanel = signal<string | null>(null);
  readonly notices = signal<Notice[]>([]);
  /** The scrolling element that the preview fills. */
  readonly previewPane = document.createElement("section");
  /** Whether the layout shows each pane. */
  readonly previewShown = signal(true);
  readonly sourceShown = signal(true);

  /** A passing message that takes no focus. */
  notify(text: string, tone: Notice["tone"] = "info"): void {
    this.notices.value = [...this.notices.peek(), { text, tone }];
  }
}

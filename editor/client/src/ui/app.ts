import type { EditorView } from "@codemirror/view";
import type { Assistant } from "../assistant";
import type { Connection } from "../connection/connection";
import type { DocumentSession } from "../project/session";
import type { Services } from "../tools/context";
import type { Exit } from "./account/exit";
import type { Dialogs } from "./dialogs";
import type { PageConfig } from "./page-config";
import type { Shell } from "./shell";

/** How documents are written to one kind of place. */
interface Saver {
  /** Writes the file that the document is linked to. */
  save(session: DocumentSession): Promise<void>;
  /** Asks for a new file in the same kind of place. */
  saveAs(session: DocumentSession): Promise<void>;
}

/** What a feature's `install` is given. It runs before the first document opens and the frame is drawn. */
export interface App extends Services {
  config: PageConfig;
  view: EditorView;
  connection: Connection;
  assistant: Assistant;
  shell: Shell;
  dialogs: Dialogs;
  exit: Exit;
  /** By the `kind` of a document's target. */
  savers: Map<string, Saver>;
  /** Each forgets something that must not outlast the sign-in. */
  beforeSignOut: Array<() => unknown>;
}

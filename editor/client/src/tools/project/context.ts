import type { IncomingCall } from "../../protocol/calls";
import type { Runtime } from "../running";
import type { DocumentFinder } from "./finder";

/** The context of a call that isn't tied to one open document. */
export interface ProjectContext extends Runtime {
  call: IncomingCall;
  finder: DocumentFinder;
}

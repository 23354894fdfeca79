// Word, there and back. Only the commands are part of the first load.
import type { App } from "../app";

export function install(_app: App): void {}

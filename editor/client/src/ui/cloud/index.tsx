import type { App } from "../app";

export function install(_app: App): void {}

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";
import { tabWith } from "../support/tab";

const root = fileURLToPath(new URL("../../../..", import.meta.url));

/** The relay's matching, in a Python process that lasts as long as the calling test file. */
export function useMatching() {
  const python = spawn(`${root}.venv/bin/python`, ["-m", "tests.matching.answering"], {
    cwd: root,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  afterAll(() => void python.stdin.end());

  async function ask(name, question) {
    python.stdin.write(`${JSON.stringify([name, question])}\n`);
    return JSON.parse((await lines.next()).value);
  }

  async function open(text) {
    return Object.assign(await tabWith(text), { ask });
  }

  /** The call's result or error, and the text after it. */
  async function edit(text, search, replace, options = {}) {
    const tab = await open(text);
    return { ...(await tab.call("replace_text", { search, replace, options })), text: tab.text };
  }

  return { ask, open, edit };
}

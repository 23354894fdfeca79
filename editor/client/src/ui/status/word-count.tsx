import type { Text } from "@codemirror/state";
import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import type { Project } from "../../project/project";
import { agentEdit } from "../../state/authorship";
import { countWords } from "../../text/word-count";
import { counted } from "../common/words";

const PAUSE_MS = 500;
const SLICE_MS = 8;

export function wordCounter(project: Project): ComponentType {
  const label = signal("");
  let timer: ReturnType<typeof setTimeout>;

  function count(selected?: Text): void {
    clearTimeout(timer);
    const { doc, selection } = project.shown.peek().state;
    const part = selected ?? doc.slice(selection.main.from, selection.main.to);
    const deadline = performance.now() + SLICE_MS;
    const [all, some] = [countWords(doc, deadline), countWords(part, deadline)];
    if (Number.isNaN(all + some)) countAfter(0, part);
    else label.value = `${part.length ? `${some.toLocaleString("en")} of ` : ""}${counted(all, "word")}`;
  }

  function countAfter(delay: number, selected?: Text): void {
    clearTimeout(timer);
    timer = setTimeout(() => count(selected), delay);
  }

  project.switched.add(() => countAfter(0));
  project.changed.add((transaction) => {
    // An agent's edit and its count share a frame. The writer's typing is not followed key by key.
    if (transaction.annotation(agentEdit)) count();
    else if (transaction.docChanged || transaction.selection) countAfter(PAUSE_MS);
  });
  return () => <span class="status-item word-count">{label}</span>;
}

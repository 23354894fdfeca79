import { useSignal } from "@preact/signals";
import { Trash2 } from "lucide-preact";
import type { TargetedSubmitEvent, VNode } from "preact";
import { type Action, CONTINUE, ownActionsIn, REWRITES } from "../../assistant/actions";
import type { App } from "../app";
import { IconButton } from "../common/icon-button";

const BLANK: Action = { title: "", instruction: "" };

function OwnActions({ first, save }: { first: Action[]; save(actions: Action[]): void }): VNode {
  const actions = useSignal(first.length ? first : [BLANK]);
  const problem = useSignal("");
  const change = (index: number, fields: Partial<Action>) => {
    actions.value = actions.value.map((each, at) => (at === index ? { ...each, ...fields } : each));
  };

  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const filled = actions.value
      .map(({ title, instruction }) => ({ title: title.trim(), instruction: instruction.trim() }))
      .filter(({ title, instruction }) => title || instruction);
    const titles = [...REWRITES, CONTINUE, ...filled].map(({ title }) => title);
    const repeated = titles.find((title, index) => titles.indexOf(title) < index);
    if (filled.some(({ title, instruction }) => !title || !instruction))
      problem.value = "Each action needs a name and an instruction.";
    else if (repeated) problem.value = `There is already an action called “${repeated}”.`;
    else save(filled);
  }

  return (
    <form class="own-actions" onSubmit={submit}>
      <p class="muted">Each rewrites the selected passage as its instruction says.</p>
      {actions.value.map(({ title, instruction }, index) => (
        <div key={index}>
          <input
            class="field"
            aria-label="Name"
            placeholder="Name, such as Less formal"
            maxLength={40}
            autofocus={index === 0}
            value={title}
            onInput={({ currentTarget }) => change(index, { title: currentTarget.value })}
          />
          <IconButton
            Icon={Trash2}
            label={`Delete ${title}`.trim()}
            onClick={() => (actions.value = actions.value.toSpliced(index, 1))}
          />
          <textarea
            class="field"
            aria-label="What it does"
            placeholder="Instruction, such as Rewrite this as I would say it to a friend."
            maxLength={2000}
            rows={2}
            value={instruction}
            onInput={({ currentTarget }) => change(index, { instruction: currentTarget.value })}
          />
        </div>
      ))}
      {problem.value && (
        <p class="dialog-problem" role="alert">
          {problem.value}
        </p>
      )}
      <footer class="actions">
        <button type="button" class="button" onClick={() => (actions.value = [...actions.value, BLANK])}>
          Add an action
        </button>
        <button type="submit" class="button primary">
          Save
        </button>
      </footer>
    </form>
  );
}

export async function editOwnActions({ dialogs, preferences }: App): Promise<void> {
  const own = ownActionsIn(preferences);
  const saved = await dialogs.show<Action[]>({
    title: "Your quick actions",
    body: (answer) => <OwnActions first={own.peek()} save={answer} />,
  });
  if (saved) own.value = saved;
}

import "./picker.css";
import { useSignal } from "@preact/signals";
import fuzzysort from "fuzzysort";
import { Check } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Dialogs } from "../dialogs";
import { isComposing, keyLabel } from "./keys";

const LISTED = 50;
/** A recent choice wins among matches that are about as good. */
const RECENT_BONUS = 0.1;

export interface Choice {
  /** A path or a name, which is what is matched. */
  text: string;
  /** Of the name that `text` starts with, before a space and where to find it. A path ends with its name instead. */
  nameLength?: number;
  remark?: string;
  keys?: string;
  isChecked?: boolean;
  /** It is listed, but can't be chosen. */
  isDisabled?: boolean;
  isRecent?: boolean;
}

interface Question<Given extends Choice> {
  title: string;
  label: string;
  /** Said when no choice is listed. */
  nothing: string;
  /** In the order that they have before anything is typed. */
  choices: Given[];
  /** How many at most. */
  listed?: number;
}

/** Gives the function that finds the best choices for what is typed, with the places of its letters. */
export function matcher<Given extends Choice>(choices: Given[], listed = LISTED) {
  const targets = fuzzysort.snapshot(choices, { key: "text" });
  return (typed: string): Array<{ choice: Given; indexes: readonly number[] }> => {
    if (!typed.trim()) return choices.slice(0, listed).map((choice) => ({ choice, indexes: [] }));
    const found = fuzzysort.go(typed, targets, {
      limit: listed,
      threshold: 0,
      scoreFn: ({ score, obj }) =>
        score * (obj.isRecent ? 1 : 1 - RECENT_BONUS) * (obj.isDisabled ? 1 - RECENT_BONUS : 1),
    });
    return found.map(({ obj, indexes }) => ({ choice: obj, indexes }));
  };
}

type Part = [from: number, to: number];

function partsOf({ text, nameLength }: Choice): [name: Part, place: Part] {
  if (nameLength)
    return [
      [0, nameLength],
      [nameLength + 1, text.length],
    ];
  const slash = text.lastIndexOf("/");
  return [
    [slash + 1, text.length],
    [0, Math.max(0, slash)],
  ];
}

function marked(text: string, [from, to]: Part, indexes: readonly number[]): ComponentChildren {
  return [...text.slice(from, to).matchAll(/.\p{M}*/gu)].map(({ 0: letter, index }) =>
    indexes.includes(from + index) ? <b key={index}>{letter}</b> : letter,
  );
}

function Picker<Given extends Choice>({
  label,
  nothing,
  choices,
  listed,
  answer,
}: Question<Given> & { answer(choice: Given): void }) {
  const typed = useSignal("");
  const active = useSignal(0);
  const list = useRef<HTMLDivElement>(null);
  const find = useMemo(() => matcher(choices, listed), [choices]);
  const found = useMemo(() => find(typed.value), [typed.value]);
  useLayoutEffect(() => {
    list.current?.children[active.value]?.scrollIntoView({ block: "nearest" });
  }, [active.value, found]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || isComposing(event)) return;
    event.preventDefault();
    const chosen = found[active.value];
    if (!chosen) return;
    if (step) active.value = (active.value + step + found.length) % found.length;
    else if (!chosen.choice.isDisabled) answer(chosen.choice);
  }

  return (
    <div class="picker">
      <input
        class="field"
        role="combobox"
        aria-label={label}
        aria-expanded={found.length > 0}
        aria-controls="picker-choices"
        aria-activedescendant={found.length ? `picker-${active.value}` : undefined}
        placeholder={label}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        autofocus
        onKeyDown={onKeyDown}
        onInput={({ currentTarget }) => {
          typed.value = currentTarget.value;
          active.value = 0;
        }}
      />
      <div
        ref={list}
        id="picker-choices"
        role="listbox"
        aria-label="Matches"
        tabIndex={-1}
        hidden={!found.length}
      >
        {found.map(({ choice, indexes }, index) => {
          const { text, remark, keys, isChecked, isDisabled } = choice;
          const [name, place] = partsOf(choice);
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the field has the focus and the keys
            <div
              key={index}
              id={`picker-${index}`}
              role="option"
              aria-selected={index === active.value}
              aria-checked={isChecked}
              aria-disabled={isDisabled}
              onClick={() => isDisabled || answer(choice)}
            >
              <bdi>{marked(text, name, indexes)}</bdi> {isChecked && <Check size={14} />}
              <bdi class="muted">{marked(text, place, indexes)}</bdi> <small class="muted">{remark}</small>
              {keys && <kbd>{keyLabel(keys)}</kbd>}
            </div>
          );
        })}
      </div>
      <p class="empty" role="status">
        {!found.length && nothing}
      </p>
    </div>
  );
}

/** Asks for one of many paths or names, by any of its letters. Null when dismissed. */
export function pick<Given extends Choice>(
  dialogs: Dialogs,
  question: Question<Given>,
): Promise<Given | null> {
  return dialogs.show<Given>({
    title: question.title,
    body: (answer) => <Picker {...question} answer={answer} />,
  });
}

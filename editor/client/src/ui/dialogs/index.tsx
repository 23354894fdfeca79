import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { type ComponentChildren, render } from "preact";
import { singleClick } from "../common/single-click";
import { Dialog, type DialogRequest } from "./dialog";

export interface DialogOptions<Answer> {
  title: string;
  wide?: boolean;
  /**
   * For a question that the writer did not ask for. It leaves the focus and the page alone, so typing
   * carries on, and it waits until their own dialogs and earlier questions are done.
   */
  unprompted?: boolean;
  /** Closes the dialog, or withdraws it while it waits its turn. The promise then rejects with the reason. */
  signal?: AbortSignal;
  /** Drawn as a component: it may use hooks and read signals. An `autofocus` element gets the focus. */
  body(answer: (value: Answer) => void): ComponentChildren;
}

/** Dialogs, one at a time. One that is shown from another takes its place until it is answered. */
export class Dialogs {
  private readonly requests = signal<DialogRequest[]>([]);
  private made = 0;
  /** The unprompted dialogs that are showing or waiting. */
  readonly questions = computed(() => this.requests.value.filter(({ unprompted }) => unprompted));
  readonly current = computed(
    () => this.requests.value.findLast(({ unprompted }) => !unprompted) ?? this.questions.value[0],
  );

  /** While `isOffPage`, dialogs wait: one that is taken out of the page comes back without being modal. */
  constructor(restoreFocus: () => void, isOffPage: ReadonlySignal<boolean>) {
    const All = () =>
      this.requests.value.map((request) => (
        <Dialog
          key={request.id}
          request={request}
          shown={request === this.current.value && !isOffPage.value}
          waiting={this.questions.value.filter((question) => question !== request).length}
          restoreFocus={restoreFocus}
        />
      ));
    render(<All />, document.body.appendChild(document.createElement("div")));
  }

  /** Null when the writer dismisses it. */
  async show<Answer>(options: DialogOptions<Answer>): Promise<Answer | null> {
    options.signal?.throwIfAborted();
    const id = `dialog-${++this.made}`;
    try {
      return await new Promise<Answer | null>((answer, reject) => {
        options.signal?.addEventListener("abort", () => reject(options.signal?.reason));
        const request = { ...options, id, Body: () => options.body(answer), dismiss: () => answer(null) };
        this.requests.value = [...this.requests.peek(), request];
      });
    } finally {
      this.requests.value = this.requests.peek().filter((request) => request.id !== id);
    }
  }

  /** Asks before something that the writer began. `action` names the button that goes ahead. */
  async confirm(question: {
    title: string;
    text: string;
    action: string;
    danger?: boolean;
  }): Promise<boolean> {
    const body = (answer: (value: boolean) => void) => (
      <>
        <p>{question.text}</p>
        <div class="actions">
          <button type="button" class="button" autofocus onClick={() => answer(false)}>
            Cancel
          </button>
          <button
            type="button"
            class={`button primary ${question.danger ? "danger" : ""}`}
            onClick={singleClick(() => answer(true))}
          >
            {question.action}
          </button>
        </div>
      </>
    );
    return Boolean(await this.show({ title: question.title, body }));
  }

  /** Asks for one line of text. Null when dismissed. `problem` is why the last answer was refused. */
  prompt(question: {
    title: string;
    label: string;
    value?: string;
    action: string;
    problem?: string;
    remark?: string;
    isOptional?: boolean;
  }): Promise<string | null> {
    const body = (answer: (value: string) => void) => (
      <form
        onSubmit={(event) => {
          event.preventDefault();
          answer(String(new FormData(event.currentTarget).get("answer")).trim());
        }}
      >
        {question.remark && <p>{question.remark}</p>}
        <label>
          {question.label}
          <input
            class="field"
            name="answer"
            defaultValue={question.value}
            required={!question.isOptional}
            pattern=".*\S.*"
            maxLength={200}
            autocomplete="off"
            autofocus
            onFocus={(event) => event.currentTarget.select()}
          />
        </label>
        {question.problem && (
          <p class="dialog-problem" role="alert">
            {question.problem}
          </p>
        )}
        <div class="actions">
          <button type="submit" class="button primary">
            {question.action}
          </button>
        </div>
      </form>
    );
    return this.show({ title: question.title, body });
  }
}

import { EditorState, type Transaction, type TransactionSpec } from "@codemirror/state";
import { Listeners } from "../text/listeners";

/** The editor's state, apart from any view of it. The writer's transactions and the agents' all pass here. */
export class LiveState {
  /** After every transaction. A listener may dispatch in turn: all still hear of transactions in order. */
  readonly changed = new Listeners<[Transaction]>();
  private readonly undelivered: Transaction[] = [];

  constructor(public state = EditorState.create()) {}

  dispatch(spec: TransactionSpec): Transaction {
    const transaction = this.state.update(spec);
    this.apply(transaction);
    return transaction;
  }

  apply(transaction: Transaction): void {
    if (transaction.startState !== this.state) throw new RangeError("The transaction is of an earlier state");
    this.state = transaction.state;
    if (this.undelivered.push(transaction) > 1) return;
    for (const each of this.undelivered) this.changed.notify(each);
    this.undelivered.length = 0;
  }
}

import SearchableMap from "minisearch/SearchableMap";

/** MiniSearch's tree of words, with a table beside it: indexing looks up every word of every page. */
export class Terms<Value> extends SearchableMap<Value> {
  private readonly table = new Map<string, Value>();

  override has(term: string): boolean {
    return this.table.has(term);
  }

  override get(term: string): Value | undefined {
    return this.table.get(term);
  }

  override fetch(term: string, initial: () => Value): Value {
    const known = this.table.get(term);
    if (known) return known;
    const value = super.fetch(term, initial);
    this.table.set(term, value);
    return value;
  }

  override delete(term: string): void {
    this.table.delete(term);
    super.delete(term);
  }
}

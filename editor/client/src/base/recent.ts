/** A map of limited size. When it is full, setting a new key drops the entry that was set longest ago. */
export class Recent<Key, Value> extends Map<Key, Value> {
  constructor(private readonly limit: number) {
    super();
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    if (this.size >= this.limit) this.delete(this.keys().next().value as Key);
    return super.set(key, value);
  }
}

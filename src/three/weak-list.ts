/** A set of the host's objects that can be listed, and keeps none of them alive. */
export class WeakList<T extends object> {
  private readonly members = new WeakSet<T>();
  private references: WeakRef<T>[] = [];

  add(member: T): void {
    if (this.members.has(member)) return;
    this.members.add(member);
    this.references = [...this.all(), member].map((alive) => new WeakRef(alive));
  }

  all(): T[] {
    return this.references.flatMap((reference) => reference.deref() ?? []);
  }
}

/**
 * Store-to-load forwarding, redundant load elimination and dead store elimination, which `simplify` runs as it sweeps.
 *
 *   store %p, %a;  %x = load %p;  store %p, %b        =>   store %p, %b,  with %a for %x
 *   store @v, %a;  store (access @v, 3), 1.0          =>   store @v, (construct %a.xyz, 1.0)
 *
 * Other invocations' writes only have to show after a barrier or an atomic, or in a `coherent` variable.
 */
import { areSeparate, isWithin, mayAlias } from '../analysis/alias.js';
import { isCoherent } from '../analysis/effects.js';
import type { Builder } from '../ir/builder.js';
import { constantIndex, type Inst, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { containsType, isNarrow, partCount } from '../ir/type-queries.js';

/** Only the newest facts are kept, so that an access costs the same however many came before it. */
const MAX_FACTS = 24;

interface Fact {
  /** Facts are numbered as they are learnt. */
  readonly serial: number;
  readonly pointer: Inst;
  readonly root: Inst;
  readonly value: Inst;
  /** The store that put the value there, until something may have seen it. */
  store: Inst | undefined;
}

/** Whether a fact may be about the memory at `pointer`. Most are about another variable, which is quickly seen. */
function concerns(fact: Fact, pointer: Inst, root: Inst): boolean {
  return (fact.root === root || !areSeparate(fact.root, root)) && mayAlias(fact.pointer, pointer);
}

/** Whether a variable is a local into which none of `args` points. */
function isOutOfReach(root: Inst, args: readonly Inst[]): boolean {
  return root.space === 'function' && args.every((arg) => rootOf(arg) !== root);
}

export class KnownMemory {
  /** The number that the next fact will get. */
  serial = 0;
  /** The serial number of the oldest usable fact. Older ones precede the current loop, which may overwrite them. */
  floor = 0;
  /** Whether any load or store has been removed or rewritten. */
  changed = false;
  private facts: Fact[] = [];

  constructor(private readonly builder: Builder) {}

  /** Forgets what was learnt since `serial`, as the walk leaves a region. */
  truncate(serial: number): void {
    const { facts } = this;
    while (facts.length > 0 && facts[facts.length - 1].serial >= serial) facts.pop();
  }

  /** Control may branch here, so every store so far is needed. */
  keepStores(): void {
    const { facts } = this;
    for (let i = 0; i < facts.length; i++) facts[i].store = undefined;
  }

  /** Forgets what an instruction may read or write: every global, and each local that it gets a pointer to. */
  clobber({ args }: Inst): void {
    if (this.facts.length > 0) this.facts = this.facts.filter(({ root }) => isOutOfReach(root, args));
  }

  load(load: Inst): void {
    const pointer = load.args[0];
    const known = this.containing(pointer);
    if (known && (known.pointer === pointer || !containsType(known.value.type, isNarrow))) {
      this.builder.at(load);
      known.value.uses++;
      load.replaceWith(this.partOf(known, pointer));
      this.changed = true;
      return;
    }
    const { facts } = this;
    const root = rootOf(pointer);
    for (let i = 0; i < facts.length; i++)
      if (facts[i].store && concerns(facts[i], pointer, root)) facts[i].store = undefined;
    if (pointer.space !== 'input') this.learn(pointer, root, load, undefined);
  }

  store(store: Inst): void {
    const { args } = store;
    const known = this.containing(args[0]);
    if (args[1].op === Op.undef || (known?.pointer === args[0] && known.value === args[1])) {
      this.removeStore(store);
      return;
    }
    if (args[0].op === Op.access && args[0].args[0].pointee.kind === 'vector') this.widen(store, known);
    this.changed ||= store.args !== args;
    const pointer = store.args[0];
    const { facts } = this;
    const root = rootOf(pointer);
    let kept = 0;
    for (let i = 0; i < facts.length; i++) {
      const fact = facts[i];
      if (!concerns(fact, pointer, root)) facts[kept++] = fact;
      else if (fact.store && isWithin(fact.pointer, pointer)) this.removeStore(fact.store);
    }
    while (facts.length > kept) facts.pop();
    this.learn(pointer, root, store.args[1], store);
  }

  private removeStore(store: Inst): void {
    store.remove();
    this.changed = true;
  }

  /**
   * Makes the store of a component one of the whole vector, if that leaves dead the stores of all the other components.
   */
  private widen(store: Inst, known: Fact | undefined): void {
    const [pointer, value] = store.args;
    const [vector, index] = pointer.args;
    // A hint about one component need not hold for the vector.
    if (isNarrow(value.type) || store.imm !== 0) return;
    const component = constantIndex(index) ?? -1;
    if (component < 0 || component >= partCount(vector.pointee)) return;
    const { builder } = this;
    if (known?.pointer === vector && known.store) {
      store.args = [vector, builder.at(store).insert(known.value, component, value)];
      return;
    }
    const components = new Array<Inst | undefined>(partCount(vector.pointee)).fill(undefined);
    for (const fact of this.facts) {
      const other = fact.store && fact.pointer.args[0] === vector ? constantIndex(fact.pointer.args[1]) : undefined;
      if (other !== undefined && other < components.length) components[other] = fact.value;
    }
    components[component] = value;
    if (components.every((part) => part !== undefined))
      store.args = [vector, builder.at(store).construct(vector.pointee, components)];
  }

  private containing(pointer: Inst): Fact | undefined {
    const { facts } = this;
    for (let i = facts.length - 1; i >= 0 && facts[i].serial >= this.floor; i--) {
      const outer = facts[i].pointer;
      let step = pointer;
      while (step !== outer && step.op === Op.access && step.args[1].op === Op.constant) step = step.args[0];
      if (step === outer) return facts[i];
    }
    return undefined;
  }

  private partOf(fact: Fact, pointer: Inst): Inst {
    return pointer === fact.pointer
      ? fact.value
      : this.builder.extract(this.partOf(fact, pointer.args[0]), pointer.args[1]);
  }

  private learn(pointer: Inst, root: Inst, value: Inst, store: Inst | undefined): void {
    if (isCoherent(pointer)) return;
    if (this.facts.length === MAX_FACTS) this.facts.shift();
    this.facts.push({ serial: this.serial++, pointer, root, value, store });
  }
}

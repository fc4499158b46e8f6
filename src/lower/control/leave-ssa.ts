/**
 * Translates out of SSA: puts the results of constructs and the parameters of loops back into variables.
 *
 *   %x = mul %a, %b;  %x.1 = if %c { exit (neg %x) } else { exit %x };  use %x.1
 *   =>   %x = var;  store %x, (mul %a, %b);  if %c { store %x, (neg (load %x)) };  use (load %x)
 *
 * Values that were promoted from one variable form a web and go back into one variable, so most jumps have nothing to
 * copy and the code reads as it was written. Optimization may have made two members of a web live at once. Instead of
 * building an interference graph, the walk tracks which value each variable holds. An overwritten value is read from a
 * copy made at its definition, and a jump copies whatever is not in place, so any grouping is correct. To spare most
 * copies, a value is not stored if the variable's current value is still used later. `a && b` keeps its result, since
 * it can be printed as an expression.
 */
import { LaterUses } from '../../analysis/later-uses.js';
import { Builder } from '../../ir/builder.js';
import { after, startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import { depthOf, fallsOut, type Inst, isJump, NONE, type Region, receiversOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import type { Pass } from '../../pass/pass.js';
import { type Web, Webs } from './webs.js';

export interface LeaveSsaOptions {
  /** Only the values that jumps carry get variables, which is shorter than restoring the author's. */
  readonly minify?: boolean;
  /** `a && b` and `a || b` get a variable too, for a target that cannot print them as expressions. */
  readonly demotesShortCircuits?: boolean;
}

export function leaveSsa(module: Module, { minify, demotesShortCircuits }: LeaveSsaOptions): boolean {
  const start = module.idBound;
  const uses = new LaterUses(module);
  const webs = new Webs(module, uses, demotesShortCircuits);
  const demoter = new Demoter(module, webs.byId, uses);
  for (const { body } of module.functions) {
    const own = webs.group(body, minify);
    for (const web of own) demoter.declare(web);
    if (own.length > 0) demoter.region(body);
  }
  return module.idBound > start;
}

/** Finds `first` or the construct around it, in the innermost region that also contains `last`. */
function leadingTo(first: Inst, last: Inst): Inst {
  let [a, b] = [first, last];
  if (a.parent === b.parent) return a;
  for (let excess = depthOf(a) - depthOf(b); a.parent !== b.parent; excess -= Math.sign(excess)) {
    if (excess >= 0) a = a.region.construct;
    if (excess <= 0) b = b.region.construct;
  }
  return a;
}

/** The value that each web written in a construct holds, or null if that is unknown. */
type Held = readonly (Inst | null)[];

class Demoter {
  private readonly builder: Builder;
  // The next three maps are keyed by the id of a construct.
  /** The webs that are declared outside the construct and have a member defined inside it. */
  private readonly written = new Map<number, Web[]>();
  /** What those webs hold on all the exits seen so far. `continued` has the same for a loop's `continue` jumps. */
  private readonly exited = new Map<number, Held>();
  private readonly continued = new Map<number, Held>();
  private readonly copies = new Map<Inst, Inst>();

  constructor(
    module: Module,
    private readonly webs: readonly (Web | undefined)[],
    private readonly uses: LaterUses,
  ) {
    this.builder = new Builder(module);
  }

  /** Declares the variable as late and as deep as all its members allow. */
  declare(web: Web): void {
    const start = leadingTo(web.sites[0], web.sites[web.sites.length - 1]);
    web.variable = this.builder.at(start).variable(web.first.type, web.first.name);
    web.variable.flags = web.flags;
    for (const site of web.sites) {
      // A loop's own parameters change within it, whereas results are only written on the way out.
      let known = site.op === Op.loop && this.noteWrite(site, web);
      for (let inner = site; !known && inner.parent !== web.variable.parent; ) {
        inner = inner.region.construct;
        known = this.noteWrite(inner, web);
      }
    }
  }

  /** Records that a construct writes the web, and returns whether that was known. One web's calls are consecutive. */
  private noteWrite({ id }: Inst, web: Web): boolean {
    const webs = this.written.get(id);
    if (!webs) this.written.set(id, [web]);
    else if (webs[webs.length - 1] === web) return true;
    else webs.push(web);
    return false;
  }

  region(region: Region): void {
    for (let inst = region.first; inst; ) {
      const next: Inst | null = inst.next;
      if (isJump(inst)) this.jump(inst);
      else if (inst.op === Op.loop) this.loop(inst);
      else {
        this.readOperands(inst);
        if (inst.regions.length > 0) this.branch(inst);
        else if (inst.variableId) this.keep(inst);
      }
      inst = next;
    }
  }

  private keep(value: Inst): void {
    const web = this.webs[value.id];
    if (!web) return;
    if (web.holds && this.uses.isUsedAfter(web.holds, value)) {
      // The value loses its name, which would only clash with that of the web's variable.
      if (this.uses.isUsedOnce(value)) value.name = '';
      return;
    }
    this.builder.at(value).moveTo(after(value)).store(web.variable, value);
    web.holds = value;
  }

  private readOperands(user: Inst): void {
    const { args } = user;
    for (let i = 0; i < args.length; i++) if (this.webOf(args[i])) args[i] = this.read(args[i], user);
  }

  /** The loads and copies that this pass adds are past the end of the table. */
  private webOf({ id }: Inst): Web | undefined {
    return id < this.webs.length ? this.webs[id] : undefined;
  }

  /** Returns what `user` must use for `value`: the value itself, a load of its variable, or a copy. */
  private read(value: Inst, user: Inst): Inst {
    const web = this.webs[value.id];
    if (!web) return value;
    if (web.holds === value) return this.builder.at(user).load(web.variable);
    if (value.op !== Op.result && value.op !== Op.param) return value;
    const copy = this.copies.get(value) ?? this.copyAtDefinition(value, web);
    return copy.op === Op.var ? this.builder.at(user).load(copy) : copy;
  }

  /** Copies a value before it is overwritten. A loop parameter needs a variable, which the continuing region sees. */
  private copyAtDefinition(value: Inst, web: Web): Inst {
    const { builder } = this;
    const construct = value.target;
    const inBody = value.parent === construct.regions[0];
    const keeper = inBody ? builder.at(construct).variable(value.type, value.name && `old_${value.name}`) : undefined;
    builder.moveTo(value.op === Op.result ? after(construct) : startOf(value.region));
    const copy = builder.load(web.variable);
    if (keeper) builder.store(keeper, copy);
    else copy.name = value.name && `old_${value.name}`;
    this.copies.set(value, keeper ?? copy);
    return keeper ?? copy;
  }

  /** Assigns a jump's operands to their receivers as a parallel copy: every read comes before the first write. */
  private send(sender: Inst, receivers: readonly Inst[]): void {
    const { args } = sender;
    if (args.length === 0) return;
    const values = args.map((arg, i) => {
      const { holds } = this.webs[receivers[i].id] as Web;
      return holds === arg || arg.op === Op.undef ? undefined : this.read(arg, sender);
    });
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value) this.builder.at(sender).store((this.webs[receivers[i].id] as Web).variable, value);
    }
    sender.args = [];
  }

  private jump(jump: Inst): void {
    const receivers = receiversOf(jump);
    if (receivers.length > 0 && !this.webs[receivers[0].id]) this.readOperands(jump);
    else this.send(jump, receivers);
    const { op, target } = jump;
    if (op === Op.repeat || !this.written.has(target.id)) return;
    const arrivals = op === Op.exit ? this.exited : this.continued;
    arrivals.set(target.id, this.heldIn(target, arrivals.get(target.id)));
  }

  /** Returns what a construct's webs hold now, with null wherever that differs from what they held `elsewhere`. */
  private heldIn(construct: Inst, elsewhere?: Held): Held {
    return (
      this.written.get(construct.id)?.map(({ holds }, i) => (!elsewhere || elsewhere[i] === holds ? holds : null)) ??
      NONE
    );
  }

  /** Resumes the walk at a merge point, with the values that the incoming jumps agree on. */
  private arrive(construct: Inst, held: Held | undefined, receivers: readonly Inst[]): void {
    const webs = this.written.get(construct.id) ?? NONE;
    for (let i = 0; i < webs.length; i++) webs[i].holds = held ? held[i] : null;
    for (let i = 0; i < receivers.length; i++) {
      const web = this.webs[receivers[i].id];
      if (web) web.holds = receivers[i];
    }
  }

  private branch(construct: Inst): void {
    const keepsResult = construct.results.length > 0 && !this.webs[construct.results[0].id];
    if (construct.op === Op.if && construct.results.length > 0 && !keepsResult) this.startWithDefaults(construct);
    const onEntry = this.heldIn(construct);
    for (let i = 0; i < construct.regions.length; i++) {
      this.arrive(construct, onEntry, NONE);
      this.region(construct.regions[i]);
    }
    this.arrive(construct, this.exited.get(construct.id), construct.results);
    if (!keepsResult) construct.results = NONE;
  }

  /** Where an arm would only assign to a new variable, the variable starts with that value instead. */
  private startWithDefaults(construct: Inst): void {
    const values = construct.regions.findLast((region) => fallsOut(region.head))?.head.args ?? NONE;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      const web = this.webs[construct.results[i].id] as Web;
      if (web.sites[0] !== construct || value.op === Op.undef) continue;
      const initial = this.read(value, construct);
      this.builder.at(construct).store(web.variable, initial);
      web.holds = value;
    }
  }

  private loop(loop: Inst): void {
    const [body, continuing] = loop.regions;
    this.send(loop, body.params);
    this.arrive(loop, undefined, body.params);
    this.region(body);
    this.arrive(loop, this.continued.get(loop.id), continuing.params);
    this.region(continuing);
    this.arrive(loop, this.exited.get(loop.id), loop.results);
    loop.results = body.params = continuing.params = NONE;
  }
}

export const LEAVE_SSA: Pass<LeaveSsaOptions> = { name: 'leave-ssa', run: leaveSsa };

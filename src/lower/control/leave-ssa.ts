/**
 * Puts the results of constructs and the parameters of loops back into variables, for targets that have no others.
 *
 *   %x = mul %a, %b;  %x.1 = if %c { exit (neg %x) } else { exit %x };  use %x.1
 *   =>   %x = var;  store %x, (mul %a, %b);  if %c { store %x, (neg (load %x)) };  use (load %x)
 *
 * Values that were promoted from one variable go back into one, so most jumps have nothing left to copy and the code
 * reads as it was written. Optimization may have made two of them live at once. Instead of proving that it has not,
 * the walk tracks which value each variable holds: a value that has been overwritten is read from a copy made where
 * it was defined, and a jump copies whatever is not in place. So any grouping is correct, and this one is just pretty.
 * A value stays out of its variable if what is there looks to be needed still, which spares most of those copies.
 *
 * `a && b` keeps its result, since targets can say it as an expression.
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
}

export function leaveSsa(module: Module, { minify }: LeaveSsaOptions): boolean {
  const start = module.idBound;
  const uses = new LaterUses(module);
  const webs = new Webs(module, uses);
  const demoter = new Demoter(module, webs.byId, uses);
  for (const { body } of module.functions) {
    const own = webs.group(body, minify);
    for (const web of own) demoter.declare(web);
    if (own.length > 0) demoter.region(body);
  }
  return module.idBound > start;
}

/** The instruction that is or holds `first`, in the innermost region that `last` is in too. */
function leadingTo(first: Inst, last: Inst): Inst {
  let [a, b] = [first, last];
  if (a.parent === b.parent) return a;
  for (let excess = depthOf(a) - depthOf(b); a.parent !== b.parent; excess -= Math.sign(excess)) {
    if (excess >= 0) a = a.region.construct;
    if (excess <= 0) b = b.region.construct;
  }
  return a;
}

/** What each of a construct's webs holds, if that is known. */
type Held = readonly (Inst | null)[];

class Demoter {
  private readonly builder: Builder;
  // By the id of a construct.
  /** The webs declared outside it that have a member defined in it. */
  private readonly written: (Web[] | undefined)[];
  /** What those hold on all the exits met so far, and likewise on the `continue`s. */
  private readonly exited: (Held | undefined)[];
  private readonly continued = new Map<Inst, Held>();
  private readonly copies = new Map<Inst, Inst>();

  constructor(
    module: Module,
    private readonly webs: readonly (Web | undefined)[],
    private readonly uses: LaterUses,
  ) {
    this.builder = new Builder(module);
    this.written = new Array(module.idBound);
    this.exited = new Array(module.idBound);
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

  /** Says whether that was known. All the writes of one web are noted together. */
  private noteWrite({ id }: Inst, web: Web): boolean {
    const webs = this.written[id];
    if (!webs) this.written[id] = [web];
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
        else if (inst.home) this.keep(inst);
      }
      inst = next;
    }
  }

  private keep(value: Inst): void {
    const web = this.webs[value.id];
    if (!web) return;
    if (web.holds && this.uses.isUsedAfter(web.holds, value)) {
      // A second name for the same variable would only be in the way.
      if (this.uses.isUsedOnce(value)) value.name = '';
      return;
    }
    this.builder.at(value).moveTo(after(value)).store(web.variable, value);
    web.holds = value;
  }

  private readOperands(user: Inst): void {
    for (let i = 0; i < user.args.length; i++) user.args[i] = this.read(user.args[i], user);
  }

  /** What `user` can use in place of `value`. */
  private read(value: Inst, user: Inst): Inst {
    const web = this.webs[value.id];
    if (!web) return value;
    if (web.holds === value) return this.builder.at(user).load(web.variable);
    if (value.op !== Op.result && value.op !== Op.param) return value;
    const copy = this.copies.get(value) ?? this.copyAtDefinition(value, web);
    return copy.op === Op.var ? this.builder.at(user).load(copy) : copy;
  }

  /** The continuing region cannot see what the body defines, so the copy of a loop's parameter is a variable. */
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

  /** Hands values to their receivers all at once: every read comes before the first write. */
  private send(sender: Inst, receivers: readonly Inst[]): void {
    if (sender.args.length === 0) return;
    const webs = receivers.map(({ id }) => this.webs[id] as Web);
    const moved = sender.args.map((value, i) =>
      webs[i].holds === value || value.op === Op.undef ? null : this.read(value, sender),
    );
    for (let i = 0; i < webs.length; i++)
      if (moved[i]) this.builder.at(sender).store(webs[i].variable, moved[i] as Inst);
    sender.args = [];
  }

  private jump(jump: Inst): void {
    const receivers = receiversOf(jump);
    if (receivers.length > 0 && !this.webs[receivers[0].id]) this.readOperands(jump);
    else this.send(jump, receivers);
    const { op, target } = jump;
    if (op === Op.exit) this.exited[target.id] = this.heldIn(target, this.exited[target.id]);
    else if (op === Op.continue) this.continued.set(target, this.heldIn(target, this.continued.get(target)));
  }

  /** What the webs of a construct hold now, as far as that agrees with what they held `elsewhere`. */
  private heldIn(construct: Inst, elsewhere?: Held): Held {
    return (
      this.written[construct.id]?.map(({ holds }, i) => (!elsewhere || elsewhere[i] === holds ? holds : null)) ?? NONE
    );
  }

  /** Takes up the walk where jumps have met. */
  private arrive(construct: Inst, held: Held | undefined, receivers: readonly Inst[]): void {
    const webs = this.written[construct.id] ?? NONE;
    for (let i = 0; i < webs.length; i++) webs[i].holds = held ? held[i] : null;
    for (const receiver of receivers) {
      const web = this.webs[receiver.id];
      if (web) web.holds = receiver;
    }
  }

  private branch(construct: Inst): void {
    const keepsResult = construct.results.length > 0 && !this.webs[construct.results[0].id];
    if (construct.op === Op.if && construct.results.length > 0 && !keepsResult) this.startWithDefaults(construct);
    const onEntry = this.heldIn(construct);
    for (const region of construct.regions) {
      this.arrive(construct, onEntry, NONE);
      this.region(region);
    }
    this.arrive(construct, this.exited[construct.id], construct.results);
    if (!keepsResult) construct.results = NONE;
  }

  /** Where an arm would only assign to a new variable, the variable starts with that value instead. */
  private startWithDefaults(construct: Inst): void {
    const idle = construct.regions.findLast((region) => fallsOut(region.head))?.first;
    for (const [i, value] of idle?.args.entries() ?? []) {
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
    this.arrive(loop, this.continued.get(loop), continuing.params);
    this.region(continuing);
    this.arrive(loop, this.exited[loop.id], loop.results);
    loop.results = body.params = continuing.params = NONE;
  }
}

export const LEAVE_SSA: Pass<LeaveSsaOptions> = { name: 'leave-ssa', run: leaveSsa };

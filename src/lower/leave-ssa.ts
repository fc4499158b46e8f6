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
import { LaterUses } from '../analysis/later-uses.js';
import { shortCircuitArm } from '../analysis/short-circuit.js';
import { Builder } from '../ir/builder.js';
import { after, startOf } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { type Flag, fallsOut, type Inst, isJump, NONE, type Region, receiversOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { atLeastAsPrecise } from '../ir/precision.js';
import { walk } from '../ir/walk.js';
import type { Context } from '../target/context.js';

/** Values that share a variable. */
class Web {
  /** Where each member is defined: for a result or a parameter, at its construct. */
  readonly sites: Inst[] = [];
  merged = false;
  /** Those of the first member, with enough precision for all. */
  flags: Flag;
  variable!: Inst;
  /** The value that the variable holds at the point that the walk has reached, if that is known. */
  holds: Inst | null = null;

  constructor(readonly first: Inst) {
    this.flags = first.flags;
  }
}

export function leaveSsa(module: Module, context?: Context): void {
  const uses = new LaterUses(module);
  for (const fn of module.functions) {
    const webs = groupValues(fn.body, uses, context?.minify);
    if (webs.size > 0) new Demoter(module, webs, uses).region(fn.body);
  }
}

function mergedBy(construct: Inst): (readonly Inst[])[] {
  if (construct.op === Op.loop) return [construct.results, ...construct.regions.map((region) => region.params)];
  return shortCircuitArm(construct) === undefined ? [construct.results] : [];
}

/** Minified code is shorter with no variables but those that jumps need. */
function groupValues(body: Region, uses: LaterUses, minify = false): Map<Inst, Web> {
  const webs = new Map<Inst, Web>();
  const byHome = new Map<number, Web>();
  /** For a merged value whose one use is to be merged again, what receives it. */
  const feeds = new Map<Inst, Inst>();
  const add = (value: Inst, site: Inst, taken?: Set<Web>): Web => {
    let web = value.home ? byHome.get(value.home) : webs.get(feeds.get(value) as Inst);
    if (!web || web.first.type !== value.type || taken?.has(web)) web = new Web(value);
    if (value.home && !byHome.has(value.home)) byHome.set(value.home, web);
    web.sites.push(site);
    web.flags = atLeastAsPrecise(web.flags, value.flags);
    webs.set(value, web);
    return web;
  };
  walk(body, (inst) => {
    if (inst.regions.length === 0) {
      if (inst.home && inst.type.kind !== 'pointer') add(inst, inst);
      return;
    }
    const next = inst.next as Inst;
    if (isJump(next)) {
      for (const [i, value] of next.args.entries())
        if (value.op === Op.result && value.target === inst && uses.count(value) === 1)
          feeds.set(value, receiversOf(next)[i]);
    }
    for (const receivers of mergedBy(inst)) {
      const taken = new Set<Web>();
      for (const receiver of receivers) taken.add(add(receiver, inst, taken));
      for (const web of taken) web.merged = true;
    }
  });
  for (const [value, web] of webs) {
    // An input that is still needed once its copy has changed goes by its own name.
    const isInput = value === web.first && value.op === Op.load && value.args[0].op === Op.global;
    if (isInput && web.sites.length > 1 && uses.isUsedAfter(value, web.sites[1])) {
      web.sites.shift();
      webs.delete(value);
    } else if (!web.merged && (minify || web.sites.length === 1)) webs.delete(value);
  }
  return webs;
}

/** The instructions around `inst`, from the outermost to itself. */
function ancestry(inst: Inst): Inst[] {
  const chain: Inst[] = [];
  for (let link: Inst | null = inst; link; link = (link.parent as Region).owner) chain.push(link);
  return chain.reverse();
}

class Demoter {
  private readonly builder: Builder;
  /** For each construct, the webs declared outside it that have a member defined in it. */
  private readonly written = new Map<Inst, Set<Web>>();
  /** For each place where jumps meet, what the webs of its construct hold on all of those met so far. */
  private readonly agreed = new Map<Inst | Region, (Inst | null)[]>();
  private readonly copies = new Map<Inst, Inst>();

  constructor(
    module: Module,
    private readonly webs: Map<Inst, Web>,
    private readonly uses: LaterUses,
  ) {
    this.builder = new Builder(module);
    for (const web of new Set(webs.values())) this.declare(web);
  }

  /** Declares the variable as late and as deep as all its members allow. */
  private declare(web: Web): void {
    const first = ancestry(web.sites[0]);
    const last = ancestry(web.sites[web.sites.length - 1]);
    let depth = 0;
    while (
      first[depth] === last[depth] &&
      first[depth + 1]?.parent &&
      first[depth + 1].parent === last[depth + 1]?.parent
    ) {
      depth++;
    }
    web.variable = this.builder.at(first[depth]).variable(web.first.type, web.first.name);
    web.variable.flags = web.flags;
    for (const site of web.sites) {
      // A loop's own parameters change within it, whereas results are only written on the way out.
      let known = site.op === Op.loop && this.noteWrite(site, web);
      for (let inner = site; !known && inner.parent !== web.variable.parent; ) {
        inner = (inner.parent as Region).owner as Inst;
        known = this.noteWrite(inner, web);
      }
    }
  }

  /** Says whether that was known. */
  private noteWrite(construct: Inst, web: Web): boolean {
    const webs = this.written.get(construct) ?? new Set();
    const known = webs.has(web);
    this.written.set(construct, webs.add(web));
    return known;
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
    const web = this.webs.get(value);
    if (!web) return;
    if (web.holds && this.uses.isUsedAfter(web.holds, value)) {
      // A second name for the same variable would only be in the way.
      if (this.uses.count(value) === 1) value.name = '';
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
    const web = value.parent ? this.webs.get(value) : undefined;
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
    builder.moveTo(value.op === Op.result ? after(construct) : startOf(value.parent as Region));
    const copy = builder.load(web.variable);
    if (keeper) builder.store(keeper, copy);
    else copy.name = value.name && `old_${value.name}`;
    this.copies.set(value, keeper ?? copy);
    return keeper ?? copy;
  }

  /** Hands values to their receivers all at once: every read comes before the first write. */
  private send(sender: Inst, receivers: readonly Inst[]): void {
    const moves: [Web, Inst][] = [];
    for (const [i, value] of sender.args.entries()) {
      const web = this.webs.get(receivers[i]) as Web;
      if (web.holds !== value && value.op !== Op.undef) moves.push([web, this.read(value, sender)]);
    }
    for (const [web, value] of moves) this.builder.at(sender).store(web.variable, value);
    sender.args = [];
  }

  private jump(jump: Inst): void {
    const receivers = receiversOf(jump);
    if (receivers.length > 0 && !this.webs.has(receivers[0])) this.readOperands(jump);
    else this.send(jump, receivers);
    if (jump.op === Op.repeat) return;
    const destination = jump.op === Op.exit ? jump.target : jump.target.regions[1];
    const known = this.agreed.get(destination);
    const held = this.writtenIn(jump.target).map((web, i) => (!known || known[i] === web.holds ? web.holds : null));
    this.agreed.set(destination, held);
  }

  private writtenIn(construct: Inst): Web[] {
    return [...(this.written.get(construct) ?? [])];
  }

  /** Takes up the walk where jumps have met. */
  private arrive(construct: Inst, destination: Inst | Region | null, receivers: readonly Inst[]): void {
    const held = destination ? this.agreed.get(destination) : undefined;
    for (const [i, web] of this.writtenIn(construct).entries()) web.holds = held?.[i] ?? null;
    for (const receiver of receivers) {
      const web = this.webs.get(receiver);
      if (web) web.holds = receiver;
    }
  }

  private branch(construct: Inst): void {
    const keepsResult = construct.results.length > 0 && !this.webs.has(construct.results[0]);
    if (construct.op === Op.if && !keepsResult) this.startWithDefaults(construct);
    const webs = this.writtenIn(construct);
    const onEntry = webs.map((web) => web.holds);
    for (const region of construct.regions) {
      for (const [i, web] of webs.entries()) web.holds = onEntry[i];
      this.region(region);
    }
    this.arrive(construct, construct, construct.results);
    if (!keepsResult) construct.results = NONE;
  }

  /** Where an arm would only assign to a new variable, the variable starts with that value instead. */
  private startWithDefaults(construct: Inst): void {
    const idle = construct.regions.findLast((region) => fallsOut(region.first as Inst))?.first;
    for (const [i, value] of idle?.args.entries() ?? []) {
      const web = this.webs.get(construct.results[i]) as Web;
      if (web.sites[0] !== construct || value.op === Op.undef) continue;
      const initial = this.read(value, construct);
      this.builder.at(construct).store(web.variable, initial);
      web.holds = value;
    }
  }

  private loop(loop: Inst): void {
    const [body, continuing] = loop.regions;
    this.send(loop, body.params);
    this.arrive(loop, null, body.params);
    this.region(body);
    this.arrive(loop, continuing, continuing.params);
    this.region(continuing);
    this.arrive(loop, loop, loop.results);
    loop.results = body.params = continuing.params = NONE;
  }
}

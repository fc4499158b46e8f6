/** Groups the values that `leave-ssa` puts in one variable. Any grouping is correct; this one aims at readable code. */
import type { LaterUses } from '../../analysis/later-uses.js';
import { shortCircuitArm } from '../../analysis/short-circuit.js';
import type { Module } from '../../ir/module.js';
import { type Flag, type Inst, isJump, type Region, receiversOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { atLeastAsPrecise } from '../../ir/precision.js';

/** Values that share a variable. */
export class Web {
  /** The definition of each member. For a result or a parameter, this is its construct. */
  readonly sites: Inst[];
  /** The last list of results or parameters that contains a member. No list may contain two. */
  mergedIn: readonly Inst[] | undefined = undefined;
  /** The flags of the first member, with the highest precision of all members. */
  flags: Flag;
  variable!: Inst;
  /** The value that the variable holds at the point that the walk has reached, if that is known. */
  holds: Inst | null = null;

  constructor(
    readonly first: Inst,
    site: Inst,
  ) {
    this.sites = [site];
    this.flags = first.flags;
  }
}

export class Webs {
  /** The web of each value, by the value's id. */
  readonly byId: (Web | undefined)[];
  private readonly byVariable = new Map<number, Web>();
  /** Maps a result whose only use is as a jump's operand to the receiver of that operand. */
  private readonly feeds = new Map<Inst, Inst>();
  private found: Web[] = [];

  constructor(
    module: Module,
    private readonly uses: LaterUses,
    private readonly groupsShortCircuits = false,
  ) {
    this.byId = new Array(module.idBound);
  }

  /** Finds the webs of one function. With `minify`, only those that jumps need are kept, which gives shorter code. */
  group(body: Region, minify = false): Web[] {
    this.found = [];
    if (this.byVariable.size > 0) this.byVariable.clear();
    this.survey(body);
    return this.found.filter((web) => {
      const { first, sites } = web;
      const isWanted = web.mergedIn !== undefined || (!minify && sites.length > 1);
      // A load of an input leaves the web if it is still used after the variable changes, and is read directly.
      const isInput = first.op === Op.load && first.args[0].op === Op.global;
      if (isInput && isWanted && this.uses.isUsedAfter(first, sites[1]))
        this.byId[(sites.shift() as Inst).id] = undefined;
      if (web.mergedIn || (isWanted && sites.length > 1)) return true;
      for (const { id } of sites) this.byId[id] = undefined;
      return false;
    });
  }

  private survey(region: Region): void {
    for (let inst = region.first; inst; inst = inst.next) {
      if (inst.regions.length > 0) this.construct(inst);
      else if (inst.variableId && inst.type.kind !== 'pointer') this.add(inst, inst);
    }
  }

  private construct(construct: Inst): void {
    const { results, regions } = construct;
    const next = construct.successor;
    for (let i = 0; isJump(next) && i < next.args.length; i++) {
      const value = next.args[i];
      if (value.op === Op.result && value.target === construct && !value.variableId && this.uses.isUsedOnce(value))
        this.feeds.set(value, receiversOf(next)[i]);
    }
    if (this.groupsShortCircuits || shortCircuitArm(construct) === undefined) this.addAll(results, construct);
    for (let i = 0; i < regions.length; i++) this.addAll(regions[i].params, construct);
    for (let i = 0; i < regions.length; i++) this.survey(regions[i]);
  }

  private addAll(receivers: readonly Inst[], construct: Inst): void {
    for (let i = 0; i < receivers.length; i++) this.add(receivers[i], construct, receivers);
  }

  private add(value: Inst, site: Inst, list?: readonly Inst[]): void {
    const receiver = value.variableId ? undefined : this.feeds.get(value);
    const known = receiver ? this.byId[receiver.id] : this.byVariable.get(value.variableId);
    let web = known;
    if (web && web.first.type === value.type && (!list || web.mergedIn !== list)) {
      web.sites.push(site);
      web.flags = atLeastAsPrecise(web.flags, value.flags);
    } else {
      web = new Web(value, site);
      this.found.push(web);
      if (value.variableId && !known) this.byVariable.set(value.variableId, web);
    }
    if (list) web.mergedIn = list;
    this.byId[value.id] = web;
  }
}

/** Chooses the values that `leave-ssa` puts in one variable. Any choice is correct, so this only aims at code that reads well. */
import type { LaterUses } from '../../analysis/later-uses.js';
import { shortCircuitArm } from '../../analysis/short-circuit.js';
import type { Module } from '../../ir/module.js';
import { type Flag, type Inst, isJump, type Region, receiversOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { atLeastAsPrecise } from '../../ir/precision.js';

/** Values that share a variable. */
export class Web {
  /** Where each member is defined: for a result or a parameter, at its construct. */
  readonly sites: Inst[];
  /** The last list of results or parameters that has a member. No list may have two. */
  mergedIn: readonly Inst[] | undefined = undefined;
  /** Those of the first member, with enough precision for all. */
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
  /** By the id of a member. */
  readonly byId: (Web | undefined)[];
  private readonly byHome = new Map<number, Web>();
  /** For a merged value whose one use is to be merged again, what receives it. */
  private readonly feeds = new Map<Inst, Inst>();
  private found: Web[] = [];

  constructor(
    module: Module,
    private readonly uses: LaterUses,
  ) {
    this.byId = new Array(module.idBound);
  }

  /** Gives the webs of one function. Minified code is shorter with no variables but those that jumps need. */
  group(body: Region, minify = false): Web[] {
    this.found = [];
    this.byHome.clear();
    this.survey(body);
    return this.found.filter((web) => {
      const { first, sites } = web;
      const isWanted = web.mergedIn !== undefined || (!minify && sites.length > 1);
      // An input that is still needed once its copy has changed goes by its own name.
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
      else if (inst.home && inst.type.kind !== 'pointer') this.add(inst, inst);
    }
  }

  private construct(construct: Inst): void {
    const { results, regions } = construct;
    const next = construct.successor;
    for (let i = 0; isJump(next) && i < next.args.length; i++) {
      const value = next.args[i];
      if (value.op === Op.result && value.target === construct && !value.home && this.uses.isUsedOnce(value))
        this.feeds.set(value, receiversOf(next)[i]);
    }
    if (shortCircuitArm(construct) === undefined) for (const result of results) this.add(result, construct, results);
    for (const { params } of regions) for (const param of params) this.add(param, construct, params);
    for (const region of regions) this.survey(region);
  }

  private add(value: Inst, site: Inst, list?: readonly Inst[]): void {
    const receiver = value.home ? undefined : this.feeds.get(value);
    const known = receiver ? this.byId[receiver.id] : this.byHome.get(value.home);
    let web = known;
    if (web && web.first.type === value.type && (!list || web.mergedIn !== list)) {
      web.sites.push(site);
      web.flags = atLeastAsPrecise(web.flags, value.flags);
    } else {
      web = new Web(value, site);
      this.found.push(web);
      if (value.home && !known) this.byHome.set(value.home, web);
    }
    if (list) web.mergedIn = list;
    this.byId[value.id] = web;
  }
}

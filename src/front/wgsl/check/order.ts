/** Puts the module-scope declarations in an order in which each comes after those that it names. */
import type { Global, Module, Name } from '../parse/syntax.js';
import type { Checker } from './checker.js';

export interface OrderedGlobal {
  readonly global: Global;
  /** The declarations that this one names. */
  readonly dependencies: OrderedGlobal[];
  /** Whether an earlier declaration has the same name. */
  isDuplicate: boolean;
  state: 'new' | 'open' | 'placed';
}

function nameOf({ global: { declaration } }: OrderedGlobal): Name | undefined {
  return declaration.kind === 'const_assert' ? undefined : declaration;
}

/** How many of the declarations in a cycle its message names. */
const LONGEST_CYCLE_SHOWN = 8;

function reportCycle(c: Checker, cycle: readonly OrderedGlobal[], mention: Name): void {
  const { text } = mention.word;
  const between = cycle.slice(1, LONGEST_CYCLE_SHOWN).map((entry) => `'${nameOf(entry)?.word.text}'`);
  if (cycle.length > LONGEST_CYCLE_SHOWN) between.push('others');
  const path = between.length > 0 ? `, through ${between.join(', ')}` : '';
  if (cycle.every(({ global }) => global.declaration.kind === 'fn'))
    c.error(mention.span, `'${text}' calls itself${path}`, 'WGSL has no recursion');
  else c.error(mention.span, `the declaration of '${text}' depends on itself${path}`);
}

/** Reports duplicate names and cycles. The search keeps its own stack, since a chain of names may be of any length. */
export function orderGlobals(c: Checker, { globals, wordCount }: Module): OrderedGlobal[] {
  const entries = globals.map(
    (global): OrderedGlobal => ({ global, dependencies: [], isDuplicate: false, state: 'new' }),
  );
  const byWord = new Array<OrderedGlobal | undefined>(wordCount).fill(undefined);
  for (const entry of entries) {
    const name = nameOf(entry);
    if (!name) continue;
    entry.isDuplicate = byWord[name.word.id] !== undefined;
    if (!entry.isDuplicate) byWord[name.word.id] = entry;
    else {
      const hint = entry.global.declaration.kind === 'fn' ? 'WGSL has no overloading of functions' : undefined;
      c.error(name.span, `'${name.word.text}' is already declared`, hint);
    }
  }
  const ordered: OrderedGlobal[] = [];
  const path: OrderedGlobal[] = [];
  const nextMentions: number[] = [];
  const open = (entry: OrderedGlobal): void => {
    entry.state = 'open';
    path.push(entry);
    nextMentions.push(0);
  };
  for (const root of entries) {
    if (root.state === 'new') open(root);
    while (path.length > 0) {
      const entry = path[path.length - 1];
      const { mentions } = entry.global;
      const next = nextMentions[path.length - 1]++;
      if (next === mentions.length) {
        entry.state = 'placed';
        ordered.push(entry);
        path.pop();
        nextMentions.pop();
        continue;
      }
      const named = byWord[mentions[next].word.id];
      if (!named) continue;
      if (named.state === 'open') reportCycle(c, path.slice(path.indexOf(named)), mentions[next]);
      else entry.dependencies.push(named);
      if (named.state === 'new') open(named);
    }
  }
  return ordered;
}

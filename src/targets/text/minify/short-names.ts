/**
 * Gives each name that starts with `$` the shortest one that is free.
 *
 *   fn $area($size: vec2f) { let $width = $size.x; … }   =>   fn e(t: vec2f) { let r = t.x; … }
 *
 * Every scope starts again from the first name, and hides what it does not mention, so that similar code comes out
 * alike. The letters that the rest of the text has most of go first, since gzip has the shortest codes for those.
 */
import { type Clause, eachClause, nesting, type Token } from './outline.js';

interface Named {
  /** Its mentions, and where each is, counting clauses. */
  readonly tokens: Token[];
  readonly places: number[];
  /** The first of `places` that is still ahead. */
  next: number;
}

interface Scope {
  readonly declared: Named[];
  readonly nested: Scope[];
  /** The place of its first clause, and of its last. */
  readonly start: number;
  end: number;
  /** Dawn takes a name in a `continuing` block for the one in the loop's body, though it be hidden. */
  hidesNothing?: boolean;
}

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

export function shortenNames(clauses: readonly Clause[], isReserved: (word: string) => boolean): void {
  const nameAt = nameSupply(clauses, isReserved);
  const { root, members } = resolve(clauses);
  const rename = ({ tokens }: Named, index: number): void => {
    for (const token of tokens) token.text = nameAt(index);
  };
  members.forEach(rename);
  /** By the index of a name, what it stands for now. */
  const holders: (Named | undefined)[] = [];
  const assign = (scope: Scope, outerBound: number, least: number): void => {
    const hidden = new Map<number, Named | undefined>();
    const first = scope.hidesNothing ? outerBound : least;
    let index = first;
    let waiting = 0;
    const assignNestedBefore = (place: number): void => {
      while (scope.nested[waiting]?.start < place) assign(scope.nested[waiting++], Math.max(index, outerBound), first);
    };
    for (const named of scope.declared) {
      // WGSL's module scope has no order.
      if (scope !== root) assignNestedBefore(named.places[0]);
      while (isMentioned(holders[index], named.places[0], scope.end)) {
        // Looking through every long name for one to hide would take quadratic time.
        if (++index >= LETTERS.length) index = Math.max(index, outerBound);
      }
      hidden.set(index, holders[index]);
      holders[index] = named;
      rename(named, index++);
    }
    assignNestedBefore(Infinity);
    for (const [at, named] of hidden) holders[at] = named;
  };
  assign(root, 0, 0);
}

/** Calls come in the order of `from`. */
function isMentioned(named: Named | undefined, from: number, to: number): boolean {
  if (!named) return false;
  while (named.places[named.next] < from) named.next++;
  return named.places[named.next] <= to;
}

/** No two things have one name, so each is declared wherever it is first seen. */
function resolve(clauses: readonly Clause[]): { root: Scope; members: Named[] } {
  const root: Scope = { declared: [], nested: [], start: 0, end: Infinity };
  const names = new Map<string, Named>();
  const members = new Map<string, Named>();
  const lookUp = (table: Map<string, Named>, text: string, scope?: Scope): Named => {
    let named = table.get(text);
    if (!named) {
      named = { tokens: [], places: [], next: 0 };
      table.set(text, named);
      scope?.declared.push(named);
    }
    return named;
  };
  for (const { head } of clauses) {
    let depth = 0;
    for (const { text } of head) {
      depth += nesting(text);
      if (depth === 0 && text[0] === '$') lookUp(names, text, root);
    }
  }
  let place = 0;
  const visit = ({ head, body }: Clause, outer: Scope, inStruct: boolean): void => {
    const scope: Scope = body ? { declared: [], nested: [], start: place + 1, end: 0 } : outer;
    place++;
    const mentioned: Named[] = [];
    for (const [i, token] of head.entries()) {
      if (token.text[0] !== '$') continue;
      // In a struct, a type is followed by a name in GLSL, and follows `:` or `<` in WGSL.
      const [before, after] = [head[i - 1]?.text, head[i + 1]?.text];
      const isMember = before === '.' || (inStruct && (after === ':' || after === ';' || (after === '[' && i > 0)));
      const named = isMember ? lookUp(members, token.text) : lookUp(names, token.text, scope);
      named.tokens.push(token);
      named.places.push(place);
      mentioned.push(named);
    }
    if (!body) return;
    outer.nested.push(scope);
    for (const clause of body) visit(clause, scope, head[0].text === 'struct');
    // A target's compiler may move a loop's test and step into its body, so that hides nothing of them.
    const keyword = head[0].text;
    if (keyword === 'for' || keyword === 'while') for (const named of mentioned) named.places.push(place);
    if (keyword === 'continuing') scope.hidesNothing = true;
    scope.end = keyword === 'do' ? place + 1 : place;
  };
  for (const clause of clauses) visit(clause, root, false);
  return { root, members: [...members.values()] };
}

/** The names that are free, from the shortest on. */
function nameSupply(clauses: readonly Clause[], isReserved: (word: string) => boolean): (index: number) => string {
  const kept = new Set<string>();
  const counts = new Map([...LETTERS].map((letter) => [letter, 0]));
  eachClause(clauses, ({ head }) => {
    for (const [i, { text }] of head.entries()) {
      if (text[0] === '$') continue;
      if (head[i - 1]?.text !== '.') kept.add(text);
      for (const letter of text) if (counts.has(letter)) counts.set(letter, (counts.get(letter) as number) + 1);
    }
  });
  const letters = [...counts].sort((a, b) => b[1] - a[1]).map(([letter]) => letter);
  const names: string[] = [];
  let tried = 0;
  return (index) => {
    while (names.length <= index) {
      let name = '';
      for (let rest = ++tried; rest > 0; rest = Math.floor((rest - 1) / letters.length))
        name += letters[(rest - 1) % letters.length];
      if (!kept.has(name) && !isReserved(name)) names.push(name);
    }
    return names[index];
  };
}

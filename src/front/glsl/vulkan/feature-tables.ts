/** Answers the checker's questions from a list of features. Each index is built when it is first needed. */

import { getOrInsert } from '../../../ir/collections.js';
import { NONE } from '../../../ir/nodes.js';
import type { Type } from '../../../ir/types.js';
import type { Recipe } from '../../shared/recipes.js';
import { type BuiltinName, namesIn, variableOf } from '../builtins/declarations.js';
import { expandFamily, type Family, type Overload } from '../builtins/overload.js';
import type { ExtensionLayout, Extensions } from '../check/extensions.js';
import type { AddedExtension } from '../language/extensions.js';
import type { Keyword } from '../language/keywords.js';
import { wordsIn } from '../language/lists.js';
import { builtinType } from '../language/type-names.js';
import { Tok } from '../language/words.js';
import { declareModes } from './declare-modes.js';
import type { Feature, NamedSymbol } from './feature.js';

/** Holds, for each name, what the features list under it. */
class Index<Entry> {
  private entries: Map<string, Entry[]> | undefined;

  constructor(
    private readonly features: readonly Feature[],
    private readonly list: (feature: Feature, add: (name: string, entry: Entry) => void) => void,
  ) {}

  get(name: string): readonly Entry[] {
    if (!this.entries) {
      const entries = new Map<string, Entry[]>();
      for (const feature of this.features)
        this.list(feature, (key, entry) => getOrInsert(entries, key, () => []).push(entry));
      this.entries = entries;
    }
    return this.entries.get(name) ?? NONE;
  }
}

/** Two features may list one word, which either then allows. */
const anyGate = (entries: readonly { gate: string }[]): string => entries.map(({ gate }) => gate).join(' ');

export function extensionsOf(features: readonly Feature[]): Extensions {
  const extensions = new Index<AddedExtension>(
    features,
    ({ extensions, gate = '140 es310', implies, capability }, add) => {
      for (const name of extensions ? wordsIn(extensions) : NONE)
        add(name, { gate, implies: implies?.[name]?.split(' ') ?? NONE, capability });
    },
  );

  const keywords = new Index<{ gate: string; type?: Type }>(features, ({ qualifiers = [], types }, add) => {
    for (const [words, gate] of qualifiers) for (const word of wordsIn(words)) add(word, { gate });
    for (const [name, type, gate] of types?.() ?? []) add(name, { gate, type });
  });
  const typeNamed = (name: string): Type => keywords.get(name)[0]?.type ?? builtinType(name);

  const families = new Index<Family>(features, ({ functions }, add) => {
    for (const family of functions?.() ?? []) for (const name in family.recipes) add(name, family);
  });
  const expanded = new Map<string, readonly Overload[]>();
  const withOverloads = features.filter(({ overloads }) => overloads);

  const natives = new Index<Recipe>(features, ({ nativeRecipes = {} }, add) => {
    for (const name in nativeRecipes) add(name, nativeRecipes[name]);
  });

  const meanings = new Index<BuiltinName>(features, ({ inputs = [], outputs = [], constants = [] }, add) => {
    for (const row of inputs) for (const name of namesIn(row)) add(name, variableOf(row, 'input', typeNamed));
    for (const row of outputs) for (const name of namesIn(row)) add(name, variableOf(row, 'output', typeNamed));
    for (const [type, gate, values] of constants)
      for (const name in values)
        add(`gl_${name}`, { kind: 'constant', gate, type: typeNamed(type), value: values[name] });
  });

  const layouts = new Index<ExtensionLayout>(features, ({ layouts = [], modes = [] }, add) => {
    for (const [words, gate, field] of layouts) {
      for (const written of wordsIn(words)) {
        const word = written.replace('=', '');
        add(word.toLowerCase(), { gate, field: field ?? word, takesNumber: word !== written });
      }
    }
    for (const [word, gate, ...declares] of modes)
      add(word.toLowerCase(), { gate, field: word, takesNumber: false, declares });
  });

  const symbols = new Index<NamedSymbol>(features, ({ symbols = [] }, add) => {
    for (const symbol of symbols) add(symbol[0], symbol);
  });

  return {
    spaceOf(c, q, type) {
      for (const { spaceOf } of c.language.usesAdded ? features : NONE) {
        const space = spaceOf?.(c, q, type);
        if (space) return space;
      }
      return undefined;
    },
    declareBlock: (c, ...block) =>
      c.language.usesAdded && features.some(({ declareBlock }) => declareBlock?.(c, ...block)),
    symbol(c, name, span) {
      if (symbols.get(name).length === 0) return undefined;
      const [[, gate, meaning]] = symbols.get(name);
      return c.has(gate) ? meaning(c, span) : c.fail(span, `'${name}' ${c.language.explain(gate)}`);
    },
    declareModes,
    extension: (name) => extensions.get(name)[0],
    nativeRecipe: (name) => natives.get(name)[0],
    meanings: (name) => meanings.get(name),
    checkStage(...args) {
      for (const { checkStage } of features) checkStage?.(...args);
    },
    keyword(text): Keyword | undefined {
      const found = keywords.get(text);
      if (found.length === 0) return undefined;
      const { type } = found[0];
      return { kind: type ? Tok.type : Tok.qualifier, gates: [anyGate(found)], reserved: undefined, type };
    },
    layout(word) {
      const found = layouts.get(word.toLowerCase());
      return found[0] && { ...found[0], gate: anyGate(found) };
    },
    overloads(name, types) {
      const listed = families.get(name);
      let all =
        listed.length > 0
          ? getOrInsert(expanded, name, () => listed.flatMap((family) => expandFamily(name, family, typeNamed)))
          : undefined;
      for (const { overloads } of withOverloads) {
        const more = overloads?.(name, types[0], types);
        if (more) all = [...(all ?? []), ...more];
      }
      return all;
    },
  };
}

/** Overload resolution: picks the candidate that its arguments convert to most cheaply, and makes it an `Overload`. */
import type { Overload } from '../tree/overload.js';
import { conversionRank, isAbstract, NO_CONVERSION } from '../types/queries.js';
import { type Type, VOID } from '../types/types.js';
import { reject } from './conversions.js';
import { folding } from './evaluate.js';
import type { Call, Candidate, Family } from './family.js';

/** The sum of the ranks of the conversions. No two overloads of a built-in tie, or are each better in one argument. */
function costOf({ parameters }: Candidate, { types, allConstant }: Call): number {
  if (parameters.length !== types.length) return Infinity;
  let cost = 0;
  for (let i = 0; i < types.length; i++) {
    const rank = conversionRank(types[i], parameters[i]);
    if (rank === NO_CONVERSION || (!allConstant && isAbstract(parameters[i]))) return Infinity;
    cost += rank;
  }
  return cost;
}

export function bestCandidate(families: readonly Family[], call: Call, template?: Type): Candidate | undefined {
  let best: Candidate | undefined;
  let least = Infinity;
  for (const family of families) {
    for (const candidate of family.candidates(call.types, template)) {
      const cost = costOf(candidate, call);
      if (cost < least) [best, least] = [candidate, cost];
    }
  }
  return best;
}

function evaluatorOf(name: string, candidate: Candidate): Overload['evaluate'] {
  const { recipe, isConst } = candidate.meaning;
  const fold = candidate.meaning.fold ?? (isConst && recipe && folding(name, recipe, candidate));
  if (!fold) return undefined;
  return (args, span, reporter) => {
    try {
      return fold(args, candidate);
    } catch (error) {
      return reject(error, candidate.result, span, reporter);
    }
  };
}

export function overloadOf(name: string, form: Overload['form'], candidate: Candidate): Overload {
  const { parameters, result, meaning } = candidate;
  const { check } = meaning;
  return {
    name,
    form,
    parameters,
    result,
    mustUse: result !== VOID && !meaning.mayIgnore,
    extension: meaning.extension,
    stages: meaning.stages,
    constantParameters: meaning.constantParameters ?? 0,
    evaluate: evaluatorOf(name, candidate),
    check:
      check &&
      ((args, span, reporter) => {
        const message = check(args, candidate);
        if (message) reporter.rejectValue(span, message);
      }),
    recipe: meaning.recipe,
    intrinsic: meaning.intrinsic,
  };
}

/** A call with more arguments, such as a matrix's elements, is rare and would make the cache grow. */
const MOST_CACHED_ARGUMENTS = 8;

/** The types that live as long as the process, so that the cache keeps no shader alive. */
const isPredeclared = (type: Type): boolean =>
  type.scalar !== undefined || type.kind === 'texture' || type.kind === 'sampler';

/** Remembers the overloads that calls have resolved to. It is a tree with a level for each argument's type. */
export class Resolutions {
  private readonly next = new Map<Type, Resolutions>();
  private ifConstant: Overload | undefined = undefined;
  private otherwise: Overload | undefined = undefined;

  get({ types, allConstant }: Call): Overload | undefined {
    let node: Resolutions | undefined = this;
    for (let i = 0; node && i < types.length; i++) node = node.next.get(types[i]);
    return allConstant ? node?.ifConstant : node?.otherwise;
  }

  remember({ types, allConstant }: Call, overload: Overload): void {
    if (types.length > MOST_CACHED_ARGUMENTS || !types.every(isPredeclared)) return;
    let node: Resolutions = this;
    for (const type of types) {
      const next = node.next.get(type) ?? new Resolutions();
      node.next.set(type, next);
      node = next;
    }
    if (allConstant) node.ifConstant = overload;
    else node.otherwise = overload;
  }
}

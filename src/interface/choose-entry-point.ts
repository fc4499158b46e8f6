/** Chooses one of a module's entry points by its name and stage. */

export interface EntryPointChoice {
  /** The name and the stage must together match exactly one entry point. Either may be omitted. */
  readonly entryPoint?: string;
  readonly stage?: string;
}

export interface Candidate {
  readonly name: string;
  readonly stage: string;
}

export function listEntryPoints(candidates: readonly Candidate[]): string {
  return candidates.map(({ name, stage }) => `'${name}' (${stage})`).join(', ') || 'none';
}

export function chooseEntryPoint<Entry extends Candidate>(
  all: readonly Entry[],
  { entryPoint: name, stage }: EntryPointChoice,
  fail: (message: string, hint?: string) => never,
): Entry {
  const fitting = all.filter((entry) => (stage ?? entry.stage) === entry.stage && (name ?? entry.name) === entry.name);
  if (fitting.length > 1)
    fail(`the module has several entry points: ${listEntryPoints(fitting)}`, 'choose one by its name or its stage');
  const wanted = `${stage ? `${stage} ` : ''}entry point${name === undefined ? '' : ` '${name}'`}`;
  return fitting[0] ?? fail(`the module has no ${wanted}: it has ${listEntryPoints(all)}`);
}

/** The pieces of a build that a thread can be given. Each takes and gives plain data. */
import { FileCache } from '../node/includes.js';
import type { Variant } from '../node/variants/matrix.js';
import { compileGroup, FIRST_ASPECT, type Shared, type VariantCompiler } from '../node/variants/sharing.js';
import { type Outcome, runJob, type Task } from './job.js';

/** The files that were read for some variants, with their stamps. */
export class Accesses {
  readonly read = new Set<string>();
  readonly stamps = new Map<string, string>();

  add({ read, stamps }: { read: Iterable<string>; stamps: Outcome['stamps'] }): void {
    for (const path of read) this.read.add(path);
    // A file that has changed in between gets a stamp that no file has, so that `--watch` compiles again.
    for (const [path, stamp] of stamps) this.stamps.set(path, (this.stamps.get(path) ?? stamp) === stamp ? stamp : '?');
  }
}

/** The variants of one task share the files that they read. */
function compilerFor({ job, flags }: Task, accesses: Accesses): VariantCompiler<Outcome> {
  const cache = new FileCache();
  const run = (task: Task): Outcome => {
    const outcome = runJob(task, cache);
    accesses.add(outcome);
    return outcome;
  };
  return {
    fingerprint: (variant, aspect) => run({ job, flags, variant, aspect }).fingerprint,
    compile: (variant) => run({ job, flags, variant }),
  };
}

interface Tasks {
  job(task: Task): Outcome;
  fingerprints(task: Task & { items: readonly Variant[] }): Batch<string | undefined>;
  groups(task: Task & { items: readonly (readonly Variant[])[] }): Batch<Shared<Outcome>>;
}

export interface Batch<Result> {
  results: Result[];
  accesses: Pick<Accesses, 'read' | 'stamps'>;
}

export type TaskName = keyof Tasks;
export type TaskInput<Name extends TaskName> = Parameters<Tasks[Name]>[0];
export type TaskResult<Name extends TaskName> = ReturnType<Tasks[Name]>;

const TASKS: { [Name in TaskName]: (input: TaskInput<Name>) => TaskResult<Name> } = {
  job: (task) => runJob(task),
  fingerprints(task) {
    const accesses = new Accesses();
    const { fingerprint } = compilerFor(task, accesses);
    return { results: task.items.map((variant) => fingerprint(variant, FIRST_ASPECT)), accesses };
  },
  groups(task) {
    const accesses = new Accesses();
    const compiler = compilerFor(task, accesses);
    return { results: task.items.flatMap((group) => compileGroup(group, compiler)), accesses };
  },
};

export function runTask<Name extends TaskName>(name: Name, input: TaskInput<Name>): TaskResult<Name> {
  return TASKS[name](input);
}

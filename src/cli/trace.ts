/** `--print-after` and `--stats`, for people who work on the optimizer. */
import type { Command } from 'commander';
import type { Module } from '../ir/module.js';
import { printModule } from '../ir/print.js';
import { walkModule } from '../ir/walk.js';
import { loadedConfig } from '../node/config.js';
import { each } from './arguments.js';
import type { CompileFlags } from './compile-flags.js';
import { passNamed } from './pass-names.js';
import { table } from './report.js';

export interface TraceFlags {
  printAfter?: string[];
  stats?: boolean;
}

export function addTraceFlags(command: Command): Command {
  return command
    .optionsGroup('Looking inside:')
    .option('--print-after <pass>', "print the IR after a pass, or after 'all'", each(String))
    .hook('preAction', () => {
      const { printAfter, config } = command.opts<TraceFlags & CompileFlags>();
      const { passes = [], targets } = loadedConfig(config);
      // Only running a user's target would show which passes it has, so any name may be one of them.
      const own = [...passes.map(({ name }) => name), ...((targets && printAfter) ?? [])];
      command.setOptionValue(
        'printAfter',
        printAfter?.map((name) => passNamed(name, own)),
      );
    })
    .option('--stats', 'print the instructions and time of each pass, and the rules that fired');
}

interface Hooks {
  afterPass?(name: string, module: Module): void;
  onRule?(text: string): void;
}

/** Collects the trace of one shader. The trace so far is available even if the compilation fails. */
export class Trace {
  private readonly parts: string[] = [];
  private readonly passes = [['pass', 'instructions', 'change', 'ms']];
  private readonly rules = new Map<string, number>();
  private instructions = 0;
  private start = 0;
  private total = 0;

  constructor(
    private readonly shader: string,
    private readonly flags: TraceFlags,
  ) {}

  get text(): string {
    if (this.passes.length === 1) return this.parts.join('\n');
    const rules = [...this.rules].sort(([, a], [, b]) => b - a).map(([rule, times]) => [`${times}`, rule]);
    return [
      ...this.parts,
      `${this.shader}:`,
      ...table([...this.passes, ['total', `${this.instructions}`, '', this.total.toFixed(2)]]),
      ...(rules.length > 0 ? table([['fired', 'rule'], ...rules]) : ['  no rule fired']),
    ].join('\n');
  }

  follow<Result>(compile: (hooks: Hooks) => Result): Result {
    const { stats, printAfter } = this.flags;
    if (!stats && !printAfter) return compile({});
    this.start = performance.now();
    const result = compile({
      afterPass: (name, module) => this.afterPass(name, module),
      onRule: (rule) => this.rules.set(rule, (this.rules.get(rule) ?? 0) + 1),
    });
    this.note('back-end');
    for (const name of printAfter ?? []) {
      const ran = name === 'all' || this.parts.includes(this.heading(name));
      if (!ran) this.parts.push(`// ${this.shader}: ${name} does not run for this target with these flags`);
    }
    return result;
  }

  private heading(pass: string): string {
    return `// ${this.shader} after ${pass}`;
  }

  /** Records a finished pass. The time spent here is not counted towards any pass. */
  private afterPass(name: string, module: Module): void {
    this.note(name, module);
    if (this.flags.printAfter?.some((wanted) => wanted === name || wanted === 'all'))
      this.parts.push(this.heading(name), printModule(module));
    this.start = performance.now();
  }

  private note(name: string, module?: Module): void {
    if (!this.flags.stats) return;
    const time = performance.now() - this.start;
    const before = this.instructions;
    if (module) {
      this.instructions = 0;
      walkModule(module, () => this.instructions++);
    }
    const change = this.instructions - before;
    this.total += time;
    this.passes.push([name, `${this.instructions}`, change > 0 ? `+${change}` : `${change || ''}`, time.toFixed(2)]);
  }
}

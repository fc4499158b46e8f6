/** `tepui prove`: has Z3 check a user's rules. The prover is loaded only once the command runs. */
import type { Command } from 'commander';
import { loadRules } from '../node/config.js';
import { ruleText } from '../opt/rules/rule.js';
import { wholeNumber } from './arguments.js';
import { ExitCode } from './report.js';

interface ProveFlags {
  effort?: number;
}

export function addProveCommand(program: Command): void {
  program
    .command('prove')
    .description('prove algebraic rules of your own with Z3, or find counterexamples')
    .argument('<files...>', 'JavaScript modules that export rules, as a config file does')
    .option('--effort <factor>', 'multiply the number of steps that Z3 may take on a claim', wholeNumber(1, 1000))
    .action(prove);
}

async function prove(paths: string[], { effort = 1 }: ProveFlags): Promise<void> {
  const rules = [];
  for (const path of paths) rules.push(...(await loadRules(path)));
  const judge = await (await import('../prove/index.js')).startProver(effort);
  const counts = { proved: 0, conditional: 0, false: 0, unproved: 0 };
  for (const { descriptor } of rules) {
    const { kind, reasons } = judge(descriptor);
    counts[kind]++;
    console.log([`${kind}: ${ruleText(descriptor)}`, ...reasons].join('\n  '));
  }
  const tally = Object.entries(counts).flatMap(([kind, count]) => (count > 0 ? `${count} ${kind}` : []));
  console.log(`${rules.length} ${rules.length === 1 ? 'rule' : 'rules'}: ${tally.join(', ')}`);
  if (counts.false + counts.unproved > 0) process.exitCode = ExitCode.invalidInput;
}

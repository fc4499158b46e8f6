// Compares the package's public types with the recorded report. With --record, it records them anew.
import { readFileSync, writeFileSync } from 'node:fs';
import { createPatch } from 'diff';
import { apiReport } from './declarations.js';

const RECORDED = 'scripts/tepui.api.md';

const report = apiReport();
// The only public classes are errors. Any other is the compiler's own, such as `Inst`, and brings most of it along.
const leaked = [...report.matchAll(/^(?:export )?class (?!\w+Error\b)(\w+)/gm)].map(([, name]) => name);
if (leaked.length > 0) throw new Error(`a public type refers to the compiler's own classes: ${leaked.join(', ')}`);
if (process.argv.includes('--record')) writeFileSync(RECORDED, report);
const recorded = readFileSync(RECORDED, 'utf8');
if (recorded !== report) {
  console.error(createPatch(RECORDED, recorded, report, 'recorded', 'now'));
  console.error("The public types have changed. If you meant that, run 'npm run api -- --record'.");
  process.exitCode = 1;
}

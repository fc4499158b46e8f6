/** Runs files in piglit's format through `tepui test`, and reads the verdict on each from what the command prints. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { TestResult } from '../src/shader-test/run.js';
import { COMMAND } from './packed.js';

const TIMEOUT_MS = 300_000;
/** Each process warms up anew, so it takes many files, but no more than fit a command line. */
const MOST_FILES = 3000;

/** Gives the verdicts that one process reaches, in order. If it dies or hangs, the file that it was at fails. */
async function runProcess(args: readonly string[], files: readonly string[]): Promise<TestResult[]> {
  const child = spawn(process.execPath, [...args, ...files], { stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  const watchdog = setTimeout(() => child.kill('SIGKILL'), TIMEOUT_MS);
  let complaints = '';
  child.stderr.on('data', (chunk) => {
    complaints = (complaints + chunk).slice(-2000);
  });
  const verdicts: { status: TestResult['status']; lines: string[] }[] = [];
  for await (const line of createInterface({ input: child.stdout })) {
    const status = (['pass', 'fail', 'skip'] as const).find(
      (word) => line === `${word.toUpperCase()} ${files[verdicts.length]}`,
    );
    if (status) {
      verdicts.push({ status, lines: [] });
      watchdog.refresh();
    } else if (line.startsWith('  ')) verdicts.at(-1)?.lines.push(line.slice(2));
  }
  const [code, signal] = await closed;
  clearTimeout(watchdog);
  if (verdicts.length < files.length)
    verdicts.push({ status: 'fail', lines: [`the process ended with ${signal ?? code}`, complaints] });
  return verdicts.map(({ status, lines }) => ({ status, message: lines.join('\n') }));
}

/** `command` is what Node runs in place of the packed `tepui test`. A GPU driver may take its process down with it. */
export async function runShaderTests(
  files: readonly string[],
  flags: readonly string[],
  command: readonly string[] = [COMMAND, 'test'],
): Promise<TestResult[]> {
  const results: TestResult[] = [];
  while (results.length < files.length)
    results.push(...(await runProcess([...command, ...flags], files.slice(results.length).slice(0, MOST_FILES))));
  return results;
}

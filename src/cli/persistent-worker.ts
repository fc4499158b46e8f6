/**
 * Bazel's persistent worker protocol, in its JSON form (https://bazel.build/remote/creating). Each line of standard input
 * is a request with the arguments of one build, and is answered by a line with its exit code and all that it printed.
 * Requests are served in turn, and nothing that one has read is kept for the next.
 */
import { spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { STRINGS } from '../driver/option-checks.js';
import { runCommandLine } from './command-line.js';
import { hasConfig, isBuild, WORKER_FLAG } from './command-name.js';
import { COMMANDS } from './commands.js';
import { ExitCode } from './report.js';

/** Bazel leaves out a field that has its default value. */
interface WorkRequest {
  arguments?: string[];
  requestId?: number;
  /** The folder that the request's paths start from, if the worker is shared by sandboxed actions. */
  sandboxDir?: string;
  cancel?: boolean;
}

interface WorkResponse {
  exitCode: number;
  output: string;
}

function parseRequest(line: string): WorkRequest | undefined {
  try {
    const request: WorkRequest = JSON.parse(line);
    return line.trimStart().startsWith('{') && STRINGS.accepts(request.arguments ?? []) ? request : undefined;
  } catch {
    return undefined;
  }
}

/** Runs a build with its printing diverted, since standard output carries the protocol. */
async function runHere(args: readonly string[]): Promise<WorkResponse> {
  const chunks: Uint8Array[] = [];
  const streams = [process.stdout, process.stderr].map((stream) => ({ stream, write: stream.write }));
  for (const { stream } of streams) stream.write = (chunk: string | Uint8Array) => chunks.push(Buffer.from(chunk)) > 0;
  try {
    await runCommandLine(args, COMMANDS);
    return { exitCode: Number(process.exitCode ?? 0), output: Buffer.concat(chunks).toString() };
  } finally {
    process.exitCode = undefined;
    for (const { stream, write } of streams) stream.write = write;
  }
}

/** A process never imports a module twice, so it would go on using a config that has since been edited. */
function runInNewProcess(args: readonly string[]): WorkResponse {
  const command = [...process.execArgv, process.argv[1], ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: Infinity });
  return { exitCode: status ?? ExitCode.internalError, output: `${stdout}${stderr}` };
}

const refusal = (reason: string): WorkResponse => ({ exitCode: ExitCode.wrongCall, output: `error: ${reason}\n` });

async function answer(args: readonly string[], folder: string): Promise<WorkResponse> {
  if (!isBuild(args)) return refusal('a persistent worker runs only compile and check');
  const lasting = args.find((arg) => arg === '--watch' || arg === WORKER_FLAG);
  if (lasting) return refusal(`${lasting} would never answer the request`);
  if (args.some((arg, i) => (arg === '-' && args[i - 1] !== '-o') || /^\/dev\/(std(in|out)|fd\/[01])$/.test(arg)))
    return refusal("a persistent worker's standard input and output belong to Bazel: name a file");
  const home = process.cwd();
  try {
    process.chdir(folder);
    return hasConfig(args) ? runInNewProcess(args) : await runHere(args);
  } catch (error) {
    return refusal((error as Error).message);
  } finally {
    process.chdir(home);
  }
}

/** Serves requests until standard input ends. The arguments of each follow those that the worker was started with. */
export async function serve(startup: readonly string[]): Promise<void> {
  const common = startup.filter((arg) => arg !== WORKER_FLAG);
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim() === '') continue;
    const request = parseRequest(line);
    if (!request) {
      console.error('error: expected a work request as a line of JSON: set "requires-worker-protocol": "json"');
      process.exitCode = ExitCode.wrongCall;
      process.stdin.destroy();
      return;
    }
    // The request that is cancelled has been answered already.
    if (request.cancel) continue;
    const response = await answer([...common, ...(request.arguments ?? [])], request.sandboxDir || '.');
    process.stdout.write(`${JSON.stringify({ ...response, requestId: request.requestId ?? 0 })}\n`);
  }
}

/** The path `-`, which stands for standard input or standard output. */
import { isStream } from '../node/files.js';

export const STANDARD_STREAM = '-';

/** The name of an input in messages. */
export function inputName(path: string): string {
  return path === STANDARD_STREAM ? '<stdin>' : path;
}

/** Reads all of standard input if `path` stands for that. Any other input is read when it is needed. */
export async function standardInputFor(path: string): Promise<Uint8Array | undefined> {
  return path === STANDARD_STREAM ? Buffer.concat(await process.stdin.toArray()) : undefined;
}

/** Whether an output is a file that gets replaced, as opposed to a stream that is written to. */
export function isFilePath(path: string): boolean {
  return path !== STANDARD_STREAM && !isStream(path);
}

/** The frames that `tepui render` draws: which they are, the names of their files, and writing them. */
import { OptionError } from '../driver/options.js';
import { extensionOf, makeFolderFor } from '../node/files.js';
import { refuse, wholeNumber } from './arguments.js';
import { writeOutputs } from './cpu-outputs.js';
import type { CpuFlags } from './cpu-shader.js';
import type { Progress } from './report.js';
import { STANDARD_STREAM } from './streams.js';
import type { ValueTraceFlags } from './value-trace.js';

export interface FrameFlags extends CpuFlags, ValueTraceFlags {
  output?: string;
  size?: [width: number, height: number];
  time?: number;
  frames?: number[];
  fps?: number;
}

export const DEFAULT_SIZE: [width: number, height: number] = [640, 360];

const MOST_FRAMES = 10 ** 6;

/** Frames that come faster than this are written together, so that signals are seldom held and released. */
const WRITE_INTERVAL_MS = 50;

/** Matches the frame number in an output's name, as ffmpeg writes it: `%d`, or `%04d` for four digits. */
const FRAME_NUMBER = /%(0\d)?d/g;

/** Parses `first..last`. A single number gives no `last`. */
export function rangeFrom(text: string): [first: number, last: number | undefined] {
  const [first, last] = text.split(/(?:\.\.|-)(.*)/s, 2).map(wholeNumber(0, MOST_FRAMES));
  return last < first ? refuse('That is no frame at all.') : [first, last];
}

export function framesFrom(text: string): number[] {
  const [first, last] = rangeFrom(text);
  const [start, length] = last === undefined ? [0, first] : [first, last - first + 1];
  return length > 0 ? Array.from({ length }, (_, i) => start + i) : refuse('That is no frame at all.');
}

/** Returns the name of each frame's file. There are none if only a trace is wanted. */
export function frameFiles({ output, trace, frames = [0] }: FrameFlags, extensions = ['png']): string[] {
  if (!output && !trace) throw new OptionError('pass -o FILE.png for the picture, or --trace X,Y for one pixel');
  if (!output) return [];
  const files = frames.map((frame) =>
    output.replace(FRAME_NUMBER, (_, digits = 0) => `${frame}`.padStart(+digits, '0')),
  );
  if (output === STANDARD_STREAM) {
    if (trace) throw new OptionError('the trace goes to standard output, so -o must name a file');
    if (process.stdout.isTTY) throw new OptionError('a PNG is not text: pass the name of a file, or pipe it');
  } else if (!extensions.includes(extensionOf(output)))
    throw new OptionError(`the output ${output} must end in .${extensions.join(' or .')}`);
  else if (files[0] === files[1])
    throw new OptionError('several frames need %d in the name of the output, as in frame%04d.png');
  return files;
}

/** Writes what `draw` gives for the index of each frame. If it throws, the frames before are still written. */
export async function writeFrames(
  { frames = [0] }: FrameFlags,
  files: readonly string[],
  progress: Progress,
  draw: (index: number) => Promise<Uint8Array | undefined>,
): Promise<void> {
  const unwritten: [string, Uint8Array][] = [];
  let lastWrite = -Infinity;
  try {
    for (const i of frames.keys()) {
      const file = files[i];
      if (file && file !== STANDARD_STREAM) makeFolderFor(file);
      const bytes = await draw(i);
      if (!bytes) continue;
      if (file !== STANDARD_STREAM) unwritten.push([file, bytes]);
      // Waiting for the write lets a slow reader pace the frames. A closed pipe ends the rendering.
      else if (await new Promise((resolve) => process.stdout.write(bytes, resolve))) return;
      if (performance.now() - lastWrite >= WRITE_INTERVAL_MS) {
        await writeOutputs(unwritten.splice(0));
        lastWrite = performance.now();
      }
      progress.advance(file);
    }
  } finally {
    progress.clear();
    await writeOutputs(unwritten);
  }
}

/** `tepui render`: fills a picture with a fragment shader, on the CPU. */

import type { Command } from 'commander';
import type { TextureData } from '../cpu/bindings.js';
import { OptionError } from '../driver/options.js';
import { extensionOf, makeFolderFor } from '../node/files.js';
import { cellsOf } from '../reflect/cells.js';
import type { UniformValue } from '../reflect/uniforms.js';
import { finiteNumber, refuse, wholeNumber } from './arguments.js';
import {
  addCpuFlags,
  bindingsFromFlags,
  blamingFlags,
  type CpuFlags,
  type CpuShader,
  openShader,
  refuseToOverwrite,
  uniformPlace,
  writeOutputs,
} from './cpu-shader.js';
import { pngFrom } from './png.js';
import { Progress } from './report.js';
import { sizeFrom } from './textures.js';
import { addValueTraceFlags, printTrace, type ValueTraceFlags } from './value-trace.js';

interface Flags extends CpuFlags, ValueTraceFlags {
  output?: string;
  size?: [width: number, height: number];
  time?: number;
  frames?: number[];
  fps?: number;
}

const MOST_FRAMES = 10 ** 6;

/** Frames that come faster than this are written together, so that signals are seldom held and released. */
const WRITE_INTERVAL_MS = 500;

/** Matches the frame number in an output's name, as ffmpeg writes it: `%d`, or `%04d` for four digits. */
const FRAME_NUMBER = /%(0\d)?d/g;

function framesFrom(text: string): number[] {
  const [first, last] = text.split(/(?:\.\.|-)(.*)/s, 2).map(wholeNumber(0, MOST_FRAMES));
  const [start, length] = last === undefined ? [0, first] : [first, last - first + 1];
  return length > 0 ? Array.from({ length }, (_, i) => start + i) : refuse('That is no frame at all.');
}

function rateFrom(text: string): number {
  return finiteNumber(text) > 0 ? finiteNumber(text) : refuse('It must be more than 0.');
}

export function addRenderCommand(program: Command): void {
  const command = program
    .command('render')
    .description('draw a fragment shader on the CPU, to a PNG file')
    .argument('<file>', "GLSL with main or Shadertoy's mainImage; WGSL or WESL; or SPIR-V")
    .option('-o, --output <file.png>', 'with %d or %04d for the number of the frame; - for standard output')
    .option('--size <WxH>', 'in pixels; 640x360 by default', sizeFrom)
    .option('--time <seconds>', 'the time of frame 0', finiteNumber)
    .option('--frames <first..last>', 'a range of frames, or how many', framesFrom)
    .option('--fps <rate>', 'frames a second; 60 by default', rateFrom);
  addValueTraceFlags(command, 'x,y', 'this pixel, from the top left').option('--json', 'print the trace as JSON');
  addCpuFlags(command).action(render);
}

/** The uniforms that Shadertoy, glslViewer and GLSL Sandbox set for each frame, as far as the shader has them. */
function frameUniforms(
  { reflection }: CpuShader,
  frame: number,
  { size: [width, height], time: start, fps }: Required<Pick<Flags, 'size' | 'time' | 'fps'>>,
  textures: Readonly<Record<string, TextureData>>,
): Record<string, UniformValue> {
  const time = start + frame / fps;
  const channels = [0, 1, 2, 3].map((i) => textures[`iChannel${i}`]);
  const values: [names: string, scalars: number[]][] = [
    ['iResolution u_resolution resolution', [width, height, 1]],
    ['iTime u_time time', [time]],
    ['iFrame u_frame', [frame]],
    ['iTimeDelta u_delta', [1 / fps]],
    ['iFrameRate', [fps]],
    ['iSampleRate', [44100]],
    // A picture does not depend on when it is made, so the day is always the first of 1970. Months count from 0.
    ['iDate', [1970, 0, 1, time]],
    ['iChannelResolution', channels.flatMap((one) => (one ? [one.width, one.height ?? 1, one.depth ?? 1] : [0, 0, 0]))],
  ];
  return Object.fromEntries(
    values.flatMap(([names, scalars]) =>
      names.split(' ').flatMap((name) => {
        const place = uniformPlace(reflection, name);
        const length = place ? [...cellsOf(place)].length : Infinity;
        return length <= scalars.length ? [[name, scalars.slice(0, length)]] : [];
      }),
    ),
  );
}

async function render(path: string, flags: Flags): Promise<void> {
  const { output = '', frames = [0], size = [640, 360], time = 0, fps = 60 } = flags;
  const files = frames.map((frame) =>
    output.replace(FRAME_NUMBER, (_, digits = 0) => `${frame}`.padStart(+digits, '0')),
  );
  if (!output) {
    if (!flags.trace) throw new OptionError('pass -o FILE.png for the picture, or --trace X,Y for one pixel');
  } else if (output === '-') {
    if (flags.trace) throw new OptionError('the trace goes to standard output, so -o must name a file');
    if (process.stdout.isTTY) throw new OptionError('a PNG is not text: pass the name of a file, or pipe it');
  } else if (extensionOf(output) !== 'png') throw new OptionError(`the output is a PNG, so ${output} must end in .png`);
  else if (files[0] === files[1])
    throw new OptionError('several frames need %d in the name of the output, as in frame%04d.png');

  const opened = await openShader(path, 'fragment', flags);
  const given = await bindingsFromFlags(opened, flags);
  if (output) refuseToOverwrite(opened, files);
  const [width, height] = size;
  const progress = new Progress(frames.length);
  const unwritten: [string, Uint8Array][] = [];
  let lastWrite = performance.now();
  try {
    for (const [i, frame] of frames.entries()) {
      const uniforms = { ...frameUniforms(opened, frame, { size, time, fps }, given.textures), ...given.uniforms };
      await printTrace(opened.shader, flags, { ...given, width, height, uniforms, pixel: flags.trace ?? [] });
      if (!output) continue;
      if (output !== '-') makeFolderFor(files[i]);
      const { data } = await blamingFlags(() => opened.shader.render({ ...given, width, height, uniforms }));
      const png = await pngFrom(width, height, data);
      if (output !== '-') unwritten.push([files[i], png]);
      // Waiting for the write lets a slow reader pace the frames. A closed pipe ends the rendering.
      else if (await new Promise((resolve) => process.stdout.write(png, resolve))) return;
      progress.advance(files[i]);
      if (performance.now() - lastWrite < WRITE_INTERVAL_MS) continue;
      await writeOutputs(unwritten.splice(0));
      lastWrite = performance.now();
    }
  } finally {
    progress.clear();
    await writeOutputs(unwritten);
  }
}

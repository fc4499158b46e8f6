/** `tepui render`: fills a picture with a fragment shader, on the CPU. */

import type { Command } from 'commander';
import type { TextureData } from '../cpu/bindings.js';
import { clockUniforms, sizeOf } from '../cpu/shadertoy/uniforms.js';
import { pngFrom } from '../node/png.js';
import { isShadertoyProject } from '../node/shadertoy/index.js';
import { cellsOf } from '../reflect/cells.js';
import type { UniformValue } from '../reflect/uniforms.js';
import { finiteNumber, refuse } from './arguments.js';
import { bindingsFromFlags, uniformPlace } from './cpu-bindings.js';
import { refuseToOverwrite } from './cpu-outputs.js';
import { addCpuFlags, blamingFlags, type CpuShader, openShader } from './cpu-shader.js';
import { DEFAULT_SIZE, type FrameFlags, frameFiles, framesFrom, writeFrames } from './frames.js';
import { renderShadertoy } from './render-shadertoy.js';
import { Progress } from './report.js';
import { addShadertoyFlags, refuseShadertoyFlags, type ShadertoyFlags } from './shadertoy-flags.js';
import { sizeFrom } from './textures.js';
import { addValueTraceFlags, printTrace } from './value-trace.js';

function rateFrom(text: string): number {
  return finiteNumber(text) > 0 ? finiteNumber(text) : refuse('It must be more than 0.');
}

export function addRenderCommand(program: Command): void {
  const command = program
    .command('render')
    .description('draw a fragment shader on the CPU, to a PNG file')
    .argument('<file>', "GLSL with main or mainImage; WGSL or WESL; SPIR-V; or a Shadertoy project's folder or JSON")
    .option('-o, --output <file.png>', 'with %d or %04d for the number of the frame; - for standard output')
    .option('--size <WxH>', 'in pixels; 640x360 by default', sizeFrom)
    .option('--time <seconds>', 'the time of frame 0', finiteNumber)
    .option('--frames <first..last>', 'a range of frames, or how many', framesFrom)
    .option('--fps <rate>', 'frames a second; 60 by default', rateFrom);
  addValueTraceFlags(command, 'x,y', 'this pixel, from the top left').option('--json', 'print the trace as JSON');
  addShadertoyFlags(addCpuFlags(command)).action(render);
}

/** The uniforms that Shadertoy, glslViewer and GLSL Sandbox set for each frame, as far as the shader has them. */
function frameUniforms(
  { reflection }: CpuShader,
  frame: number,
  { size: [width, height], ...clock }: Required<Pick<FrameFlags, 'size' | 'time' | 'fps'>>,
  textures: Readonly<Record<string, TextureData>>,
): Record<string, UniformValue> {
  const timed = clockUniforms(frame, clock);
  const values: [names: string, scalars: number[]][] = [
    ...Object.entries(timed),
    ['iResolution u_resolution resolution', [width, height, 1]],
    ['u_time time', timed.iTime],
    ['u_frame', timed.iFrame],
    ['u_delta', timed.iTimeDelta],
    ['iChannelResolution', [0, 1, 2, 3].flatMap((i) => sizeOf(textures[`iChannel${i}`]))],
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

async function render(path: string, flags: ShadertoyFlags): Promise<void> {
  if (isShadertoyProject(path)) return renderShadertoy(path, flags);
  refuseShadertoyFlags(flags);
  const { frames = [0], size = DEFAULT_SIZE, time = 0, fps = 60 } = flags;
  const files = frameFiles(flags);
  const opened = await openShader(path, 'fragment', flags);
  const given = await bindingsFromFlags(opened, flags);
  refuseToOverwrite(opened.inputs, files);
  const [width, height] = size;
  await writeFrames(flags, files, new Progress(frames.length), async (i) => {
    const uniforms = { ...frameUniforms(opened, frames[i], { size, time, fps }, given.textures), ...given.uniforms };
    await printTrace(opened.shader, flags, { ...given, width, height, uniforms, pixel: flags.trace ?? [] });
    if (!flags.output) return undefined;
    const { data } = await blamingFlags(() => opened.shader.render({ ...given, width, height, uniforms }));
    return pngFrom(width, height, data);
  });
}

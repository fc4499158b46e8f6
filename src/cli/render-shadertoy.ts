/** `tepui render` for a Shadertoy project, whose frames depend on all the frames before them. */
import { ShadertoyPlayer } from '../cpu/shadertoy/player.js';
import { titleOf } from '../cpu/shadertoy/project.js';
import { OptionError } from '../driver/options.js';
import { F32 } from '../ir/types.js';
import { extensionOf } from '../node/files.js';
import { includeFrom } from '../node/includes.js';
import { pngFrom } from '../node/png.js';
import { type Replacement, readShadertoy } from '../node/shadertoy/index.js';
import { parseChannel } from '../node/shadertoy/outline.js';
import type { Pair } from './arguments.js';
import { optionsFromFlags } from './compile-flags.js';
import { uniformsFromFlags } from './cpu-bindings.js';
import { refuseToOverwrite } from './cpu-outputs.js';
import { blamingFlags, engineOptions } from './cpu-shader.js';
import { DEFAULT_SIZE, frameFiles, writeFrames } from './frames.js';
import { npyFrom } from './npy.js';
import { Progress, printDiagnostics } from './report.js';
import { heldAt, passNamed, type ShadertoyFlags } from './shadertoy-flags.js';
import { printTrace } from './value-trace.js';

/** Parses `--texture iChannel0=a.png`, which is for the image, or `--texture buffer-a.iChannel0=a.png`. */
function replacementOf([key, value]: Pair<string>): Replacement {
  const [, title = 'image', index] = /^(?:(.+)\.)?iChannel([0-3])$/.exec(key) ?? [];
  const pass = passNamed(title);
  if (!pass || !index) throw new OptionError(`'${key}' is no channel: write iChannel0, or buffer-a.iChannel0`);
  return [pass, Number(index), parseChannel(value, String)];
}

/** Loads a project, and lists the files that it is made of. */
async function openProject(path: string, flags: ShadertoyFlags): Promise<[ShadertoyPlayer, string[]]> {
  const {
    size: [width, height] = DEFAULT_SIZE,
    time,
    fps,
    cubeSize,
    shader,
    media,
    texture = [],
    pass = 'image',
  } = flags;
  const read = await readShadertoy(path, { shader, mediaPaths: media }, texture.map(replacementOf));
  if (!read.project[pass]) throw new OptionError(`the project has no ${titleOf(pass)}`);
  const options = {
    ...optionsFromFlags({ ...flags, uniform: undefined }),
    ...engineOptions(flags),
    ...{ width, height, time, fps, cubeSize },
    include: includeFrom(flags.I ?? [], (file, found) => found && read.files.push(file)),
  };
  const toy = await blamingFlags(() => new ShadertoyPlayer(read.project, options));
  printDiagnostics([...read.warnings, ...toy.diagnostics]);
  return [toy, read.files];
}

export async function renderShadertoy(path: string, flags: ShadertoyFlags): Promise<void> {
  const { frames = [0], pass = 'image' } = flags;
  const files = frameFiles(flags, pass === 'image' ? ['png'] : ['png', 'npy']);
  const [toy, inputs] = await openProject(path, flags);
  const uniforms = uniformsFromFlags({ bindings: toy.passes.flatMap(({ reflection }) => reflection.bindings) }, flags);
  refuseToOverwrite(inputs, files);
  const next = () => ({ ...heldAt(toy.frame, flags), uniforms });
  const progress = new Progress(frames[0] + frames.length);

  const draw = async (index: number): Promise<Uint8Array | undefined> => {
    while (toy.frame < frames[index]) {
      await toy.skip(next());
      progress.advance(`running up to frame ${frames[index]}`);
    }
    if (flags.trace) progress.clear();
    await printTrace(toy, flags, { ...next(), pass, pixel: flags.trace ?? [] });
    if (!flags.output) return undefined;
    const picture = await (pass === 'image' ? toy.render(next()) : toy.skip(next()).then(() => toy.buffer(pass)));
    const { width, height, data } = picture;
    return extensionOf(flags.output) === 'npy' ? npyFrom(data, F32, [height, width, 4]) : pngFrom(width, height, data);
  };
  await writeFrames(flags, files, progress, (index) => blamingFlags(() => draw(index)));
}

/** Reads a Shadertoy project from files, with its media. Nothing is ever downloaded. */
import {
  BUFFER_NAMES,
  CHANNEL_COUNT,
  type Channel,
  type ChannelPicture,
  type ChannelSource,
  PASS_NAMES,
  type PassName,
  type ShadertoyPass,
  type ShadertoyProject,
  titleOf,
} from '../../cpu/shadertoy/project.js';
import { OptionError } from '../../driver/option-checks.js';
import { getOrInsert } from '../../ir/collections.js';
import { aboutFile, CompileError, type Diagnostic } from '../../source/diagnostics.js';
import { extensionOf, statOf } from '../files.js';
import { outlineOfFolder } from './folder.js';
import { readMedia } from './media.js';
import { type ChannelOutline, type Media, type Outline, type PassOutline, SETTING_WORDS } from './outline.js';
import { outlineOfJson } from './site-json.js';

export interface ShadertoyFileOptions {
  /** The id or the name of the shader, if the JSON has several. */
  shader?: string;
  /** Where to look for the media that the JSON names, after its own folder. */
  mediaPaths?: readonly string[];
}

/** A channel that replaces the project's own. */
export type Replacement = readonly [pass: PassName, index: number, channel: ChannelOutline];

export interface ProjectFiles {
  readonly project: ShadertoyProject;
  /** Every file that has been read. */
  readonly files: string[];
  readonly warnings: readonly Diagnostic[];
}

const SOUND_SAMPLES = 512;

export function isShadertoyProject(path: string): boolean {
  return extensionOf(path) === 'json' || statOf(path)?.isDirectory() === true;
}

/** The first row is the spectrum, and the second the waveform, whose rest is half way up. */
function silence(): ChannelPicture {
  return { width: SOUND_SAMPLES, height: 2, data: new Uint8Array(2 * SOUND_SAMPLES).fill(0x80, SOUND_SAMPLES) };
}

function replace(outline: Outline, [name, index, channel]: Replacement): void {
  const { channels } = outline[name] ?? {};
  if (!channels) throw new OptionError(`the project has no ${titleOf(name)}`);
  // A file takes over the settings of the file or the video that it stands for.
  const old = channels[index];
  const inherits = typeof channel.source === 'object' && (typeof old?.source === 'object' || old?.source === 'live');
  channels[index] = { ...(inherits && old), ...channel, line: undefined };
}

function hintFor({ name, paths }: Media): string {
  if (paths.length > 1) return `tepui downloads nothing: save it as ${paths[1]}, or give the channel another file`;
  if (name.includes(',')) return `the settings that may follow a comma are ${SETTING_WORDS.join(', ')}`;
  return 'a channel is Buffer A to D, Cube A, keyboard, none, or a local file';
}

export async function readShadertoy(
  path: string,
  { shader, mediaPaths = [] }: ShadertoyFileOptions,
  replacements: readonly Replacement[] = [],
): Promise<ProjectFiles> {
  const isFolder = statOf(path)?.isDirectory();
  const outline = isFolder ? outlineOfFolder(path) : outlineOfJson(path, shader, mediaPaths);
  for (const replacement of replacements) replace(outline, replacement);
  const files = isFolder ? Object.values(outline).map(({ fileName }) => fileName) : [path];
  const diagnostics: Diagnostic[] = [];
  const media = new Map<string, Promise<ChannelSource>>();

  const channelOf = async ({ fileName, channels }: PassOutline, index: number): Promise<Channel | undefined> => {
    if (!channels[index]) return undefined;
    const { source, shape, line = 0, ...settings } = channels[index];
    const report = (severity: Diagnostic['severity'], message: string, hint?: string): null => {
      const diagnostic = aboutFile(fileName, `iChannel${index} ${message}`, severity);
      diagnostics.push({ ...diagnostic, line, column: Math.sign(line), hint });
      return null;
    };
    if (source === 'none') return null;
    if (source === 'live') return report('error', 'is a video or a camera', 'give the channel a picture in its place');
    if (source === 'sound') {
      report('warning', 'is sound, which reads as silence');
      return { ...settings, source: silence(), flip: false };
    }
    if (typeof source === 'string') return { ...settings, source };
    const file = source.paths.find((candidate) => statOf(candidate)?.isFile());
    if (!file) return report('error', `needs the file '${source.name}', which is not found`, hintFor(source));
    return { ...settings, source: await getOrInsert(media, `${shape} ${file}`, () => readMedia(file, shape, files)) };
  };

  const passes: Partial<Record<PassName, ShadertoyPass>> = {};
  for (const name of PASS_NAMES) {
    const pass = outline[name];
    if (!pass) continue;
    const channels: (Channel | undefined)[] = [];
    for (let index = 0; index < CHANNEL_COUNT; index++) channels.push(await channelOf(pass, index));
    passes[name] = { ...pass, channels };
  }
  if (diagnostics.some(({ severity }) => severity === 'error')) throw new CompileError(diagnostics);
  const common = outline.common && { code: outline.common.code, fileName: outline.common.fileName };
  // The site runs buffers A to D as its JSON lists them, which is not always by their letters.
  const listed = Object.keys(outline).flatMap((tab) => BUFFER_NAMES.filter((name) => name === tab && name !== 'cubeA'));
  const order = isFolder ? [] : listed;
  return { project: { ...passes, common, order } as ShadertoyProject, files, warnings: diagnostics };
}

/**
 * Reads a Shadertoy project from the site's JSON. Its export and its API differ in their wrapping and in the names of
 * some fields, and both are accepted.
 */
import { dirname, join } from 'node:path';
import { BUFFER_NAMES, type BufferName, CHANNEL_COUNT, FILTERS, titleOf } from '../../cpu/shadertoy/project.js';
import { OptionError } from '../../driver/option-checks.js';
import { FileError, parseJson, readUtf8 } from '../files.js';
import { bufferNamed, type ChannelOutline, type Media, type Outline } from './outline.js';

type Fields = Partial<Record<string, unknown>>;

/** The ids of each buffer, in the export and in the API. */
const BUFFER_IDS: Record<BufferName, readonly string[]> = {
  bufferA: ['4dXGR8', '257'],
  bufferB: ['XsXGR8', '258'],
  bufferC: ['4sXGR8', '259'],
  bufferD: ['XdfGR8', '260'],
  cubeA: ['4dX3Rr', '41'],
};

const fieldsOf = (value: unknown): Fields => Object(value);
const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);
const bufferWithId = (id: unknown): BufferName | undefined =>
  BUFFER_NAMES.find((name) => BUFFER_IDS[name].includes(String(id)));

function chooseShader(path: string, json: unknown, wanted: string | undefined): Fields {
  const all = listOf([fieldsOf(json).shaders ?? json].flat())
    .map((one) => fieldsOf(one.Shader ?? one))
    .filter(({ renderpass }) => Array.isArray(renderpass));
  if (all.length === 0) throw new FileError(path, "it is no export of Shadertoy's: it has no 'renderpass'");
  const namesOf = ({ info }: Fields): unknown[] => [fieldsOf(info).id, fieldsOf(info).name];
  const fitting = all.filter((one) => wanted === undefined || namesOf(one).includes(wanted));
  if (fitting.length === 1) return fitting[0];
  const known = all.map(namesOf).map(([id, name]) => `${id} (${name})`);
  throw new OptionError(`choose a shader of ${path} by its id or name, with the option 'shader': ${known.join(', ')}`);
}

/**
 * The site names a file by its address there, such as `/media/a/0c7b.jpg`. It is looked for under `folders` alone, by
 * that path or by its last part, so that someone else's project cannot name any other file.
 */
function mediaAt(name: string, folders: readonly string[]): Media {
  const parts = name
    .replace(/^\w+:\/\/[^/]*/, '')
    .split(/[/\\]/)
    .filter((part) => !/^\.*$/.test(part));
  const tails = [parts, parts.slice(-1), ['media', ...parts.slice(-1)]];
  return { name, paths: folders.flatMap((folder) => tails.map((tail) => join(folder, ...tail))) };
}

function channelOf(
  input: Fields,
  buffer: BufferName | undefined,
  folders: readonly string[],
): ChannelOutline | undefined {
  const sampler = fieldsOf(input.sampler);
  const settings: Omit<ChannelOutline, 'source'> = {
    filter: FILTERS.find((filter) => filter === sampler.filter),
    wrap: sampler.wrap === undefined ? undefined : sampler.wrap === 'clamp' ? 'clamp' : 'repeat',
    flip: sampler.vflip === undefined ? undefined : String(sampler.vflip) === 'true',
  };
  const media = mediaAt(String(input.filepath ?? input.src ?? ''), folders);
  switch (input.ctype ?? input.type) {
    case 'buffer':
      return buffer && { ...settings, source: buffer };
    case 'cubemap':
      return buffer === 'cubeA' ? { ...settings, source: buffer } : { ...settings, source: media, shape: 'cube' };
    case 'texture':
      return { ...settings, source: media };
    case 'volume':
      return { ...settings, source: media, shape: 'volume' };
    case 'keyboard':
      return { source: 'keyboard' };
    case 'music':
    case 'musicstream':
    case 'mic':
      return { ...settings, source: 'sound' };
    case 'video':
    case 'webcam':
      return { ...settings, source: 'live' };
    default:
      return undefined;
  }
}

function tabOf({ type, name, outputs }: Fields): keyof Outline | undefined {
  if (type === 'buffer') return bufferWithId(listOf(outputs)[0]?.id) ?? bufferNamed(String(name));
  return type === 'cubemap' ? 'cubeA' : (['common', 'image'] as const).find((tab) => tab === type);
}

export function outlineOfJson(path: string, shader: string | undefined, mediaPaths: readonly string[]): Outline {
  const json = parseJson(path, readUtf8(path));
  const passes = listOf(chooseShader(path, json, shader).renderpass).filter(({ type }) => type !== 'sound');
  const writers = new Map(
    passes.flatMap((pass) => listOf(pass.outputs).map(({ id }) => [String(id), bufferNamed(tabOf(pass) ?? '')])),
  );
  const outline: Outline = {};
  for (const pass of passes) {
    const tab = tabOf(pass);
    if (!tab) throw new FileError(path, `a pass of the type ${JSON.stringify(pass.type)} is none of the site's tabs`);
    if (outline[tab]) throw new FileError(path, `it has ${titleOf(tab)} twice`);
    const fileName = `${path} (${titleOf(tab)})`;
    if (typeof pass.code !== 'string') throw new FileError(fileName, "it has no 'code'");
    const inputs = listOf(pass.inputs);
    const stray = inputs.find(({ channel }) => !/^[0-3]$/.test(String(channel)));
    if (stray) throw new FileError(fileName, `an input's channel is ${JSON.stringify(stray.channel)}, and not 0 to 3`);
    const channels = Array.from({ length: CHANNEL_COUNT }, (_, i): ChannelOutline => {
      const input = inputs.findLast(({ channel }) => String(channel) === `${i}`);
      if (!input) return { source: 'none' };
      const buffer = writers.get(String(input.id)) ?? bufferWithId(input.id);
      const channel = channelOf(input, buffer, [dirname(path), ...mediaPaths]);
      if (!channel) throw new FileError(fileName, `cannot tell what iChannel${i} reads`);
      return channel;
    });
    outline[tab] = { code: pass.code, fileName, channels };
  }
  if (!outline.image) throw new FileError(path, 'it has no Image pass');
  return outline;
}

/**
 * Reads a Shadertoy project from a folder with a file for each tab. A pass describes its channels in comments, so that
 * its text can be pasted into the site as it is:
 *
 *     // iChannel0 = Buffer A, nearest, repeat
 */
import { basename, isAbsolute, join } from 'node:path';
import { CHANNEL_COUNT, titleOf } from '../../cpu/shadertoy/project.js';
import { entriesOf, FileError, readUtf8 } from '../files.js';
import { type Outline, type PassOutline, parseChannel, tabNamed } from './outline.js';

const CHANNEL_COMMENT = /^\s*\/\/\s*iChannel(\d+)\s*=(.*)$/;

function channelsIn(code: string, path: string, folder: string): PassOutline['channels'] {
  const channels: PassOutline['channels'] = [];
  for (const [i, text] of code.split(/\r\n?|\n/).entries()) {
    const [, number, value] = CHANNEL_COMMENT.exec(text) ?? [];
    if (!number) continue;
    if (+number >= CHANNEL_COUNT) throw new FileError(path, 'the channels are iChannel0 to iChannel3', i + 1);
    if (channels[+number]) throw new FileError(path, `iChannel${number} is described twice`, i + 1);
    const pathOf = (name: string): string => (isAbsolute(name) ? name : join(folder, name.replaceAll('\\', '/')));
    channels[+number] = { ...parseChannel(value, pathOf), line: i + 1 };
  }
  return channels;
}

export function outlineOfFolder(folder: string): Outline {
  const outline: Outline = {};
  for (const { path, isFolder } of entriesOf(folder)) {
    const [, stem = ''] = /^(.+?)(\.(glsl|frag|fs|fsh))+$/i.exec(basename(path)) ?? [];
    const name = tabNamed(stem);
    if (!name || isFolder) continue;
    if (outline[name]) throw new FileError(path, `${outline[name].fileName} is ${titleOf(name)} too`);
    const code = readUtf8(path);
    outline[name] = { code, fileName: path, channels: name === 'common' ? [] : channelsIn(code, path, folder) };
  }
  if (!outline.image) throw new FileError(folder, 'a folder is a Shadertoy project, and this one has no image.glsl');
  return outline;
}

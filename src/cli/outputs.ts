/** The files and streams that a job writes, each with its final content. */
import { type BuildFlags, type Job, OUTPUT_KINDS, type Outcome } from './job.js';
import { type Content, withChecksum } from './overwriting.js';
import { isFilePath } from './streams.js';

export interface Output {
  kind: (typeof OUTPUT_KINDS)[number];
  path: string;
  content: Content;
}

export const isFile = ({ path }: Output): boolean => isFilePath(path);

export function outputsOf(
  job: Pick<Job, 'outputs'>,
  { contents }: Pick<Outcome, 'contents'>,
  flags: BuildFlags,
): Output[] {
  return OUTPUT_KINDS.flatMap((kind) => {
    const [path, content] = [job.outputs[kind], contents[kind]];
    if (path === undefined || content === undefined) return [];
    const isShaderText =
      kind === 'code' && (flags.product === 'text' || ['wgsl', 'glsl-es'].includes(flags.target ?? ''));
    const output = { kind, path, content };
    const isAssembly = kind === 'code' && flags.S && !isShaderText;
    if (!(isShaderText || isAssembly) || !isFile(output)) return output;
    return { ...output, content: withChecksum(content as string, flags.minify, isAssembly ? ';' : '//') };
  });
}

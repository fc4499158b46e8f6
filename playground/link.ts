/** A shader and its settings as the part of a link after `#`, which no server is sent. */
import { STAGES, type Stage } from '../src/ir/interface.js';

export interface Sketch {
  /** GLSL or WGSL, which the text itself tells apart. */
  source: string;
  /** The stage of GLSL. */
  stage: Stage;
  /** For WGSL, the entry point that is drawn, and that targets other than WGSL compile. */
  entryPoint?: string;
  optimize: boolean;
  minify: boolean;
}

/** A short link can unpack to a thousand times its size. */
const MOST_BYTES = 4 * 2 ** 20;

/** zlib's format ends in a checksum, so a link that is cut or changed is known to be. */
const FORMAT = 'deflate';

export async function pack(sketch: Sketch): Promise<string> {
  const stream = new Blob([JSON.stringify(sketch)]).stream().pipeThrough(new CompressionStream(FORMAT));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Throws an error whose message is for the visitor. */
export async function unpack(packed: string): Promise<Sketch> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll('-', '+').replaceAll('_', '/')), (byte) => byte.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream(FORMAT)).pipeThrough(limit);
    const { source, stage, entryPoint, optimize, minify } = await new Response(stream).json();
    const chosen = typeof entryPoint === 'string' && { entryPoint };
    if (typeof source === 'string' && STAGES.includes(stage))
      return { source, stage, ...chosen, optimize: optimize !== false, minify: minify === true };
  } catch {
    if (size > MOST_BYTES) throw new Error('This link holds more than 4 MiB, which is the most that one may.');
  }
  throw new Error('This link is damaged, so its shader cannot be read. It may have been cut short.');
}

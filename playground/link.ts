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

/** How the sketch is shown. A link may lack any of this, and the page ignores a name that it does not know. */
export interface View {
  tab?: string;
  /** The target whose reflection and passes are shown. */
  target?: string;
  pass?: string;
  backend?: string;
  /** The uniforms whose controls have been moved, by path. */
  values?: Record<string, number[]>;
  /** For a compute shader, the numbers of workgroups, and by name what buffers start with. */
  groups?: number[];
  fills?: Record<string, string>;
}

type Test = (value: unknown) => boolean;

const isString: Test = (value) => typeof value === 'string';
const isNumbers: Test = (value) => Array.isArray(value) && value.every(Number.isFinite);
const recordOf =
  (test: Test): Test =>
  (value) =>
    value instanceof Object && Object.values(value).every(test);

const OPTIONAL_FIELDS: Record<keyof View | 'entryPoint', Test> = {
  entryPoint: isString,
  tab: isString,
  target: isString,
  pass: isString,
  backend: isString,
  values: recordOf(isNumbers),
  groups: isNumbers,
  fills: recordOf(isString),
};

/** A short link can unpack to a thousand times its size. */
const MOST_BYTES = 4 * 2 ** 20;

/** zlib's format ends in a checksum, so a link that is cut or changed is known to be. */
const FORMAT = 'deflate';

export async function pack(sketch: Sketch & View): Promise<string> {
  const stream = new Blob([JSON.stringify(sketch)]).stream().pipeThrough(new CompressionStream(FORMAT));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Throws an error whose message is for the visitor. */
export async function unpack(packed: string): Promise<Sketch & View> {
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
    const { source, stage, optimize, minify, ...rest } = await new Response(stream).json();
    const fields = Object.entries(OPTIONAL_FIELDS).flatMap(([name, test]) =>
      test(rest[name]) ? [[name, rest[name]]] : [],
    );
    if (typeof source === 'string' && STAGES.includes(stage))
      return { source, stage, optimize: optimize !== false, minify: minify === true, ...Object.fromEntries(fields) };
  } catch {
    if (size > MOST_BYTES) throw new Error('This link holds more than 4 MiB, which is the most that one may.');
  }
  throw new Error('This link is damaged, so its shader cannot be read. It may have been cut short.');
}

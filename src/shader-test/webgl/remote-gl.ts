/** A proxy for a WebGL 2 context in a browser. Calls are queued, and sent as one batch when a result is needed. */
import type { Browser, Page } from 'playwright-core';
import { Failure } from '../verdict.js';
import { launchChromium } from './node-chromium.js';
import { type ActiveUniform, type Batch, type Call, type Operand, type Reply, runBatch } from './page.js';

type Method = keyof WebGL2RenderingContext;
type Made = { readonly made: number };

export interface LinkedProgram extends Pick<Reply, 'uniforms' | 'blocks' | 'attributes'> {
  readonly handle: Made;
}

const COLOR_ATTACHMENT = 0x8ce0;

/** One of WebGL's constants. */
export function GL(name: keyof WebGL2RenderingContext): Operand {
  return { constant: name };
}

export function typed(data: ArrayBufferView): Operand {
  const base64 = Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString('base64');
  return { base64, view: data.constructor.name };
}

/** How many scalars one element of a uniform has. */
export function scalarCount({ type }: ActiveUniform): number {
  const [, kind, first = 1, second = kind === 'MAT' ? first : 1] = /(VEC|MAT)(\d)(?:x(\d))?/.exec(type) ?? [];
  return Number(first) * Number(second);
}

export class RemoteGl {
  private calls: Call[] = [];
  /** The method that deletes each object made since the last `reset`, or undefined if it needs none. */
  private made: (string | undefined)[] = [];

  private constructor(
    private readonly browser: Browser,
    private readonly page: Page,
  ) {}

  static async open(): Promise<RemoteGl> {
    const browser = await launchChromium();
    return new RemoteGl(browser, await browser.newPage());
  }

  call(method: Method, ...args: Operand[]): void {
    this.calls.push([method, args]);
  }

  /** Queues a call, and returns a reference to its result that later calls can take as an argument. */
  make(method: Method, ...args: Operand[]): Made {
    const made = this.made.push(method.startsWith('create') ? method.replace('create', 'delete') : undefined) - 1;
    this.calls.push([method, args, made]);
    return { made };
  }

  /** Deletes every object made since the last reset. */
  reset(): void {
    this.call('useProgram', null);
    for (const [made, method] of this.made.entries()) if (method) this.call(method as Method, { made });
    this.made = [];
  }

  /** Links the shaders and uses them, or only compiles a lone one. */
  async link(sources: { vertex?: string; fragment?: string }): Promise<LinkedProgram> {
    const handle = this.make('createProgram');
    for (const [stage, source] of Object.entries(sources)) {
      if (source === undefined) continue;
      const shader = this.make('createShader', GL(stage === 'vertex' ? 'VERTEX_SHADER' : 'FRAGMENT_SHADER'));
      this.call('shaderSource', shader, source);
      this.call('compileShader', shader);
      this.call('attachShader', handle, shader);
    }
    const isWhole = sources.vertex !== undefined && sources.fragment !== undefined;
    if (isWhole) this.call('linkProgram', handle);
    const reply = await this.flush({ program: handle.made });
    if (isWhole) this.call('useProgram', handle);
    return { ...reply, handle };
  }

  /** Makes a framebuffer to draw to, with a colour attachment of each format. */
  openWindow(width: number, height: number, formats: readonly Method[]): void {
    this.call('bindFramebuffer', GL('FRAMEBUFFER'), this.make('createFramebuffer'));
    for (const [i, format] of formats.entries()) {
      const buffer = this.make('createRenderbuffer');
      this.call('bindRenderbuffer', GL('RENDERBUFFER'), buffer);
      this.call('renderbufferStorage', GL('RENDERBUFFER'), GL(format), width, height);
      this.call('framebufferRenderbuffer', GL('FRAMEBUFFER'), COLOR_ATTACHMENT + i, GL('RENDERBUFFER'), buffer);
    }
    this.call(
      'drawBuffers',
      formats.map((_, i) => COLOR_ATTACHMENT + i),
    );
    this.call('viewport', 0, 0, width, height);
    this.call('bindVertexArray', this.make('createVertexArray'));
  }

  /** Makes a buffer, and leaves it bound. */
  buffer(target: Method, data: ArrayBufferView): Made {
    const buffer = this.make('createBuffer');
    this.call('bindBuffer', GL(target), buffer);
    this.call('bufferData', GL(target), typed(data), GL('STATIC_DRAW'));
    return buffer;
  }

  /** Sets a uniform. `words` holds the bits of each scalar. */
  setUniform({ handle }: LinkedProgram, { name, type }: ActiveUniform, words: Uint32Array<ArrayBuffer>): void {
    const location = this.make('getUniformLocation', handle, name);
    const [, kind, size = 1] = /(VEC|MAT)(.*)/.exec(type) ?? [];
    const floats = new Float32Array(words.buffer);
    if (kind === 'MAT') this.call(`uniformMatrix${size}fv` as Method, location, false, typed(floats));
    else if (type.startsWith('FLOAT')) this.call(`uniform${size}fv` as Method, location, typed(floats));
    else if (/^UNSIGNED_INT(_VEC\d)?$/.test(type)) this.call(`uniform${size}uiv` as Method, location, typed(words));
    else this.call(`uniform${size}iv` as Method, location, typed(new Int32Array(words.buffer)));
  }

  /** Reads an attachment as RGBA, bottom row first. The channels are bytes, or floats if `float` is set. */
  async readPixels(width: number, height: number, float = false, attachment = 0): Promise<ArrayBuffer> {
    this.call('readBuffer', COLOR_ATTACHMENT + attachment);
    const runs = Buffer.from((await this.flush({ pixels: { width, height, float } })).runs, 'base64');
    const words = new Uint32Array(width * height * (float ? 4 : 1));
    for (let i = 0, start = 0; i < runs.length; i += 8) {
      const end = start + runs.readUInt32LE(i + 4);
      words.fill(runs.readUInt32LE(i), start, end);
      start = end;
    }
    return words.buffer;
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  /** Sends the queued calls to the page. They go as JSON text, which is much faster than passing objects. */
  private async flush(questions: Omit<Batch, 'calls'>): Promise<Reply> {
    const batch = JSON.stringify({ calls: this.calls, ...questions });
    this.calls = [];
    const reply: Reply = JSON.parse(await this.page.evaluate(runBatch, batch));
    if (reply.error) throw new Failure(`WebGL reports: ${reply.error.replaceAll('\0', '').trim()}`);
    return reply;
  }
}

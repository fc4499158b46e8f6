/**
 * A script that is loaded through V8's code cache. The cache holds only the functions that have run, so it is trained
 * by the user's own builds: it is written again after one that takes a new route, or is much larger than any before.
 */
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { CacheFile } from './cache-file.js';
import type { Scale } from './scale.js';
import type { Workload } from './workload.js';

/** For each route, the size in bytes of the largest build that has trained the cache. */
type Training = Record<string, number>;

/** A build trains the cache if it is so many times as large as the last that did. */
const GROWTH = 4;

/** A larger build would add code that is rarely needed, and that every run would have to load. */
const ENOUGH_BYTES: Record<Scale, number> = { small: 16_000, large: 250_000 };

/** The file holds V8's data, then the training as JSON, then the length of that data. */
function pack(code: Buffer, training: Training): Buffer {
  const length = Buffer.alloc(4);
  length.writeUint32LE(code.length);
  return Buffer.concat([code, Buffer.from(JSON.stringify(training)), length]);
}

function unpack(bytes: Buffer): { code: Buffer; training: Training } {
  const length = bytes.readUint32LE(bytes.length - 4);
  return { code: bytes.subarray(0, length), training: JSON.parse(bytes.toString('utf8', length, bytes.length - 4)) };
}

export class CachedScript {
  private readonly script: Script;
  private readonly file: CacheFile | undefined;
  private readonly training: Training;

  /** The script must be ASCII. */
  constructor(
    filename: string,
    private readonly scale: Scale,
  ) {
    const source = readFileSync(filename);
    this.file = CacheFile.for(source, scale);
    const bytes = this.file?.read();
    const cached = bytes && unpack(bytes);
    this.script = new Script(source.toString('latin1'), { filename, cachedData: cached?.code });
    // V8 rejects a cache that was made under other flags.
    this.training = cached && !this.script.cachedDataRejected ? cached.training : {};
  }

  run(): unknown {
    return this.script.runInThisContext();
  }

  wouldLearnFrom({ routes, bytes }: Workload): boolean {
    const isNew = (route: string): boolean => {
      const trained = this.training[route];
      return trained === undefined || (trained < ENOUGH_BYTES[this.scale] && bytes > GROWTH * trained);
    };
    return routes.some(isNew) && this.file?.isWritable() === true;
  }

  /** Saves the code that was loaded from the cache, and all that has been compiled since. */
  save({ routes, bytes }: Workload): void {
    for (const route of routes) this.training[route] = Math.max(bytes, this.training[route] ?? 0);
    this.file?.write(pack(this.script.createCachedData(), this.training));
  }
}

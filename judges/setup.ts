/** What the judges share: the outside test files, the outside tools, and a way to keep score. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Stage } from '../src/index.js';

/** Judges run from the root of the repository. */
export const SHARED = resolve('../shared');

/** Where `judges/install.sh` put Mesa and the Khronos tools. */
export const PREFIX = resolve(process.env.TEPUI_JUDGES || '.judges');

/** A file under the prefix. A judge that is missing is a failure, never a skip. */
export function installed(path: string): string {
  const file = join(PREFIX, path);
  if (!existsSync(file)) throw new Error(`${file} is missing: run judges/install.sh`);
  return file;
}

/** Makes Vulkan, and so Dawn, run on Mesa's software driver. Call it before opening a device. */
export function useLavapipe(): void {
  const folder = installed('share/vulkan/icd.d');
  process.env.VK_ICD_FILENAMES = join(folder, readdirSync(folder).find((name) => name.startsWith('lvp_icd')) as string);
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  // Debian's older Mesa would cut the index of a shared cache short while this one has it mapped: a bus error.
  process.env.MESA_SHADER_CACHE_DIR = join(PREFIX, 'shader-cache');
}

/** Makes Dawn run on the software driver that comes with Debian's Chromium. Call it before opening a device. */
export function useSwiftShader(): void {
  process.env.VK_ICD_FILENAMES = '/usr/lib/chromium/vk_swiftshader_icd.json';
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
}

export interface CorpusFile {
  /** From the corpus folder. */
  path: string;
  file: string;
  language: 'glsl' | 'spirv';
  dialect: string;
  stage: Stage;
  web: boolean;
  bench: boolean;
}

export function corpus(language: CorpusFile['language']): CorpusFile[] {
  const rows = readFileSync(join(SHARED, 'corpus/MANIFEST.tsv'), 'utf8').trim().split('\n').slice(1);
  return rows
    .map((row) => row.split('\t'))
    .filter((row) => row[1] === language)
    .map(([path, , dialect, stage, , , web, bench]) => ({
      ...{ path, file: join(SHARED, 'corpus', path), language, dialect, stage: stage as Stage },
      ...{ web: web === 'yes', bench: bench === 'yes' },
    }));
}

/** The GLSL shaders that use modern Vulkan. Their paths start in `corpus/vulkan`. */
export function vulkanCorpus(): Pick<CorpusFile, 'path' | 'file' | 'stage'>[] {
  const folder = join(SHARED, 'corpus/vulkan');
  const rows = readFileSync(join(folder, 'MANIFEST.tsv'), 'utf8').trim().split('\n').slice(1);
  return rows
    .map((row) => row.split('\t'))
    .map(([path, stage]) => ({ path, file: join(folder, path), stage: stage as Stage }));
}

const OPENGL = ['--target-env=opengl', '-fauto-map-locations', '-fauto-bind-uniforms'];

/** What glslc needs for each dialect of the corpus. */
export const GLSLC_FLAGS: Record<string, string[]> = {
  vulkan: ['--target-env=vulkan1.1'],
  opengl: OPENGL,
  es: [...OPENGL, '-std=310es'],
};

export interface Case {
  name: string;
  file: string;
  text: string;
  stage: Stage;
  /** The header's `// key: value` lines. */
  header: Map<string, string>;
  /** Of a value case: the words at binding 0, and those that binding 1 must end up with. */
  input?: Uint32Array;
  output?: Uint32Array;
}

const CASE_STAGES: Record<string, Stage> = { comp: 'compute', vert: 'vertex', frag: 'fragment' };

export function cases(set = 'cases'): Case[] {
  const folder = join(SHARED, set);
  return readdirSync(folder)
    .filter((name) => CASE_STAGES[name.slice(-4)])
    .map((name) => {
      const file = join(folder, name);
      const text = readFileSync(file, 'utf8');
      const header = new Map([...text.matchAll(/^\/\/ (\w+): (.*)$/gm)].map(([, key, value]) => [key, value.trim()]));
      const [input, output] = ['in', 'out']
        .map((key) => header.get(key))
        .map((words) => (words ? Uint32Array.from(words.split(/\s+/), Number) : undefined));
      return { name, file, text, stage: CASE_STAGES[name.slice(-4)], header, input, output };
    });
}

/** Counts checks, prints those that fail, and sets the exit code. */
export class Score {
  private passed = 0;
  private failed = 0;

  /** `action` fails by throwing. */
  async check(name: string, action: () => unknown): Promise<boolean> {
    try {
      await action();
      this.passed++;
      return true;
    } catch (error) {
      console.log(`FAIL ${name}: ${(error as Error).message}`);
      this.failed++;
      return false;
    }
  }

  finish(judge: string): void {
    console.log(`${judge}: ${this.passed} passed, ${this.failed} failed`);
    if (this.failed > 0 || this.passed === 0) process.exitCode = 1;
  }
}

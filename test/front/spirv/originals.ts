/** The sound modules that mutations start from. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, type Stage } from '../../../src/index.js';
import { isShaderName, stageOf } from '../../../src/node/stages.js';
import { randomProgram } from '../../support/random-program.js';
import { irToSpirv } from '../../support/run-ir.js';
import { VULKAN_FOLDERS } from '../../support/vulkan-folders.js';
import { computeShader, fragmentShader } from './assemble.js';
import { IMAGE_USES, PROGRAMS } from './programs.js';

/** Longer ones take more time, and show nothing that the short ones do not. */
const MOST_WORDS = 4000;
const RANDOM_PROGRAMS = 6;

export function ownShaders(folders = VULKAN_FOLDERS): { file: string; stage: Stage }[] {
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  return files.filter(isShaderName).map((file) => ({ file, stage: stageOf(file) }));
}

/** By name: those that are assembled by hand, and what tepui writes for our own shaders and for random control flow. */
export function originals(): Map<string, Uint32Array> {
  const modules = new Map(Object.entries(PROGRAMS).map(([name, program]) => [name, computeShader(program)]));
  modules.set('image uses', fragmentShader(IMAGE_USES));
  for (const { file, stage } of ownShaders()) {
    const options = { target: 'spirv', stage, vulkan: '1.2' } as const;
    modules.set(file, compile(readFileSync(file, 'utf8'), options).code);
  }
  for (let seed = 0; seed < RANDOM_PROGRAMS; seed++)
    modules.set(`random program ${seed}`, irToSpirv(randomProgram(seed)));
  return new Map([...modules].filter(([, words]) => words.length <= MOST_WORDS));
}

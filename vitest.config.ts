import { fileURLToPath } from 'node:url';
import { configDefaults, defineConfig } from 'vitest/config';

/** These replace modules, so each needs a process of its own. The rest share a warm compiler. */
const APART = ['test/cpu/simd/threads.test.ts', 'test/shader-test/spirv.test.ts'];

export default defineConfig({
  // The examples import the package by its name.
  resolve: { alias: { 'tepui/ir': fileURLToPath(new URL('src/library/index.ts', import.meta.url)) } },
  test: {
    testTimeout: 120_000,
    // The built command keeps its code cache here, and not in the user's home.
    env: { XDG_CACHE_HOME: fileURLToPath(new URL('node_modules/.cache', import.meta.url)) },
    maxWorkers: '100%',
    projects: [
      {
        extends: true,
        test: {
          name: 'shared',
          include: ['test/**/*.test.ts'],
          exclude: [...configDefaults.exclude, ...APART],
          isolate: false,
        },
      },
      { extends: true, test: { name: 'isolated', include: APART } },
    ],
  },
});

/** The package's entries: each becomes `dist/<name>.js`. `exports` and `bin` in package.json name all but the worker. */
export const ENTRIES = {
  index: 'src/index.ts',
  cpu: 'src/cpu/index.ts',
  webgpu: 'src/webgpu/index.ts',
  babylon: 'src/babylon/index.ts',
  plugin: 'src/plugin/index.ts',
  cli: 'src/cli/main.ts',
  'cli-worker': 'src/cli/worker.ts',
};

import { build } from 'esbuild';

/**
 * Each entry becomes `<name>.js`. `exports` and `bin` in package.json name all but the worker. The library and the
 * command line are bundled apart: esbuild makes a chunk for each set of entries, so the commands would cut the compiler
 * into a dozen files, and each file delays an import by more than a millisecond.
 */
const BUNDLES: Record<string, Record<string, string>> = {
  library: {
    index: 'src/index.ts',
    cpu: 'src/cpu/index.ts',
    ir: 'src/library/index.ts',
    webgpu: 'src/webgpu/index.ts',
    babylon: 'src/babylon/index.ts',
    plugin: 'src/plugin/index.ts',
  },
  cli: { cli: 'src/cli/main.ts', 'cli-worker': 'src/cli/worker.ts' },
};

/** Writes the package's JavaScript and its source maps. Nothing is renamed but local variables, and no code is rewritten. */
export async function bundle(outdir: string): Promise<void> {
  for (const [name, entryPoints] of Object.entries(BUNDLES)) {
    await build({
      entryPoints,
      outdir,
      bundle: true,
      // Shared code goes in chunks, so that there is one CompileError whichever entry threw it.
      splitting: true,
      chunkNames: `${name}-[name]-[hash]`,
      format: 'esm',
      platform: 'neutral',
      target: 'es2022',
      packages: 'external',
      external: ['node:*'],
      // Minified code loads a tenth sooner. Lines stay short, so that a stack trace does not print a whole file.
      minify: true,
      lineLimit: 200,
      // The maps point into src/, which the package ships.
      sourcemap: true,
      sourcesContent: false,
      logLevel: 'warning',
    });
  }
}

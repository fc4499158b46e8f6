/**
 * The package's types. TypeScript declares every file of src/, and API Extractor then keeps what the public entries
 * reach: one file for each entry, and one report of them all.
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig, type IConfigFile } from '@microsoft/api-extractor';
import { PUBLIC_ENTRIES } from './bundle.js';

/** Calls `use` with a folder that has the declarations of all of src/, and then removes the folder. */
function withDeclarations<Result>(use: (folder: string) => Result): Result {
  mkdirSync('dist', { recursive: true });
  const folder = resolve(mkdtempSync('dist/declarations-'));
  try {
    const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
    execFileSync(process.execPath, [join(typescript, 'bin/tsc'), '--outDir', folder], { stdio: 'inherit' });
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const inFolder = (source: string, extension: string): string => source.replace(/^src(.*)\.ts$/, `.$1${extension}`);

function configFor(entry: string, outputs: Pick<IConfigFile, 'apiReport' | 'dtsRollup'>): ExtractorConfig {
  const compilerOptions = { module: 'nodenext', lib: ['es2023', 'dom'], types: [], strict: true, skipLibCheck: true };
  return ExtractorConfig.prepare({
    configObject: {
      projectFolder: resolve(),
      mainEntryPointFilePath: entry,
      compiler: { overrideTsconfig: { compilerOptions, files: [entry] }, skipLibCheck: true },
      newlineKind: 'lf',
      ...outputs,
    },
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve('package.json'),
  });
}

function extract(config: ExtractorConfig, compilerState?: CompilerState): void {
  const { succeeded } = Extractor.invoke(config, {
    compilerState,
    localBuild: true,
    messageCallback(message) {
      message.handled = message.logLevel !== 'error';
    },
  });
  if (!succeeded) throw new Error(`API Extractor failed on ${config.mainEntryPointFilePath}`);
}

export function writeDeclarations(outdir: string): void {
  withDeclarations((folder) => {
    const configs = Object.entries(PUBLIC_ENTRIES).map(([name, source]) =>
      configFor(join(folder, inFolder(source, '.d.ts')), {
        dtsRollup: { enabled: true, untrimmedFilePath: resolve(outdir, `${name}.d.ts`) },
      }),
    );
    const additionalEntryPoints = configs.map(({ mainEntryPointFilePath }) => mainEntryPointFilePath);
    const state = CompilerState.create(configs[0], { additionalEntryPoints });
    for (const config of configs) extract(config, state);
  });
}

/** Returns the report: a namespace for each entry, and every type that those reach, without comments. */
export function apiReport(): string {
  return withDeclarations((folder) => {
    const all = join(folder, 'all-entries.d.ts');
    const lines = Object.entries(PUBLIC_ENTRIES).map(
      ([name, source]) => `export * as tepui_${name.replaceAll('-', '_')} from '${inFolder(source, '.js')}';\n`,
    );
    writeFileSync(all, lines.join(''));
    const folders = { reportFolder: folder, reportTempFolder: join(folder, 'report') };
    extract(
      configFor(all, {
        apiReport: { enabled: true, reportFileName: 'all', includeForgottenExports: true, ...folders },
      }),
    );
    const report = readFileSync(join(folder, 'all.api.md'), 'utf8').replace(/^ *\/\/.*\n/gm, '');
    // Only the names of the opcodes are public, so their numbers may change.
    return report.replace(/^(?:export )?enum Op \{[^}]*/m, (names) => names.replace(/ = \d+/g, ''));
  });
}

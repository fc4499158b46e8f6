/** The library's first use: a fresh process or page loads a compiler, and compiles some shaders to WGSL once each. */
import { openChromium } from './chromium.js';
import { acceptedBy, inWorker, PEERS, peersFor } from './in-worker.js';
import {
  type BenchFile,
  benchSet,
  COMPARISON_COLUMNS,
  comparison,
  type Duration,
  inTurns,
  LANGUAGES,
  type Language,
  samplesOf,
} from './samples.js';
import { printTable } from './table.js';

type Measure = (compiler: string, files: BenchFile[]) => Duration | Promise<Duration>;

/** tepui alone on the whole set, and then beside each peer on the shaders that the peer takes. */
async function printFirstUse(
  where: string,
  peers: readonly string[],
  measure: Measure,
  languages: readonly Language[],
): Promise<void> {
  const rows = [['', 'peer', 'shaders', ...COMPARISON_COLUMNS]];
  for (const language of languages) {
    const title = LANGUAGES[language];
    const all = benchSet(language);
    for (const peer of [undefined, ...peers.filter((name) => peersFor(language).includes(name))]) {
      const compilers = peer ? ['tepui', peer] : ['tepui'];
      for (const files of samplesOf(peer ? acceptedBy(peer, all) : all)) {
        const [ours, theirs] = await inTurns(compilers.map((compiler) => () => measure(compiler, files)));
        rows.push([`${title} to WGSL`, peer ?? '-', `${files.length}`, ...comparison(ours, theirs)]);
      }
    }
  }
  printTable(`First use in ${where}: loading the compiler, and compiling each shader once`, rows);
}

export async function firstUse(languages: readonly Language[]): Promise<void> {
  // V8's flags stay as a user has them, since Node's own code cache fits no others.
  await printFirstUse('Node', PEERS, (compiler, files) => inWorker<Duration>(compiler, 'cold', files, []), languages);
  const chromium = await openChromium();
  await printFirstUse('Chromium', ['naga'], chromium.measure, languages).finally(chromium.close);
}

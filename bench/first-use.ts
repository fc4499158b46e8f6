/** The library's first use: a fresh process or page loads a compiler, and compiles some shaders to WGSL once each. */
import { openChromium } from './chromium.js';
import { acceptedBy, inWorker, ONE_TRANSLATION, PEERS, peersFor } from './in-worker.js';
import {
  type BenchFile,
  benchSet,
  COMPARISON_COLUMNS,
  comparison,
  type Duration,
  inTurns,
  LANGUAGES,
  type Language,
  type Start,
  samplesOf,
} from './samples.js';
import { printTable } from './table.js';

type Measure = (compiler: string, start: Start, files: BenchFile[]) => Duration | Promise<Duration>;

/** tepui beside each peer, on the shaders that the peer takes. */
async function printFirstUse(
  where: string,
  peers: readonly string[],
  measure: Measure,
  languages: readonly Language[],
): Promise<void> {
  const rows = [['', 'entry', 'peer', 'shaders', ...COMPARISON_COLUMNS]];
  for (const language of languages) {
    for (const peer of peers.filter((name) => peersFor(language).includes(name))) {
      const addRows = async (start: Start, entries: string[], files: BenchFile[]): Promise<void> => {
        const [theirs, ...ours] = await inTurns([peer, ...entries].map((one) => () => measure(one, start, files)));
        for (const [i, entry] of entries.entries()) {
          const name = start === 'ready' ? `${entry}, after warmUp` : entry;
          rows.push([`${LANGUAGES[language]} to WGSL`, name, peer, `${files.length}`, ...comparison(ours[i], theirs)]);
        }
      };
      const samples = samplesOf(acceptedBy(peer, benchSet(language)));
      for (const files of samples)
        await addRows('cold', peer === 'naga' ? ['tepui', ONE_TRANSLATION] : ['tepui'], files);
      if (peer === 'naga') await addRows('ready', ['tepui'], samples[0]);
    }
  }
  printTable(`First use in ${where}: loading the compiler, and compiling each shader once`, rows);
}

export async function firstUse(languages: readonly Language[]): Promise<void> {
  // V8's flags stay as a user has them, since Node's own code cache fits no others.
  await printFirstUse(
    'Node',
    PEERS,
    (compiler, start, files) => inWorker<Duration>(compiler, start, files, []),
    languages,
  );
  const chromium = await openChromium();
  await printFirstUse('Chromium', ['naga'], chromium.measure, languages).finally(chromium.close);
}

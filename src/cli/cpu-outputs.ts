/** Writes the files of `tepui run` and `tepui render`. */
import { OptionError } from '../driver/options.js';
import { identityOf, isStream, writeOutput } from '../node/files.js';
import { type Content, refuseToLoseSource } from './overwriting.js';
import { writeBetweenSignals } from './signals.js';

import { isFilePath } from './streams.js';

/** Throws if an output would replace one of `inputs`, another output, or a shader source. */
export function refuseToOverwrite(inputs: readonly string[], outputs: readonly string[]): void {
  const taken = new Map(inputs.map((input) => [identityOf(input), `overwrite ${input}`]));
  for (const output of outputs.filter(isFilePath)) {
    const conflict = taken.get(identityOf(output));
    if (conflict) throw new OptionError(`the output ${output} would ${conflict}`);
    taken.set(identityOf(output), 'be written twice');
    refuseToLoseSource(output, '');
  }
}

/** Writes outputs that `refuseToOverwrite` has passed. */
export async function writeOutputs(outputs: readonly [path: string, content: Content][]): Promise<void> {
  const files = outputs.filter(([path]) => !isStream(path));
  await writeBetweenSignals(files.map((file) => () => writeOutput(...file)));
  for (const output of outputs) if (isStream(output[0])) writeOutput(...output);
}

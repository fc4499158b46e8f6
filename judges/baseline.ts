/**
 * A recorded result for each subject of a judge, in `judges/baselines/NAME.tsv`. A result that differs from its record
 * fails, even if it is better, so that every change shows in a commit. `TEPUI_RECORD=1` writes the records anew.
 */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';

const IS_RECORDING = process.env.TEPUI_RECORD === '1';

export class Baseline {
  private readonly file: string;
  private readonly heading: string;
  private readonly records: Map<string, string>;

  constructor(name: string) {
    this.file = `judges/baselines/${name}.tsv`;
    const [heading, ...rows] = readFileSync(this.file, 'utf8').trim().split('\n');
    this.heading = heading;
    this.records = new Map(rows.map((row) => row.split(/\t(.*)/, 2) as [string, string]));
  }

  /** Throws unless the subject has a record, and `isAlike` holds of it. By default the cells must be equal. */
  hold(subject: string, cells: readonly (string | number)[], isAlike?: (recorded: string[]) => boolean): void {
    const row = cells.join('\t');
    if (IS_RECORDING) this.records.set(subject, row);
    const recorded = this.records.get(subject);
    const holds = recorded !== undefined && (isAlike ? isAlike(recorded.split('\t')) : recorded === row);
    assert(holds, `it gives [${row}], and ${this.file} has [${recorded}]. If that is meant, run with TEPUI_RECORD=1`);
  }

  /** A run on a slice keeps the records of the other subjects. */
  close(): void {
    if (!IS_RECORDING) return;
    const rows = [...this.records].map((cells) => cells.join('\t')).sort();
    writeFileSync(this.file, `${[this.heading, ...rows].join('\n')}\n`);
  }
}

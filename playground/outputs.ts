/** The tabs on the right. Reflection and the passes are those of the target whose tab was open last. */
import { byId, choice, choose, element } from './dom.js';
import { CodeView, type Highlight } from './editor.js';
import { reflectionReport, spirvReport } from './reports.js';
import type { Output, Step, Target } from './worker/compile.js';

export const TARGETS: Record<Target, string> = { wgsl: 'WGSL', 'glsl-es': 'GLSL ES', spirv: 'SPIR-V' };
const TABS = { ...TARGETS, reflection: 'Reflection', passes: 'Passes' };
const FILES = {
  wgsl: 'shader.wgsl',
  'glsl-es': 'shader.glsl',
  spirv: 'shader.spv',
  reflection: 'shader.json',
  passes: 'shader.ir',
};

type Tab = keyof typeof TABS;

function sizeOf(code: string | Uint32Array): string {
  const bytes = typeof code === 'string' ? code.length : code.byteLength;
  return bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`;
}

export class Outputs {
  target: Target = 'wgsl';
  tab: Tab = 'wgsl';
  private readonly code = new CodeView(byId('code'));
  private readonly badges = new Map<Tab, HTMLElement>();
  private outputs: Record<Target, Output> | undefined;
  private steps: Step[] = [];
  private step = 0;
  private sourceLine = 0;
  /** What the button saves. */
  private contents: string | Uint32Array = '';

  /** `switched` hears of another tab, which may need what has not been compiled yet. */
  constructor(switched: () => void) {
    for (const [tab, title] of Object.entries(TABS) as [Tab, string][]) {
      const badge = element('small');
      const open = (): void => {
        this.tab = tab;
        if (tab in TARGETS) this.target = tab as Target;
        this.render(true);
        switched();
      };
      this.badges.set(tab, badge);
      byId('tabs').append(choice('tab', tab, open, title, badge));
    }
    choose(byId('tabs'), this.tab);
    byId('save').onclick = () => this.save();
  }

  show(outputs: Record<Target, Output> | undefined, steps: Step[] = []): void {
    const { pass } = this.steps[this.step] ?? {};
    const samePass = steps.findIndex((step) => step.pass === pass);
    if (steps[this.step]?.pass !== pass) this.step = Math.max(0, samePass);
    Object.assign(this, { outputs, steps });
    byId('passes').replaceChildren(...steps.map((step, i) => this.buttonFor(step, i)));
    choose(byId('passes'), `${this.step}`);
    this.render(false);
  }

  /** Lights up the code that a line of the source has become. */
  follow(line: number): void {
    if (line === this.sourceLine) return;
    this.sourceLine = line;
    // In one column the output is off the screen, and revealing it would scroll the source away.
    const isBeside = byId('output-pane').offsetLeft > byId('source-pane').offsetLeft;
    if (this.tab === this.target && this.outputs?.[this.target].origins)
      this.render(isBeside && this.origins().length > 0);
  }

  private origins(): Highlight[] {
    const { origins = [] } = this.outputs?.[this.target] ?? {};
    return origins.flatMap(([from, to, line]) =>
      line === this.sourceLine && to > from ? [{ from, to, className: 'origin' }] : [],
    );
  }

  private buttonFor({ pass, lines }: Step, index: number): HTMLElement {
    const count = (tag: 'ins' | 'del', sign: string, shown: string): Node | string => {
      const { length } = lines.filter(([own]) => own === sign);
      return length > 0 ? element(tag, {}, `${shown}${length}`) : '';
    };
    const open = (): void => {
      this.step = index;
      this.render(true);
    };
    return choice('pass', `${index}`, open, element('span', {}, pass), count('ins', '+', '+'), count('del', '-', '−'));
  }

  private badgeOf(tab: Tab): string {
    if (!this.outputs) return '';
    if (!(tab in TARGETS)) return tab === this.tab ? TARGETS[this.target] : '';
    const { code } = this.outputs[tab as Target];
    return code ? sizeOf(code) : 'refused';
  }

  private render(reveal: boolean): void {
    const { tab, target, outputs } = this;
    for (const [name, badge] of this.badges) badge.textContent = this.badgeOf(name);
    const { code, reflection, opcodes, assembly, failure = '' } = outputs?.[target] ?? {};
    let report: Node[] | undefined;
    this.contents = code ?? '';
    if (tab === 'passes') this.showStep(reveal);
    else if (!code || !reflection) report = failure ? [element('pre', { className: 'failure' }, failure)] : [];
    else if (tab === 'reflection') {
      report = reflectionReport(reflection, target);
      this.contents = JSON.stringify(reflection, null, 2);
    } else if (typeof code === 'string') this.code.show(code, this.origins(), reveal);
    else report = spirvReport(code, opcodes, assembly);
    byId('report').replaceChildren(...(report ?? []));
    byId('output').dataset.shows = report ? 'report' : tab === 'passes' ? 'passes' : 'code';
    byId<HTMLButtonElement>('save').disabled = this.contents === '';
  }

  private showStep(reveal: boolean): void {
    const lines = this.steps[this.step]?.lines ?? [];
    let from = 0;
    const marks = lines.flatMap(([sign, { length }]) => {
      from += length + 1;
      return sign === ' ' ? [] : [{ from: from - length - 1, className: sign === '+' ? 'added' : 'removed' }];
    });
    this.code.show(lines.map(([, text]) => text).join('\n'), marks, reveal);
    this.contents = lines.map(([sign, text]) => (sign === '-' ? '' : `${text}\n`)).join('');
  }

  private save(): void {
    const href = URL.createObjectURL(new Blob([this.contents as BlobPart]));
    element('a', { href, download: FILES[this.tab] }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

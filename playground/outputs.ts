/** The tabs on the right. Reflection and the passes are those of the target whose tab was open last. */
import { byId, choice, choose, copy, element } from './dom.js';
import { CodeView, type Highlight } from './editor.js';
import type { View } from './link.js';
import { reflectionReport, spirvSummary } from './reports.js';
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

function captionOf({ pass, lines }: Step): [pass: string, added: string, removed: string] {
  const count = (sign: string, shown: string): string => {
    const { length } = lines.filter(([own]) => own === sign);
    return length > 0 ? `${shown}${length}` : '';
  };
  return [pass, count('+', '+'), count('-', '−')];
}

export class Outputs {
  target: Target = 'wgsl';
  tab: Tab = 'wgsl';
  private readonly code = new CodeView(byId('code'));
  private readonly badges = new Map<Tab, HTMLElement>();
  private outputs: Record<Target, Output> | undefined;
  private steps: Step[] = [];
  /** The pass that the visitor has chosen. It stays chosen while an edit or another target leaves it out. */
  private pass: string | undefined;
  private sourceLine = 0;
  /** What Copy gives. Save gives the same, but for the words of SPIR-V. */
  private text = '';
  private isCurrent = false;

  /** `switched` hears of another tab or pass, which may need what has not been compiled yet. */
  constructor(private readonly switched: () => void) {
    for (const [tab, title] of Object.entries(TABS) as [Tab, string][]) {
      const badge = element('small');
      const open = (): void => {
        this.restore({ tab });
        switched();
      };
      this.badges.set(tab, badge);
      byId('tabs').append(choice('tab', tab, open, title, badge));
    }
    byId('save').onclick = () => this.save();
    byId('copy').onclick = () => copy(byId('copy'), this.text, 'Select the output, and copy it with the keyboard.');
  }

  get view(): View {
    return { tab: this.tab, target: this.target, pass: this.pass };
  }

  restore({ tab = '', target = '', pass }: View): void {
    if (Object.hasOwn(TABS, tab)) this.tab = tab as Tab;
    const named = [this.tab, target].find((name) => Object.hasOwn(TARGETS, name)) as Target | undefined;
    if (named && named !== this.target) [this.target, this.steps] = [named, []];
    this.pass = pass ?? this.pass;
    choose(byId('tabs'), this.tab);
    this.render(true);
  }

  show(outputs: Record<Target, Output> | undefined, steps: Step[] = []): void {
    const isFirstList = this.steps.length === 0 && steps.length > 0;
    Object.assign(this, { outputs, steps, isCurrent: true });
    const list = byId('passes');
    // A new list would take the keyboard's focus from the pass that has just been chosen.
    if (JSON.stringify(steps.map(captionOf)) !== list.dataset.captions) {
      list.dataset.captions = JSON.stringify(steps.map(captionOf));
      list.replaceChildren(...steps.map((step) => this.buttonFor(step)));
    }
    choose(list, this.step?.key ?? '');
    this.render(isFirstList);
    const chosen = list.querySelector<HTMLElement>('label:has(:checked)');
    if (isFirstList && chosen) list.scrollTo(chosen.offsetLeft - 40, chosen.offsetTop - 80);
  }

  /** The outputs are no longer those of the source, so they cannot be saved or copied until the next `show`. */
  outdate(): void {
    this.isCurrent = false;
    this.offerContents();
  }

  private get step(): Step | undefined {
    return this.steps.find(({ key }) => key === this.pass) ?? this.steps[0];
  }

  /** Lights up the code that a line of the source has become. */
  follow(line: number): void {
    if (line === this.sourceLine) return;
    this.sourceLine = line;
    if (this.tab === this.target && this.outputs?.[this.target].origins) this.render(this.origins().length > 0);
  }

  private origins(): Highlight[] {
    const { origins = [] } = this.outputs?.[this.target] ?? {};
    return origins.flatMap(([from, to, line]) =>
      line === this.sourceLine && to > from ? [{ from, to, className: 'origin' }] : [],
    );
  }

  private buttonFor(step: Step): HTMLElement {
    const [pass, added, removed] = captionOf(step);
    const open = (): void => {
      this.pass = step.key;
      this.render(true);
      this.switched();
    };
    const counts = [element('ins', {}, added), element('del', {}, removed)].filter(({ textContent }) => textContent);
    return choice('pass', step.key, open, element('span', {}, pass), ...counts);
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
    const { code, reflection, opcodes, assembly = '', failure = '' } = outputs?.[target] ?? {};
    let report: Node[] | undefined;
    this.text = '';
    if (tab === 'passes') this.showStep(reveal);
    else if (!code || !reflection) report = failure ? [element('pre', { className: 'failure' }, failure)] : [];
    else if (tab === 'reflection') {
      report = reflectionReport(reflection, target);
      this.text = JSON.stringify(reflection, null, 2);
    } else {
      this.text = typeof code === 'string' ? code : assembly;
      this.code.show(this.text, this.origins(), reveal);
      if (typeof code !== 'string') byId('spirv').replaceChildren(...spirvSummary(code, opcodes));
    }
    byId('report').replaceChildren(...(report ?? []));
    byId('output').dataset.shows = report ? 'report' : tab;
    this.offerContents();
  }

  private offerContents(): void {
    for (const id of ['save', 'copy']) byId<HTMLButtonElement>(id).disabled = !this.isCurrent || this.text === '';
  }

  private showStep(reveal: boolean): void {
    const lines = this.step?.lines ?? [];
    let from = 0;
    const marks = lines.flatMap(([sign, { length }]) => {
      from += length + 1;
      return sign === ' ' ? [] : [{ from: from - length - 1, className: sign === '+' ? 'added' : 'removed' }];
    });
    this.code.show(lines.map(([, text]) => text).join('\n'), marks, reveal);
    this.text = lines.map(([sign, text]) => (sign === '-' ? '' : `${text}\n`)).join('');
  }

  private save(): void {
    const contents = this.tab === 'spirv' ? this.outputs?.spirv.code : this.text;
    const href = URL.createObjectURL(new Blob([contents as BlobPart]));
    element('a', { href, download: FILES[this.tab] }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

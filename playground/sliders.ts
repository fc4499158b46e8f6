/** The controls beside the preview. */
import { element } from './dom.js';
import type { Control } from './uniforms.js';

type Maker = (control: Control, value: number[], changed: () => void) => HTMLElement[];

const laneName = ({ label, initial }: Control, lane: number): string =>
  initial.length > 1 ? `${label} ${'xyzw'[lane]}` : label;

const ranges: Maker = (control, value, changed) =>
  value.map((x, lane) => {
    const { min, max, kind } = control;
    const limits = { min: `${min}`, max: `${max}`, step: kind === 'integer' ? '1' : 'any' };
    const input = element('input', { type: 'range', ...limits, value: `${x}`, ariaLabel: laneName(control, lane) });
    const shown = element('output');
    const show = (): void => {
      shown.value = kind === 'integer' ? `${value[lane]}` : value[lane].toFixed(max - min < 20 ? 2 : 0);
    };
    input.oninput = () => {
      value[lane] = input.valueAsNumber;
      show();
      changed();
    };
    show();
    return element('div', {}, input, shown);
  });

const checkboxes: Maker = (control, value, changed) =>
  value.map((x, lane) => {
    const input = element('input', { type: 'checkbox', checked: x !== 0, ariaLabel: laneName(control, lane) });
    input.oninput = () => {
      value[lane] = Number(input.checked);
      changed();
    };
    return input;
  });

const picker: Maker = ({ label }, value, changed) => {
  const bytes = Array.from(new Uint8ClampedArray(value.map((x) => 255 * x)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  );
  const input = element('input', { type: 'color', value: `#${bytes.join('')}`, ariaLabel: label });
  input.oninput = () => {
    for (const lane of [0, 1, 2])
      value[lane] = Number.parseInt(input.value.slice(1 + 2 * lane, 3 + 2 * lane), 16) / 255;
    changed();
  };
  return [input];
};

const MAKERS: Record<Control['kind'], Maker> = { float: ranges, integer: ranges, bool: checkboxes, color: picker };

export class Sliders {
  values: Record<string, number[]> = {};
  /** A control that an edit leaves as it was keeps its row, and so its value. */
  private rows = new Map<string, { row: HTMLElement; value: number[] }>();

  constructor(
    private readonly panel: HTMLElement,
    private readonly changed: () => void,
  ) {}

  show(controls: readonly Control[]): void {
    const rows = controls.map((control) => this.rows.get(JSON.stringify(control)) ?? this.rowFor(control));
    this.rows = new Map(controls.map((control, i) => [JSON.stringify(control), rows[i]]));
    this.values = Object.fromEntries(controls.map(({ path }, i) => [path, rows[i].value]));
    this.panel.replaceChildren(...rows.map(({ row }) => row));
  }

  private rowFor(control: Control): { row: HTMLElement; value: number[] } {
    const { kind, label, path, initial } = control;
    const value = initial.map(kind === 'integer' ? Math.round : Number);
    const name = element('span', { title: path }, label);
    return { row: element('div', { className: kind }, name, ...MAKERS[kind](control, value, this.changed)), value };
  }
}

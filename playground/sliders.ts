/** The controls beside the preview. */
import { element } from './dom.js';
import type { Control } from './uniforms.js';

type Maker = (control: Control, value: number[], changed: () => void) => HTMLElement[];

const componentName = ({ label, initial }: Control, component: number): string =>
  initial.length > 1 ? `${label} ${'xyzw'[component]}` : label;

const ranges: Maker = (control, value, changed) =>
  value.map((x, component) => {
    const { min, max, kind } = control;
    const limits = { min: `${min}`, max: `${max}`, step: kind === 'integer' ? '1' : 'any' };
    const input = element('input', {
      type: 'range',
      ...limits,
      value: `${x}`,
      ariaLabel: componentName(control, component),
    });
    const shown = element('output');
    const decimals = kind === 'integer' ? 0 : Math.min(Math.max(0, 2 - Math.floor(Math.log10(max - min))), 20);
    const show = (): void => {
      shown.value = value[component].toFixed(decimals);
    };
    input.oninput = () => {
      value[component] = input.valueAsNumber;
      show();
      changed();
    };
    show();
    return element('div', {}, input, shown);
  });

const checkboxes: Maker = (control, value, changed) =>
  value.map((x, component) => {
    const input = element('input', {
      type: 'checkbox',
      checked: x !== 0,
      ariaLabel: componentName(control, component),
    });
    input.oninput = () => {
      value[component] = Number(input.checked);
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
    for (const component of [0, 1, 2])
      value[component] = Number.parseInt(input.value.slice(1 + 2 * component, 3 + 2 * component), 16) / 255;
    changed();
  };
  return [input];
};

const MAKERS: Record<Control['kind'], Maker> = { float: ranges, integer: ranges, bool: checkboxes, color: picker };

interface Row {
  control: Control;
  node: HTMLElement;
  value: number[];
}

/** Values from a link are taken only as far as the control can show them. */
function fitted({ kind, min, max, initial }: Control, saved: readonly number[] | undefined): number[] {
  if (saved?.length !== initial.length) return [...initial];
  return saved.map((x) => Math.min(Math.max(kind === 'integer' ? Math.round(x) : x, min), max));
}

export class Sliders {
  /** A control that an edit leaves as it was keeps its row, and so its value. */
  private rows = new Map<string, Row>();
  /** The values of a link, until its shader has compiled. */
  private pending: Map<string, number[]> | undefined;

  constructor(
    private readonly panel: HTMLElement,
    private readonly changed: () => void,
  ) {}

  get values(): Record<string, number[]> {
    return Object.fromEntries([...this.rows.values()].map(({ control, value }) => [control.path, value]));
  }

  /** The values that are not the shader's own. */
  get moved(): Record<string, number[]> {
    const rows = [...this.rows.values()].filter(({ control, value }) => `${value}` !== `${control.initial}`);
    return Object.fromEntries(this.pending ?? rows.map(({ control, value }) => [control.path, value]));
  }

  /** Takes the controls away. The next ones start at `moved`. */
  reset(moved: Record<string, number[]> = {}): void {
    this.show([]);
    this.pending = new Map(Object.entries(moved));
  }

  show(controls: readonly Control[]): void {
    const rows = controls.map((control) => this.rows.get(JSON.stringify(control)) ?? this.rowFor(control));
    this.rows = new Map(rows.map((row) => [JSON.stringify(row.control), row]));
    this.pending = undefined;
    this.panel.replaceChildren(...rows.map(({ node }) => node));
  }

  private rowFor(control: Control): Row {
    const { kind, label, path, problem } = control;
    const value = fitted(control, this.pending?.get(path));
    const name = element('span', { title: path }, label);
    const node = element('div', { className: kind }, name, ...MAKERS[kind](control, value, this.changed));
    if (problem) node.append(element('p', { className: 'problem' }, problem));
    return { control, node, value };
  }
}

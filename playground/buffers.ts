/** The preview of a compute shader: its buffers before and after one dispatch, and the images that it writes. */
import type { Reflection } from '../src/reflect/reflection.js';
import { byId, element } from './dom.js';
import type { View } from './link.js';
import { oneAtATime, type Remote } from './remote.js';
import type { Moment } from './uniforms.js';
import type { BufferContents, ImageContents } from './worker/compute.js';
import type { Frame, Subject } from './worker/painter.js';

/** What the field of a buffer suggests. It takes any list of numbers too. */
const FILLS = ['zeros', 'counting', 'random', '3, 1, 4, 1, 5'];

const IMAGE_SIDE = 256;

/** One workgroup, or enough of them to cover a picture if the shader writes one. */
function usualGroups({ bindings, workgroupSize: [x, y] = [1, 1, 1] }: Reflection): number[] {
  const hasImage = bindings.some(({ kind, used }) => used && kind === 'storage-texture');
  return hasImage ? [Math.ceil(IMAGE_SIDE / x), Math.ceil(IMAGE_SIDE / y), 1] : [1, 1, 1];
}

function tableOf({ isWritable, rows, omitted }: BufferContents): HTMLElement {
  const headings = isWritable ? ['', 'Before', 'After'] : ['', 'Value'];
  const body = rows.map(([path, before, after]) => {
    const cells = [path, before, after].slice(0, headings.length).map((text) => element('td', {}, text));
    return element('tr', { className: after === before ? '' : 'changed' }, ...cells);
  });
  const table = element('table', {}, element('tr', {}, ...headings.map((text) => element('th', {}, text))), ...body);
  if (omitted > 0) table.createCaption().append(`and ${omitted.toLocaleString('en')} more`);
  return table;
}

function figureOf({ name, pixels }: ImageContents): HTMLElement {
  const { width, height } = pixels;
  const canvas = element('canvas', { width, height, role: 'img', ariaLabel: name });
  canvas.getContext('2d')?.putImageData(pixels, 0, 0);
  return element('figure', {}, element('h3', {}, name), canvas);
}

export class Buffers {
  readonly rerun = oneAtATime(() => this.run());
  private readonly fields = [...byId('groups').querySelectorAll('input')];
  private subject: Subject | undefined;
  /** What the visitor has set. */
  private groups: number[] | undefined;
  private fills = new Map<string, string>();
  /** A buffer keeps its card from run to run, and so its field keeps the focus. */
  private cards = new Map<string, HTMLElement>();

  /** `changed` hears of a change to the `view`. */
  constructor(
    private readonly worker: Remote,
    private readonly valuesAt: (now: Moment) => Frame['values'],
    private readonly changed: () => void,
  ) {
    byId('dispatch').append(element('datalist', { id: 'fills' }, ...FILLS.map((fill) => new Option(fill))));
    byId('groups').oninput = () => {
      if (!this.fields.every((field) => field.validity.valid)) return;
      this.groups = this.fields.map((field) => field.valueAsNumber);
      this.rerun();
      changed();
    };
  }

  get view(): View {
    return { groups: this.groups, fills: this.fills.size > 0 ? Object.fromEntries(this.fills) : undefined };
  }

  restore({ groups, fills = {} }: View): void {
    this.groups = groups?.length === 3 && groups.every((n) => Number.isInteger(n) && n > 0) ? groups : undefined;
    this.fills = new Map(Object.entries(fills));
  }

  show(subject: Subject): void {
    this.subject = subject;
    const groups = this.groups ?? usualGroups(subject.reflection);
    for (const [axis, field] of this.fields.entries()) field.valueAsNumber = groups[axis];
    this.rerun();
  }

  clear(): void {
    this.subject = undefined;
    this.cards.clear();
    byId('buffers').replaceChildren();
    byId('dispatch-error').hidden = true;
  }

  private async run(): Promise<void> {
    const { subject, fills } = this;
    if (!subject) return;
    byId('preview-pane').ariaBusy = 'true';
    const groups = this.groups ?? usualGroups(subject.reflection);
    const grid = groups.map((count, axis) => count * (subject.reflection.workgroupSize?.[axis] ?? 1));
    const [width, height] = grid;
    const values = this.valuesAt({ seconds: 0, delta: 0, frame: 0, width, height, pointer: [0, 0, 0, 0] });
    const { buffers, images, error = '' } = await this.worker('dispatch', subject, { groups, grid, fills, values });
    if (subject !== this.subject) return;

    this.cards = new Map(buffers.map((buffer) => [buffer.name, this.cardFor(buffer)]));
    const [list, cards] = [byId('buffers'), [...this.cards.values()]];
    for (const child of [...list.children]) if (!cards.some((card) => card === child)) child.remove();
    list.prepend(...images.map(figureOf));
    list.append(...cards.filter((card) => !card.isConnected));
    Object.assign(byId('dispatch-error'), { textContent: error, hidden: error === '' });
    byId('frame').textContent = `${grid.join(' × ')} invocations on the CPU`;
    byId('preview-pane').ariaBusy = 'false';
  }

  private cardFor(buffer: BufferContents): HTMLElement {
    const card = this.cards.get(buffer.name) ?? this.emptyCard(buffer.name);
    (card.querySelector('input') as HTMLInputElement).placeholder = buffer.usualFill;
    card.lastElementChild?.replaceChildren(tableOf(buffer));
    return card;
  }

  private emptyCard(name: string): HTMLElement {
    const field = element('input', { value: this.fills.get(name) ?? '', ariaLabel: `${name} starts as` });
    field.setAttribute('list', 'fills');
    field.onchange = () => {
      if (field.value.trim() === '') this.fills.delete(name);
      else this.fills.set(name, field.value.trim());
      this.rerun();
      this.changed();
    };
    const scroller = element('div', { tabIndex: 0, role: 'region', ariaLabel: name });
    return element('article', {}, element('h3', {}, name), element('label', {}, 'starts as', field), scroller);
  }
}

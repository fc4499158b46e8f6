/** The outputs that are not code: reflection as tables, and what a SPIR-V module is made of. */
import { F32 } from '../src/ir/types.js';
import { fewestDigits } from '../src/ir/values.js';
import type { Binding, BlockMember, Reflection, StageVariable } from '../src/reflect/reflection.js';
import { element } from './dom.js';
import type { Output, Target } from './worker/compile.js';

type Cell = string | number | Node | undefined;

function table(title: string, headings: string[], rows: Cell[][]): Node[] {
  const row = (tag: 'th' | 'td', cells: Cell[]): Node =>
    element('tr', {}, ...cells.map((cell = '') => element(tag, {}, typeof cell === 'number' ? `${cell}` : cell)));
  const body = rows.slice(0, 500).map((cells) => row('td', cells));
  return rows.length > 0 ? [element('h3', {}, title), element('table', {}, row('th', headings), ...body)] : [];
}

function memberRows(members: readonly BlockMember[], prefix = '', base = 0): Cell[][] {
  return members.flatMap(({ name, type, array = [], offset, size, members: inner = [] }) => [
    [prefix + name, type + array.map(({ length }) => `[${length || ''}]`).join(''), base + offset, size],
    ...memberRows(inner, `${prefix}${name}${'[0]'.repeat(array.length)}.`, base + offset),
  ]);
}

const nameOf = ({ kind, name }: Binding): string => (kind === 'uniforms' ? 'uniforms' : name);
const dimmed = (used: boolean, name: string): Cell => (used ? name : element('span', { className: 'unused' }, name));

export function reflectionReport(reflection: Reflection, target: Target): Node[] {
  const { inputs, outputs, bindings, uniforms = [], overrides, workgroupSize, features } = reflection;
  const varyings = (title: string, list: StageVariable[]): Node[] =>
    table(
      title,
      ['Name', 'Type', 'Location'],
      list.map(({ name, type, location, used }) => [dimmed(used, name), type, location]),
    );
  const layout = (title: string, members: readonly BlockMember[]): Node[] =>
    table(title, ['Name', 'Type', 'Offset', 'Size'], memberRows(members));
  const resources = bindings.map((one) => [
    dimmed(one.used, nameOf(one)),
    'type' in one ? one.type : one.kind,
    // Where push constants stay what they are, nothing is bound.
    ...(target === 'spirv' && one.kind === 'push-constants' ? ['', ''] : [one.group, one.binding]),
  ]);
  const constants = overrides.map(({ name, type, id, key, required, default: value }) => [
    name,
    type,
    key === name ? '' : id,
    required ? '' : `${typeof value === 'number' && /^(float|f32)$/.test(type) ? fewestDigits(value, F32) : value}`,
  ]);
  return [
    ...table('Bindings', ['Name', 'Kind', 'Group', 'Binding'], resources),
    ...layout('Uniforms', uniforms),
    ...bindings.flatMap((one) => ('members' in one ? layout(`Layout of ${nameOf(one)}`, one.members) : [])),
    ...varyings('Inputs', inputs),
    ...varyings('Outputs', outputs),
    ...table('Specialization constants and overrides', ['Name', 'Type', 'Id', 'Default'], constants),
    ...table('Workgroup size', ['x', 'y', 'z'], workgroupSize ? [workgroupSize] : []),
    ...table(
      'Features',
      ['Name'],
      features.map((name) => [name]),
    ),
    element('details', {}, element('summary', {}, 'As JSON'), element('pre', {}, JSON.stringify(reflection, null, 2))),
  ];
}

/** The contents of a `details` element. */
export function spirvSummary(words: Uint32Array, opcodes: Output['opcodes'] = []): Node[] {
  const figures = [
    `SPIR-V ${words[1] >> 16}.${(words[1] >> 8) & 0xff}`,
    `${words.byteLength.toLocaleString('en')} bytes`,
    `${opcodes.reduce((sum, [, count]) => sum + count, 0).toLocaleString('en')} instructions`,
  ];
  const rows = opcodes.map(([name, count]) => [name, count, element('progress', { max: opcodes[0][1], value: count })]);
  return [element('summary', {}, figures.join(' · ')), ...table('Instructions', ['Opcode', 'Count', ''], rows)];
}

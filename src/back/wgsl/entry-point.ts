/** Writes the entry point, whose parameters are the module's inputs and whose result is its outputs. */
import type { Builtin, Stage } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { primary } from '../text/expression.js';
import { Names } from '../text/names.js';
import type { Placement } from '../text/placement.js';
import { nestedIn, type Simple, type Statement } from '../text/statements.js';
import type { Declarations } from './declarations.js';
import { WgslFunction } from './function.js';
import { isKeyword } from './reserved.js';

/** The others are the IR's names in snake case. */
const RENAMED_BUILTINS: Partial<Record<Builtin, string>> = {
  fragCoord: 'position',
  sampleId: 'sample_index',
  clipDistance: 'clip_distances',
  primitiveId: 'primitive_index',
};

function attributes({ decorations }: Variable, blends: boolean): string {
  const { builtin, location, index, interpolation, sampling, invariant } = decorations;
  if (builtin) {
    const name = RENAMED_BUILTINS[builtin] ?? builtin.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    return `${invariant && name === 'position' ? '@invariant ' : ''}@builtin(${name})`;
  }
  const kind = interpolation === 'noperspective' ? 'linear' : 'perspective';
  const how = interpolation === 'flat' ? 'flat' : sampling ? `${kind}, ${sampling}` : kind;
  return `@location(${location})${blends ? ` @blend_src(${index ?? 0})` : ''}${how === 'perspective' ? '' : ` @interpolate(${how})`}`;
}

function hintFor({ name }: Variable): string {
  return name.replace(/^gl_([A-Z])/, (_, initial: string) => initial.toLowerCase());
}

const OUTPUT_STRUCTS: Partial<Record<Stage, string>> = { vertex: 'VertexOutput', fragment: 'FragmentOutput' };

export class WgslEntryPoint extends WgslFunction {
  /** The variable that the outputs are gathered in. */
  private result = '';

  constructor(
    private readonly module: Module,
    declarations: Declarations,
    placement: Placement,
  ) {
    super(module.entry, declarations, placement);
  }

  override write(): string {
    const { module, declarations } = this;
    const inputs = module.variables.filter(({ space }) => space === 'input');
    const outputs = module.variables.filter(({ space }) => space === 'output');
    const resultType =
      outputs.length > 1 || outputs[0]?.type.kind === 'array'
        ? this.outputStruct(outputs)
        : this.soleOutput(outputs[0]);
    const params = inputs.map((input) => {
      const name = this.claim(hintFor(input));
      this.bind(input.pointer, primary(name));
      return `${attributes(input, false)} ${name}: ${declarations.type(input.type)}`;
    });
    const list = params.length > 1 ? `\n${params.map((param) => `  ${param},\n`).join('')}` : params.join('');
    const body = this.body();
    if (resultType) this.declareResult(body, resultType.name);
    return `${this.stageAttributes()}\nfn main(${list})${resultType ? ` -> ${resultType.attributes}${resultType.name}` : ''} ${this.finish(body, resultType?.name)}`;
  }

  private stageAttributes(): string {
    const { stage, modes } = this.module;
    if (stage !== 'compute') return `@${stage}`;
    const sizes = [...(modes.workgroupSize ?? [1])];
    while (sizes.length > 1 && sizes.at(-1) === 1) sizes.pop();
    const mixed =
      new Set(sizes.map((size) => (typeof size === 'number' ? undefined : size.type)).filter(Boolean)).size > 1;
    const texts = sizes.map((size) => {
      if (typeof size === 'number') return size;
      const { text } = this.declarations.size(size);
      return mixed ? `u32(${text})` : text;
    });
    return `@compute @workgroup_size(${texts.join(', ')})`;
  }

  private soleOutput(output: Variable | undefined): { name: string; attributes: string } | undefined {
    if (!output) return undefined;
    this.result = this.claim(hintFor(output));
    this.bind(output.pointer, primary(this.result));
    return { name: this.declarations.type(output.type), attributes: `${attributes(output, false)} ` };
  }

  private outputStruct(outputs: readonly Variable[]): { name: string; attributes: string } {
    const { declarations } = this;
    const name = declarations.names.claimForGood(OUTPUT_STRUCTS[this.module.stage] ?? 'Output');
    const members = new Names(isKeyword);
    const blends = outputs.some(({ decorations }) => decorations.index === 1);
    this.result = this.claim('out');
    const lines = outputs.map((output) => {
      const member = members.claim(hintFor(output));
      this.bind(output.pointer, primary(`${this.result}.${member}`));
      return `  ${attributes(output, blends)} ${member}: ${declarations.type(output.type)},\n`;
    });
    declarations.structs.push(`struct ${name} {\n${lines.join('')}}`);
    return { name, attributes: '' };
  }

  /** A lone output that is only ever assigned just before a return is returned directly, and needs no variable. */
  private declareResult(body: Statement[], type: string): void {
    const assignment = `${this.result} = `;
    let needed = false;
    const tidy = (statements: Statement[]): void => {
      const [previous, last] = statements.slice(-2) as (Simple | undefined)[];
      if (last?.kind === 'return' && previous?.kind === 'assign' && previous.text.startsWith(assignment)) {
        statements.splice(-2, 2, { kind: 'return', text: `return ${previous.text.slice(assignment.length)}` });
      } else needed ||= statements.at(-1)?.kind === 'return';
      for (const statement of statements) {
        if (statement.kind === 'assign') needed ||= statement.text.startsWith(this.result);
        for (const nested of nestedIn(statement)) tidy(nested);
      }
    };
    tidy(body);
    if (needed) body.unshift({ kind: 'declare', text: `var ${this.result}: ${type}` });
  }

  protected override effect(inst: Inst): Simple[] {
    return inst.op === Op.return && this.result
      ? [{ kind: 'return', text: `return ${this.result}` }]
      : super.effect(inst);
  }
}

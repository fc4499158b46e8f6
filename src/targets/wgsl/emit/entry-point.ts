/** Writes the entry point, whose parameters are the module's inputs and whose result is its outputs. */
import type { Builtin, Stage } from '../../../ir/interface.js';
import { type Inst, rootOf, type Variable } from '../../../ir/nodes.js';
import { primary } from '../../text/expression.js';
import { Names } from '../../text/names.js';
import { nestedIn, type Simple, type Statement, simple } from '../../text/statements.js';
import { inner, marked } from '../../text/style.js';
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
  return name.startsWith('gl_') ? name.charAt(3).toLowerCase() + name.slice(4) : name;
}

const OUTPUT_STRUCTS: Partial<Record<Stage, string>> = { vertex: 'VertexOutput', fragment: 'FragmentOutput' };

export class WgslEntryPoint extends WgslFunction {
  /** The variable that the outputs are gathered in. */
  private result = '';

  override write(): string {
    const { declarations } = this;
    const { module, style } = declarations;
    const inputs = module.variables.filter(({ space }) => space === 'input');
    const outputs = module.variables.filter(({ space }) => space === 'output');
    const resultType =
      outputs.length > 1 || outputs[0]?.type.kind === 'array'
        ? this.outputStruct(outputs)
        : this.soleOutput(outputs[0]);
    const params = inputs.map((input) => {
      const name = this.claim(input.pointer, hintFor(input), !input.decorations.builtin);
      return marked(style, input.span, `${attributes(input, false)} ${name}: ${declarations.type(input.type)}`);
    });
    const list = params.length > 1 ? `\n${params.map((param) => `  ${param},\n`).join('')}` : params.join('');
    const body = this.body();
    if (resultType) this.declareResult(body, resultType.name, outputs[0]);
    const returns = resultType ? ` -> ${resultType.attributes}${resultType.name}` : '';
    return this.finish(`${this.stageAttributes()}\nfn main(${list})${returns}`, body, resultType?.name);
  }

  private stageAttributes(): string {
    const { stage, modes } = this.declarations.module;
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
    this.result = this.claim(output.pointer, hintFor(output));
    return { name: this.declarations.type(output.type), attributes: `${attributes(output, false)} ` };
  }

  private outputStruct(outputs: readonly Variable[]): { name: string; attributes: string } {
    const { declarations } = this;
    const { module, style } = declarations;
    const name = declarations.nameOf(outputs, OUTPUT_STRUCTS[module.stage] ?? 'Output');
    const members = new Names(isKeyword);
    const blends = outputs.some(({ decorations }) => decorations.index === 1);
    this.result = this.claim(outputs[0].pointer, 'out');
    const lines = outputs.map((output) => {
      const { text } = members.claim(hintFor(output));
      const member = output.decorations.builtin ? inner(style, text) : text;
      this.bind(output.pointer, primary(`${this.result}.${member}`));
      return `  ${marked(style, output.span, `${attributes(output, blends)} ${member}: ${declarations.type(output.type)}`)},\n`;
    });
    declarations.structs.push(`struct ${name} {\n${lines.join('')}}`);
    return { name, attributes: '' };
  }

  /** A lone output that is only ever assigned just before a return is returned directly, and needs no variable. */
  private declareResult(body: Statement[], type: string, { pointer }: Variable): void {
    let needed = this.expression(pointer).text !== this.result;
    const tidy = (statements: Statement[]): void => {
      const previous = statements.at(-2);
      if (statements.at(-1)?.kind === 'return') {
        if (previous?.kind !== 'assign' || previous.place !== pointer || !previous.value) needed = true;
        else statements.splice(-2, 2, simple('return', `return ${previous.value.text}`, previous.span));
      }
      for (const statement of statements) {
        if (statement.kind === 'assign')
          needed ||= statement.place !== undefined && rootOf(statement.place) === pointer;
        else if (statement.kind !== 'declare') for (const nested of nestedIn(statement)) tidy(nested);
      }
    };
    if (!needed) tidy(body);
    if (needed) body.unshift(simple('declare', `var ${this.result}: ${type}`));
  }

  protected override return(inst: Inst): Simple {
    return this.result ? simple('return', `return ${this.result}`, inst.span) : super.return(inst);
  }
}

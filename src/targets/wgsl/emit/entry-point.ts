/** Writes the entry point, whose parameters are the module's inputs and whose result is its outputs. */

import type { Builtin, Stage } from '../../../ir/interface.js';
import type { EntryPoint } from '../../../ir/module.js';
import { type Inst, rootOf, type Variable } from '../../../ir/nodes.js';
import { call, type Expression, leaf, member, word } from '../../text/expression.js';
import { Names } from '../../text/names.js';
import { Declaration, nestedIn, type Simple, type Statement, simple } from '../../text/statements.js';
import { type FunctionDefinition, type QualifiedType, struct } from '../../text/tree.js';
import { attribute, type Declarations } from './declarations.js';
import { WgslFunction } from './function.js';
import { isKeyword } from './reserved.js';

/** Built-ins that WGSL names differently. Every other has the IR's name in snake case. */
const RENAMED_BUILTINS: Partial<Record<Builtin, string>> = {
  fragCoord: 'position',
  sampleId: 'sample_index',
  clipDistance: 'clip_distances',
  primitiveId: 'primitive_index',
};

export function builtinName(builtin: Builtin): string {
  return RENAMED_BUILTINS[builtin] ?? builtin.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

function attributes({ decorations }: Variable, blends: boolean): Expression[] {
  const { builtin, location = 0, index = 0, interpolation, sampling, invariant, fromEitherVertex } = decorations;
  if (builtin) {
    const name = builtinName(builtin);
    return [...(invariant && name === 'position' ? [attribute('invariant')] : []), attribute('builtin', name)];
  }
  const kind = interpolation === 'noperspective' ? 'linear' : 'perspective';
  const flat = fromEitherVertex ? ['flat', 'either'] : ['flat'];
  const how = interpolation === 'flat' ? flat : sampling ? [kind, sampling] : [kind];
  const list = [attribute('location', location)];
  if (blends) list.push(attribute('blend_src', index));
  if (how[0] !== 'perspective' || sampling) list.push(attribute('interpolate', ...how));
  return list;
}

function hintFor({ name }: Variable): string {
  return name.startsWith('gl_') ? name.charAt(3).toLowerCase() + name.slice(4) : name;
}

export function stageAttributes({ stage, modes }: EntryPoint, declarations: Declarations): Expression[] {
  if (stage !== 'compute') return [attribute(stage)];
  const sizes = [...(modes.workgroupSize ?? [1])];
  while (sizes.length > 1 && sizes.at(-1) === 1) sizes.pop();
  const mixed =
    new Set(sizes.map((size) => (typeof size === 'number' ? undefined : size.type)).filter(Boolean)).size > 1;
  const args = sizes.map((size) => {
    if (typeof size === 'number') return size;
    const value = declarations.size(size);
    return mixed ? call('u32', [value]) : value;
  });
  return [attribute(stage), attribute('workgroup_size', ...args)];
}

const OUTPUT_STRUCTS: Partial<Record<Stage, string>> = { vertex: 'VertexOutput', fragment: 'FragmentOutput' };

export class WgslEntryPoint extends WgslFunction {
  /** The variable that the outputs are gathered in. */
  private result: Expression | undefined;

  override write(): FunctionDefinition {
    const { declarations } = this;
    const { module } = declarations;
    const inputs = module.variables.filter(({ space }) => space === 'input');
    const outputs = module.variables.filter(({ space }) => space === 'output');
    const result =
      outputs.length > 1 || outputs[0]?.type.kind === 'array'
        ? this.outputStruct(outputs)
        : this.soleOutput(outputs[0]);
    const parameters = inputs.map((input) => {
      const name = this.claim(input.pointer, hintFor(input), !input.decorations.builtin);
      return new Declaration(attributes(input, false), name, declarations.type(input.type), undefined, input.span);
    });
    const body = this.body();
    if (result && this.result && this.needsResultVariable(body, outputs[0]))
      body.unshift(new Declaration([word('var')], this.result, result.type));
    this.finish(body, result?.type);
    const { span } = this.fn;
    return {
      kind: 'function',
      span,
      name: word('main'),
      parameters,
      result,
      body,
      attributes: stageAttributes(module.entryPoint, declarations),
    };
  }

  private soleOutput(output: Variable | undefined): QualifiedType | undefined {
    if (!output) return undefined;
    this.result = this.claim(output.pointer, hintFor(output));
    return { qualifiers: attributes(output, false), type: this.declarations.type(output.type) };
  }

  private outputStruct(outputs: readonly Variable[]): QualifiedType {
    const { declarations } = this;
    const { module } = declarations;
    const type = declarations.nameOf(outputs, OUTPUT_STRUCTS[module.stage] ?? 'Output');
    const names = new Names(isKeyword);
    const blends = outputs.some(({ decorations }) => decorations.index === 1);
    const result = this.claim(outputs[0].pointer, 'out');
    const members = outputs.map((output) => {
      const name = leaf(output.decorations.builtin ? 'field' : 'word', names.claim(hintFor(output)).text);
      this.bind(output.pointer, member(result, name));
      return new Declaration(attributes(output, blends), name, declarations.type(output.type), undefined, output.span);
    });
    this.result = result;
    declarations.structs.push(struct(type, members));
    return { qualifiers: [], type };
  }

  /** Turns `output = x; return output;` into `return x;` for a lone output, and says whether any use of it is left. */
  private needsResultVariable(body: Statement[], { pointer }: Variable): boolean {
    let needed = this.expression(pointer) !== this.result;
    const tidy = (statements: Statement[]): void => {
      const previous = statements.at(-2);
      if (statements.at(-1)?.kind === 'return') {
        if (previous?.kind !== 'assign' || previous.pointer !== pointer || previous.expression?.text !== '=')
          needed = true;
        else statements.splice(-2, 2, simple('return', previous.expression.operands[1], previous.span));
      }
      for (const statement of statements) {
        if (statement.kind === 'assign')
          needed ||= statement.pointer !== undefined && rootOf(statement.pointer) === pointer;
        else for (const nested of nestedIn(statement)) tidy(nested);
      }
    };
    if (!needed) tidy(body);
    return needed;
  }

  protected override return(inst: Inst): Simple {
    return this.result ? simple('return', this.result, inst.span) : super.return(inst);
  }
}

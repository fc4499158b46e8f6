/** Decides what an imported shader exports. Each field is printed twice: as a value, and as its type. */
import type { CompiledStage } from '../driver/compile.js';
import type { Binding, Reflection } from '../reflect/reflection.js';
import { overridesOf, tablesOf } from './tables.js';
import { contentsType } from './value-types.js';

type Compiled = CompiledStage<string | Uint32Array>;

export type ShaderModule =
  /** GLSL or SPIR-V, with the vertex shader that it was linked with. */
  | { readonly kind: 'stage'; readonly compiled: Compiled; readonly vertex?: Compiled }
  /** WGSL that has become one WGSL module with all its entry points. */
  | { readonly kind: 'module'; readonly compiled: Compiled }
  /** WGSL for a target that takes one entry point at a time. */
  | { readonly kind: 'entry-points'; readonly parts: readonly (Compiled & { readonly name: string })[] };

export type Printed = { readonly value: string; readonly type: string };

/** An export or a property, which may be an object with fields of its own. */
export type Field = [name: string, contents: Printed | Field[]];

/** JSON is also a valid TypeScript type, and WebGPU's types accept its literals. */
function literal(data: unknown): Printed {
  const json = JSON.stringify(data);
  return { value: json, type: json };
}

function table(entries: ReadonlyMap<string, object>): Field[] {
  return [...entries].map(([key, entry]) => [key, literal(entry)]);
}

/** A block's type also says what `pack` takes and what `unpack` gives. */
function bindingFields(bindings: ReadonlyMap<string, Binding>): Field[] {
  return [...bindings].map(([key, binding]) => {
    const { value, type } = literal(binding);
    return [key, { value, type: 'members' in binding ? `${type} & ${contentsType(binding)}` : type }];
  });
}

function stageFields({ code, reflection, map }: Compiled): Field[] {
  const { uniforms, bindings, inputs } = tablesOf(reflection);
  const fields: Field[] = [
    [
      'code',
      typeof code === 'string'
        ? { value: JSON.stringify(code), type: 'string' }
        : { value: `/* @__PURE__ */ new Uint32Array([${code}])`, type: 'Uint32Array' },
    ],
    ['reflection', { value: JSON.stringify(reflection), type: "import('tepui').Reflection" }],
    ['uniforms', table(uniforms)],
    ['bindings', bindingFields(bindings)],
    ['inputs', table(inputs)],
  ];
  const mapType = "NonNullable<import('tepui').CompileResult['map']>";
  return map ? [...fields, ['map', { value: JSON.stringify(map), type: mapType }]] : fields;
}

function wgslFields(compiled: Compiled): Field[] {
  return [...stageFields(compiled), ['overrides', table(overridesOf(compiled.reflection))]];
}

function entryPointField(name: string, { stage, workgroupSize }: Reflection, rest: Field[]): Field {
  const size: Field[] = workgroupSize ? [['workgroupSize', literal(workgroupSize)]] : [];
  return [name, [['name', literal(name)], ['stage', literal(stage)], ...size, ...rest]];
}

/** Unless the fields are `exported`, one cannot refer to another by its name. */
export function fieldsOf(shader: ShaderModule, exported = true): Field[] {
  if (shader.kind === 'stage') {
    const fields = stageFields(shader.compiled);
    return shader.vertex ? [...fields, ['vertex', stageFields(shader.vertex)]] : fields;
  }
  if (shader.kind === 'module') {
    const { entryPoints = [] } = shader.compiled.reflection;
    const each = entryPoints.map((one) =>
      entryPointField(one.entryPoint, one, [['inputs', table(tablesOf(one).inputs)]]),
    );
    return [...wgslFields(shader.compiled), ['entryPoints', each]];
  }
  const { parts } = shader;
  if (parts.length !== 1)
    return [['entryPoints', parts.map((one) => entryPointField(one.name, one.reflection, wgslFields(one)))]];
  // A lone entry point is also the module itself, and refers to the module's exports so that its code appears once.
  const fields = wgslFields(parts[0]);
  const references = fields.map(([name]): Field => [name, { value: name, type: `typeof ${name}` }]);
  return [
    ...fields,
    ['entryPoints', [entryPointField(parts[0].name, parts[0].reflection, exported ? references : fields)]],
  ];
}

/** The reflection of each piece of code in the module, in the order of the pipeline. */
export function reflectionsOf(shader: ShaderModule): Reflection[] {
  const parts = shader.kind === 'entry-points' ? shader.parts : [shader.compiled];
  return [...(shader.kind === 'stage' && shader.vertex ? [shader.vertex] : []), ...parts].map((one) => one.reflection);
}

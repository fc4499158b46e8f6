// A target that turns a shader's functions into an ES module of plain JavaScript. docs/guide/targets.md walks through it.
import { defineTarget } from 'tepui/ir';

/** @import { EmitContext, Func, Inst, Module, Region, Type, Variable } from 'tepui/ir' */
/** @typedef {string | Code[]} Code An expression, or the parts of a composite for which no array has been made. */

const ATOMICS = ['Load', 'Store', 'Add', 'Min', 'Max', 'And', 'Or', 'Xor', 'Exchange', 'CompareExchange'];

export const javascript = defineTarget({
  name: 'javascript',
  extension: 'js',
  // All that is not listed is lowered: 64-bit and narrow integers, 16-bit floats, bit fields, carries, packing...
  capabilities: [
    ...['float64', 'strictFloats', 'floatClassTests', 'transcendentals', 'integerDivision', 'signedRemainder'],
    ...['compute', 'looseUniforms', 'uniformInitializers', 'storageResources', 'vertexStores', 'floatAtomics'],
  ],
  intrinsics: ['loadUniform', 'loadBuffer', 'storeBuffer', 'bufferSize', ...ATOMICS.map((op) => `bufferAtomic${op}`)],
  legalize({ run }) {
    run('lower-to-capabilities');
    // JavaScript has no vectors. Geometry is expanded first, since it leaves operations on vectors.
    run('lower-geometry');
    run('lower-buffers-to-offsets', { scalarize: true });
    run('split-merged-values');
    run('optimize-late', { scalarize: true });
    // A table that is indexed at run time becomes a global, so that no call has to build it.
    run('spill-indexed-values');
    // This comes last, because the optimizer would turn the registers back into SSA values.
    run('lower-to-registers');
  },
  emit: (module, context) => new Emitter(module, context).emitModule(),
});

/** The helpers that the output may need. Only those that it mentions are printed. */
const HELPERS = {
  f32: 'Math.fround',
  copy: '(x) => (Array.isArray(x) ? x.map(copy) : x)',
  min: '(a, b) => (a < b || b !== b ? a : b)',
  max: '(a, b) => (a > b || b !== b ? a : b)',
  roundEven: '(x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x))',
  smooth: '(t) => t * t * (3 - 2 * t)',
  bits: 'new DataView(new ArrayBuffer(32))',
};

/** Rounds or wraps the number that JavaScript has computed to a scalar type. */
const FIT = {
  f32: (x) => `f32(${x})`,
  f64: (x) => `+(${x})`,
  i32: (x) => `(${x}) | 0`,
  u32: (x) => `(${x}) >>> 0`,
  bool: (x) => `!!(${x})`,
};

const VIEWS = { f32: 'Float32', f64: 'Float64', i32: 'Int32', u32: 'Uint32' };

const INFIX = { add: '+', sub: '-', rem: '%', and: '&', or: '|', xor: '^', shl: '<<' };
const COMPARISONS = { eq: '===', ne: '!==', lt: '<', le: '<=', gt: '>', ge: '>=' };
const MATH =
  'abs floor ceil trunc sqrt pow exp log log2 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh';

const infix = (table) => Object.entries(table).map(([opcode, symbol]) => [opcode, (a, b) => `${a} ${symbol} ${b}`]);

/** The operations on scalars. Each gets its operands, and then the type of the first and the type of the result. */
const OPERATIONS = {
  ...Object.fromEntries([...infix(INFIX), ...infix(COMPARISONS)]),
  ...Object.fromEntries(
    MATH.split(' ').map((name) => [name, (...all) => `Math.${name}(${all.slice(0, -2).join(', ')})`]),
  ),
  neg: (a) => `-${a}`,
  // A double cannot hold the product of two 32-bit integers.
  mul: (a, b, type) => (type.class === 'float' ? `${a} * ${b}` : `Math.imul(${a}, ${b})`),
  div: (a, b) => `${a} / ${b}`,
  not: (a, type) => (type.class === 'bool' ? `!${a}` : `~${a}`),
  shr: (a, b, type) => `${a} ${type.class === 'int' ? '>>' : '>>>'} ${b}`,
  select: (condition, a, b) => `${condition} ? ${a} : ${b}`,
  convert: (a, from, to) => (to.class === 'bool' ? `${a} != 0` : from.class === 'bool' ? `${a} ? 1 : 0` : a),
  sign: (a) => `${a} > 0 ? 1 : ${a} < 0 ? -1 : 0`,
  min: (a, b) => `min(${a}, ${b})`,
  max: (a, b) => `max(${a}, ${b})`,
  clamp: (a, low, high) => `min(max(${a}, ${low}), ${high})`,
  saturate: (a) => `min(max(${a}, 0), 1)`,
  roundEven: (a) => `roundEven(${a})`,
  fract: (a) => `${a} - Math.floor(${a})`,
  mix: (a, b, t) => `${a} * (1 - ${t}) + ${b} * ${t}`,
  step: (edge, a) => `${a} < ${edge} ? 0 : 1`,
  smoothstep: (low, high, a) => `smooth(min(max((${a} - ${low}) / (${high} - ${low}), 0), 1))`,
  fma: (a, b, c) => `${a} * ${b} + ${c}`,
  inverseSqrt: (a) => `1 / Math.sqrt(${a})`,
  exp2: (a) => `2 ** ${a}`,
  radians: (a) => `${a} * (Math.PI / 180)`,
  degrees: (a) => `${a} * (180 / Math.PI)`,
  isNan: (a) => `${a} !== ${a}`,
  isInf: (a) => `Math.abs(${a}) === Infinity`,
};

const isComposite = (type) => ['vector', 'matrix', 'array', 'struct'].includes(type.kind);
const quote = JSON.stringify;

/** @param {Type} type */
function partTypes(type) {
  if (type.kind === 'struct') return type.members.map((member) => member.type);
  return new Array(type.length).fill(type.column ?? type.element ?? type.scalar);
}

/** @param {Code} code */
const print = (code) => (Array.isArray(code) ? `[${code.map(print).join(', ')}]` : code);

/** @param {Code} code */
const partOf = (code, index) => (Array.isArray(code) ? code[index] : `${code}[${index}]`);

/** Lists the components of a vector, or a scalar by itself. */
const components = (code, type) => (type.kind === 'vector' ? partTypes(type).map((_, i) => partOf(code, i)) : [code]);

/** @returns {Code} */
function literal(value) {
  if (Array.isArray(value)) return value.map(literal);
  return value < 0 || Object.is(value, -0) ? `(-${-value})` : String(value);
}

/** @returns {Code} */
function zero(type) {
  if (type.kind === 'array') return `Array.from({ length: ${type.length} }, () => ${print(zero(type.element))})`;
  return isComposite(type) ? partTypes(type).map(zero) : type.scalar?.class === 'bool' ? 'false' : '0';
}

/** Converts a caller's value. Inside, every composite is an array, whereas a caller writes a struct as an object. */
function fromCaller(code, type) {
  if (!isComposite(type)) return FIT[type.scalar.name](code);
  if (type.kind === 'array')
    return `Array.from({ length: ${type.length} }, (_, i) => ${code}[i]).map((x) => ${fromCaller('x', type.element)})`;
  const key = (i) => (type.kind === 'struct' ? quote(type.members[i].name) : i);
  return print(partTypes(type).map((part, i) => fromCaller(`${code}[${key(i)}]`, part)));
}

function toCaller(code, type) {
  if (type.kind === 'array') return `${code}.map((x) => (${toCaller('x', type.element)}))`;
  if (type.kind !== 'struct') return isComposite(type) ? `copy(${code})` : code;
  return `{ ${type.members.map(({ name, type }, i) => `[${quote(name)}]: ${toCaller(`${code}[${i}]`, type)}`).join(', ')} }`;
}

/** The pointers that a call passes never overlap. So a function takes what they point to, and returns it afterwards. */
const outParams = (fn) => fn.params.filter(({ type }) => type.kind === 'pointer');

class Emitter {
  /** @type {Map<Inst | Func, Code>} The code of each value. A pointer's is the place that it points to. */
  code = new Map();
  lines = [];
  /** The statements that give the variables of an invocation their first values. */
  resets = [];
  depth = 0;
  names = 0;

  /** @param {Module} module @param {EmitContext} context */
  constructor(module, context) {
    this.module = module;
    this.context = context;
  }

  line(text) {
    if (text.startsWith('}')) this.depth--;
    this.lines.push('  '.repeat(this.depth) + text);
    if (text.endsWith('{')) this.depth++;
  }

  /** Gives a value or a function a new name. The number keeps it apart from all others, and from keywords. */
  name(value) {
    const name = `${value.name.replace(/\W/g, '').replace(/^\d+/, '')}$${this.names++}`;
    this.code.set(value, name);
    return name;
  }

  /** Computes an expression now, and returns the name that holds it. */
  keep(expression, hint = '') {
    const name = this.name({ name: hint });
    this.line(`const ${name} = ${expression};`);
    return name;
  }

  /** @param {Inst} value @returns {Code} */
  read(value) {
    if (value.opcode === 'constant') return literal(value.value);
    return value.opcode === 'undef' ? zero(value.type) : this.code.get(value);
  }

  /** Prints a value for a variable to own. Values share their arrays, so a variable, which changes, gets a copy. */
  owned(value) {
    const [code, { type, opcode }] = [this.read(value), value];
    if (type.kind === 'vector') return print(components(code, type));
    return isComposite(type) && opcode !== 'constant' && opcode !== 'undef' ? `copy(${print(code)})` : print(code);
  }

  emitModule() {
    const { variables, functions, entryPoints, exports } = this.module;
    for (const fn of functions) this.name(fn);
    this.emitGlobals(variables);
    for (const fn of functions) {
      this.line(`function ${this.code.get(fn)}(${fn.params.map((param) => this.name(param)).join(', ')}) {`);
      this.emitRegion(fn.body, fn);
      this.line('}');
    }
    const taken = new Set(['uniforms', 'inputs', 'outputs', 'bind']);
    for (const fn of [...entryPoints.map(({ fn }) => fn), ...exports]) {
      if (taken.has(fn.name)) this.context.error(fn, `JavaScript cannot export a second '${fn.name}'`, 'rename it');
      taken.add(fn.name);
      this.emitExport(fn, exports.includes(fn));
    }
    const body = this.lines.join('\n');
    const helpers = Object.entries(HELPERS).filter(([name]) => new RegExp(`(?<![\\w.])${name}[(.]`).test(body));
    return `${helpers.map(([name, code]) => `const ${name} = ${code};\n`).join('')}${body}\n`;
  }

  /** @param {readonly Variable[]} variables */
  emitGlobals(variables) {
    const accessors = { uniform: [], input: [], output: [] };
    const bindings = [];
    for (const variable of variables) {
      const { name, pointer, space, type, initializer, decorations } = variable;
      const isBuffer = decorations.block !== undefined && space !== 'input' && space !== 'output';
      const own = this.name(pointer);
      if (isBuffer) {
        this.line(`let ${own};`);
        for (const key of [decorations.block, `${decorations.set ? `${decorations.set}:` : ''}${decorations.binding}`])
          bindings.push(`if (String(key) === ${quote(key)}) found = ${own} = view;`);
      } else if (isPlain(type)) {
        const start = print(initializer ? this.read(initializer) : zero(type));
        this.line(`let ${own} = ${start};`);
        if (space === 'uniform' || space === 'input')
          accessors[space].push(`set ${quote(name)}(x) { ${own} = ${fromCaller('x', type)}; },`);
        else this.resets.push(`${own} = ${start};`);
        accessors[space]?.push(`get ${quote(name)}() { return ${toCaller(own, type)}; },`);
      }
    }
    // The objects are frozen, so that setting a misspelled name throws.
    for (const [space, lines] of Object.entries(accessors))
      if (lines.length > 0) this.emitLines(`export const ${space}s = Object.freeze({`, ...lines, '});');
    if (bindings.length === 0) return;
    this.emitLines('export function bind(key, array) {', 'let found;');
    this.emitLines('const view = new DataView(array.buffer, array.byteOffset, array.byteLength);', ...bindings);
    this.emitLines("if (!found) throw new RangeError('there is no buffer ' + key);", '}');
  }

  emitLines(...lines) {
    for (const text of lines) this.line(text);
  }

  /** Wraps a function for callers. Each call of an entry point is a new invocation, whose variables start afresh. */
  emitExport(fn, keepsState) {
    const wrapper = this.name({ name: fn.name });
    const params = fn.params.map((param) => this.code.get(param));
    const args = fn.params.map(({ type }, i) => {
      if (type.kind !== 'pointer') return fromCaller(params[i], type);
      return `${params[i]} === undefined ? ${print(zero(type.pointee))} : ${fromCaller(params[i], type.pointee)}`;
    });
    this.emitLines(`function ${wrapper}(${params.join(', ')}) {`, ...(keepsState ? [] : this.resets));
    const result = this.keep(`${this.code.get(fn)}(${args.join(', ')})`, 'result');
    const outs = outParams(fn).map(
      ({ name, type }, i) => `[${quote(name)}]: ${toCaller(`${result}[${i + 1}]`, type.pointee)}`,
    );
    const returned = toCaller(outs.length > 0 ? `${result}[0]` : result, fn.returnType);
    const fields = fn.returnType.kind === 'void' ? outs : [`return: ${returned}`, ...outs];
    this.emitLines(`return ${outs.length > 0 ? `{ ${fields.join(', ')} }` : returned};`, '}');
    this.line(`export { ${wrapper} as ${/^[A-Za-z_]\w*$/.test(fn.name) ? fn.name : quote(fn.name)} };`);
  }

  /** @param {Region} region @param {Func} fn */
  emitRegion(region, fn) {
    for (const inst of region.instructions) {
      const code = this.emitControl(inst, fn) ?? this.emitValue(inst);
      if (code) this.code.set(inst, code);
    }
  }

  /** Every construct gets a label, so any jump is a `break`, and no jump needs to be legalized. */
  emitControl(inst, fn) {
    const { opcode, regions } = inst;
    const [first] = inst.operands.map((operand) => print(this.read(operand)));
    const label = regions.length > 0 && this.name({ name: opcode });
    if (label) this.code.set(inst, label);
    const emit = (head, region) => {
      this.line(head);
      this.emitRegion(region, fn);
    };
    if (opcode === 'block') emit(`${label}: {`, regions[0]);
    else if (opcode === 'if') {
      emit(`${label}: if (${first}) {`, regions[0]);
      if (!fallsOut(regions[1].instructions[0])) emit('} else {', regions[1]);
    } else if (opcode === 'switch') {
      this.line(`${label}: switch (${first}) {`);
      for (const [i, labels] of inst.cases.entries()) {
        emit(`${labels.map((one) => (one === 'default' ? 'default:' : `case ${one}:`)).join(' ')} {`, regions[i]);
        this.line('}');
      }
    } else if (opcode === 'loop') {
      this.line(`${label}: for (;;) {`);
      emit(`${label}body: {`, regions[0]);
      this.line('}');
      this.emitRegion(regions[1], fn);
    } else if (opcode === 'exit' || opcode === 'continue') {
      if (!fallsOut(inst)) this.line(`break ${this.code.get(inst.target)}${opcode === 'exit' ? '' : 'body'};`);
    } else if (opcode === 'return') {
      const outs = outParams(fn).map((param) => this.code.get(param));
      this.line(`return ${outs.length > 0 ? print([first ?? '0', ...outs]) : (first ?? 'undefined')};`);
    } else if (opcode === 'unreachable') this.line("throw new Error('unreachable code was reached');");
    else if (opcode !== 'repeat') return undefined;
    if (label) this.line('}');
    return '';
  }

  /** @param {Inst} inst @returns {Code | undefined} */
  emitValue(inst) {
    const { opcode, operands, type, name } = inst;
    const args = operands.map((operand) => this.read(operand));
    const [first] = args;
    const keep = (expression) => this.keep(expression, name);
    switch (opcode) {
      case 'var':
        this.line(`let ${this.name(inst)} = ${print(zero(type.pointee))};`);
        return undefined;
      case 'access':
        return `${first}[${this.index(operands[1], operands[0].type.pointee)}]`;
      case 'load':
      case 'uniformLoad':
        return this.load(first, type, name);
      case 'store':
        return this.line(`${first} = ${this.owned(operands[1])};`);
      case 'construct':
        return type.kind === 'vector' ? args.flatMap((arg, i) => components(arg, operands[i].type)) : args;
      case 'splat':
        return partTypes(type).map(() => first);
      case 'swizzle':
        return unwrap(inst.components.map((component) => partOf(first, component)));
      case 'extract': {
        const index = this.index(operands[1], operands[0].type);
        return typeof index === 'number' ? partOf(first, index) : keep(`${print(first)}[${index}]`);
      }
      case 'opaque':
        return first;
      case 'bitcast':
        return this.bitcast(components(first, operands[0].type), operands[0].type.scalar, type, name);
      case 'call':
        return this.call(inst, args);
      case 'intrinsic':
        return this.accessBuffer(inst, args);
      case 'barrier':
        if (this.module.entryPoints[0]?.modes.workgroupSize?.every((size) => size === 1)) return undefined;
    }
    if (opcode.startsWith('atomic'))
      return this.atomic(opcode.slice('atomic'.length), first, (x) => `${first} = ${x};`, args.slice(1), inst);
    if (opcode in OPERATIONS) return this.compute(inst, args);
    this.context.error(inst, `JavaScript runs one invocation by itself, so it has no '${opcode}'`);
    return zero(type);
  }

  /** An index past the end picks the last part, so that no shader can make the output throw. */
  index(index, composite) {
    const last = (composite.members ?? composite).length - 1;
    return index.opcode === 'constant'
      ? Math.min(index.value >>> 0, last)
      : `Math.min(${this.read(index)} >>> 0, ${last})`;
  }

  /** Reads a place now, since it may change before the value is used. A vector needs no new array for that. */
  load(place, type, name) {
    if (type.kind === 'vector') return components(place, type).map((component) => this.keep(component, name));
    return this.keep(isComposite(type) ? `copy(${place})` : place, name);
  }

  /** The optimizer has split operations on vectors, unless it was turned off. */
  compute({ opcode, operands, type, name }, args) {
    const results = components('', type).map((_, i) => {
      const scalars = args.map((arg, j) => (operands[j].type.kind === 'vector' ? partOf(arg, i) : arg));
      const expression = OPERATIONS[opcode](...scalars, operands[0].type.scalar, type.scalar);
      return this.keep(
        opcode in COMPARISONS || opcode === 'select' ? expression : FIT[type.scalar.name](expression),
        name,
      );
    });
    return unwrap(results);
  }

  bitcast(scalars, from, type, name) {
    const to = type.scalar;
    if (from.class !== 'float' && to.class !== 'float')
      return unwrap(scalars.map((x) => this.keep(FIT[to.name](x), name)));
    for (const [i, x] of scalars.entries())
      this.line(`bits.set${VIEWS[from.name]}(${(i * from.bits) / 8}, ${x}, true);`);
    return unwrap(
      components('', type).map((_, i) => this.keep(`bits.get${VIEWS[to.name]}(${(i * to.bits) / 8}, true)`, name)),
    );
  }

  call({ callee, operands, name }, args) {
    const result = this.keep(`${this.code.get(callee)}(${args.map(print).join(', ')})`, name);
    const places = args.filter((_, i) => operands[i].type.kind === 'pointer');
    for (const [i, place] of places.entries()) this.line(`${place} = ${result}[${i + 1}];`);
    return places.length > 0 ? `${result}[0]` : result;
  }

  /** Past the end of a buffer, a load gives zero and a store is dropped. */
  accessBuffer(inst, [view, offset, ...values]) {
    const { intrinsic, operands, type, name } = inst;
    if (intrinsic === 'bufferSize') return this.keep(`${view}.byteLength`, name);
    const scalar = (type.kind === 'void' ? operands[2].type : type).scalar;
    const isInside = `${offset} + ${scalar.bits / 8} <= ${view}.byteLength`;
    const load = `${isInside} ? ${view}.get${VIEWS[scalar.name]}(${offset}, true) : 0`;
    const store = (x) => `if (${isInside}) ${view}.set${VIEWS[scalar.name]}(${offset}, ${x}, true);`;
    const kind = { loadUniform: 'Load', loadBuffer: 'Load', storeBuffer: 'Store' }[intrinsic];
    return this.atomic(kind ?? intrinsic.slice('bufferAtomic'.length), load, store, values, inst);
  }

  /** With one invocation, an atomic operation is a plain load and store. */
  atomic(kind, load, store, [value, replacement], { type, name }) {
    if (kind === 'Store') return this.line(store(value));
    const old = this.keep(load, name);
    if (kind === 'Exchange') this.line(store(value));
    else if (kind.startsWith('CompareExchange')) this.line(store(`${old} === ${value} ? ${replacement} : ${old}`));
    else if (kind !== 'Load') this.line(store(FIT[type.name](OPERATIONS[kind.toLowerCase()](old, value))));
    return kind === 'CompareExchangeWeak' ? [old, `(${old} === ${value})`] : old;
  }
}

/** Whether a variable of this type can be declared. One that cannot is unused, or else has been reported. */
function isPlain(type) {
  return isComposite(type) ? partTypes(type).every(isPlain) : type.kind === 'scalar' && type.name in FIT;
}

/** Whether a jump only goes where JavaScript would go anyway at the end of its region. */
function fallsOut(inst) {
  const { owner } = inst.parent;
  const natural = { if: 'exit', block: 'exit', loop: 'continue' }[owner?.opcode];
  return inst.opcode === natural && inst.target === owner;
}

const unwrap = (list) => (list.length === 1 ? list[0] : list);

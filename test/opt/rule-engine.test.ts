/** The engine, on rules of the tests' own; then the real rules as a system. */
import { describe, expect, it } from 'vitest';
import { type CompileOptions, createContext, LOWERED_OPERATIONS } from '../../src/driver/options.js';
import { profiles } from '../../src/driver/targets.js';
import { Builder } from '../../src/ir/builder.js';
import { endOf } from '../../src/ir/cursor.js';
import { Module } from '../../src/ir/module.js';
import { Flag, type Inst, type Payload } from '../../src/ir/nodes.js';
import { Op } from '../../src/ir/op.js';
import { parseModule } from '../../src/ir/parse.js';
import { swizzleLetters } from '../../src/ir/swizzle.js';
import { isScalarOrVector } from '../../src/ir/type-queries.js';
import { BOOL, F32, I32, type Type, U32, vectorOf } from '../../src/ir/types.js';
import { countUses, walkModule } from '../../src/ir/walk.js';
import { lowerOperations } from '../../src/lower/operations/lower-operations.js';
import { eliminateDeadCode } from '../../src/opt/eliminate-dead-code.js';
import { EARLY_FOREST, LATE_FOREST, RULES } from '../../src/opt/rules/index.js';
import { MOST_REWRITES, Rewriter } from '../../src/opt/rules/rewriter.js';
import { guarded, inexact, type Rule, rule, ruleText } from '../../src/opt/rules/rule.js';
import { Forest } from '../../src/opt/rules/tree.js';
import { simplify } from '../../src/opt/simplify.js';
import { type Instance, instancesOf } from '../../src/prove/instances.js';
import { CPU } from '../../src/targets/interpreter/features.js';
import { IR_TARGET } from '../../src/targets/ir/index.js';
import type { Context } from '../../src/targets/target.js';
import { type Pick, picker, run, sample } from '../support/expressions.js';

const contextOf = (options: CompileOptions = {}, capabilities = CPU): Context =>
  createContext(options, {
    ...IR_TARGET,
    features: capabilities,
    costs: { ...IR_TARGET.costs, fusesOperations: capabilities === profiles.spirv },
  });

function simplifyLate(module: Module, context: Context): void {
  simplify(module, { ...context, rules: [EARLY_FOREST, LATE_FOREST], vectorize: true });
}

function show(value: Inst): string {
  if (value.op === Op.constant) return String(value.value);
  if (value.op === Op.load) return value.args[0].name;
  if (value.op === Op.swizzle) return `${show(value.args[0])}.${swizzleLetters(value)}`;
  return `(${Op[value.op]} ${value.args.map(show).join(' ')})`;
}

const INPUTS = { i: 'i32', j: 'i32', u: 'u32', f: 'f32', g: 'f32', v: 'vec4<i32>', w: 'vec4<f32>' };

/** The last instruction of some code, with a builder before it. */
function lastOf(code: string, make = (module: Module) => new Builder(module)): [Builder, Inst] {
  const inputs = Object.entries(INPUTS);
  const module = parseModule(`stage vertex
    ${inputs.map(([name, type]) => `global @${name}: ${name === 'j' ? 'uniform' : 'input'} ${type}`).join('\n')}
    global @position: output vec4<f32> {"builtin":"position"}
    entry @main() {
      ${inputs.map(([name, type]) => `%${name}: ${type} = load @${name}`).join('\n')}
      ${code.replaceAll('; ', '\n')}
      return
    }`);
  countUses(module.entry);
  const last = module.entry.body.terminator.prev as Inst;
  const inst = last.op === Op.store ? last.args[1] : last;
  return [make(module).at(inst), inst];
}

function rewrite(rules: Rule | Rule[], code: string, options?: CompileOptions): Inst | undefined {
  const [builder, inst] = lastOf(code);
  return new Rewriter(builder, contextOf(options)).apply(new Forest([rules].flat()), inst);
}

function rewritten(rules: Rule | Rule[], code: string, options?: CompileOptions): string | undefined {
  const value = rewrite(rules, code, options);
  return value && show(value);
}

describe('matching', () => {
  it('goes back into a commutative operand when a later one fails', () => {
    const cancel = rule('(sub (add a b) a)', 'b');
    expect(rewritten(cancel, '%0: i32 = add %i, %j; %1: i32 = sub %0, %j')).toBe('i');
    expect(rewritten(cancel, '%0: i32 = add %i, %j; %1: i32 = sub %0, %i')).toBe('j');
    expect(rewritten(cancel, '%0: i32 = add %i, %j; %1: i32 = sub %0, 1')).toBeUndefined();
  });

  it('takes the first rule in the list that fits', () => {
    const rules = [rule('(add a b)', '1'), rule('(add a 2)', '2'), rule('(add a #b)', '3')];
    const firsts = [0, 1, 2].map((from) => rewritten(rules.slice(from), '%0: i32 = add 2, %i'));
    expect(firsts).toEqual(['1', '2', '3']);
    expect(rewritten(rules.toReversed(), '%0: i32 = add 2, %i')).toBe('3');
  });

  it('tells constants, types and sizes apart', () => {
    const tested = rule('(add a:isUnsigned:is32 #b)', 'b');
    expect(rewritten(tested, '%0: u32 = add %u, 5u')).toBe('5');
    expect(rewritten(tested, '%0: u32 = add %u, %u')).toBeUndefined();
    expect(rewritten(tested, '%0: i32 = add %i, 5')).toBeUndefined();
    expect(rewritten(tested, '%0: u16 = convert %u; %1: u16 = add %0, u16(5)')).toBeUndefined();
  });

  it('takes -1 for all ones, and -0 for another number than 0', () => {
    expect(rewritten(rule('(and a -1)', 'a'), '%0: u32 = and %u, 4294967295u')).toBe('u');
    expect(rewritten(rule('(sub a 0)', 'a'), '%0: f32 = sub %f, -0.0')).toBeUndefined();
  });

  it('sees through swizzles', () => {
    const code = '%0: vec4<i32> = neg %v; %1: vec2<i32> = swizzle[wx] %0; %2: vec2<i32> = neg %1';
    expect(rewritten(rule('(neg (neg a))', 'a'), code)).toBe('v.wx');
  });

  it('takes other lanes of a value for another value', () => {
    const code = (lane: string) =>
      `%0: vec4<i32> = not %v; %1: i32 = swizzle[y] %0; %2: i32 = swizzle[${lane}] %v; %3: i32 = and %1, %2`;
    expect(rewritten(rule('(and a (not a))', '0'), code('y'))).toBe('0');
    expect(rewritten(rule('(and a (not a))', '0'), code('z'))).toBeUndefined();
  });

  it('counts a lane as often as it is read', () => {
    const code = (lanes: string, type: string) =>
      `%0: vec4<bool> = lt %v, vec4<i32>(); %1: ${type} = swizzle[${lanes}] %0; %2: bool = any %1`;
    expect(rewritten(rule('(any a:isScalar)', 'a'), code('x', 'bool'))).toBeDefined();
    expect(rewritten(rule('(any a:isScalar)', 'a'), code('xx', 'vec2<bool>'))).toBeUndefined();
    expect(rewritten(rule('(any a:isVector)', 'true'), code('xx', 'vec2<bool>'))).toBe('true');
  });

  it('meets only the rules of its own shape and type, however many there are', () => {
    const met = (count: number): number => {
      let asked = 0;
      const others = Array.from({ length: count }, (_, n) => [
        rule(`(add (mul a ${n + 4}) b)`, 'a'),
        rule(`(add (sub a ${n}) b)`, 'a'),
        rule(`(add (mul a:isFloat b) c)`, 'a', `(lt a ${n})`),
        rule(`(xor a ${n})`, 'a'),
      ]);
      const rules = guarded(() => ++asked > 0, ...others.flat(), rule('(add (mul a 3) b)', 'b'));
      expect(rewritten(rules, '%0: i32 = mul %i, 3; %1: i32 = add %0, %j')).toBe('j');
      return asked;
    };
    expect([0, 10, 500].map(met)).toEqual([1, 1, 1]);
  });

  it('keeps precise what it builds in place of anything precise', () => {
    const rules = [rule('(neg (mul a #b))', '(mul a (neg b))')];
    const code = '%0: f32 precise = mul %f, 3.0; %1: f32 = neg %0';
    expect(rewrite(rules, code)?.flags).toBe(Flag.precise);
  });

  it.each(['(neg (not a)', '(neg a))', '(neg (negate a))'])('refuses the pattern %s', (pattern) => {
    expect(() => rewritten(rule(pattern, 'a'), '%0: i32 = neg %i')).toThrow(`cannot read the rule ${pattern}`);
  });

  it('leaves precise values, and all under exactFloat, to exact rules', () => {
    const fuse = inexact('(add (mul a b) c)', '(fma a b c)');
    const code = (flag = '') => `%0: f32 ${flag} = mul %f, %g; %1: f32 = add %0, %g`;
    expect(rewritten(fuse, code())).toBe('(fma f g g)');
    expect(rewritten(fuse, code('precise'))).toBeUndefined();
    expect(rewritten(fuse, code(), { exactFloat: true })).toBeUndefined();
    expect(rewritten({ ...fuse, exact: true }, code('precise'), { exactFloat: true })).toBe('(fma f g g)');
  });

  it('builds at the highest precision of what it replaces', () => {
    const flagsAfter = (inner: string) => {
      const code = `%0: f32 ${inner} = mul %f, %g; %1: f32 lowp = add %0, %g`;
      return rewrite(inexact('(add (mul a b) c)', '(fma a b c)'), code)?.flags;
    };
    expect(['lowp', 'mediump', ''].map(flagsAfter)).toEqual([Flag.lowp, Flag.mediump, Flag.none]);
  });

  it('asks the target', () => {
    const rules = guarded((has) => has.bitCount, rule('(neg a)', '(bitCount a)'));
    expect(rewritten(rules, '%0: i32 = neg %i')).toBe('(bitCount i)');
    expect(rewritten(rules, '%0: i32 = neg %i', { lower: ['bitCount'] })).toBeUndefined();
  });

  it('ends even if rules feed one another for ever', () => {
    const forest = new Forest([rule('(neg a)', '(add (neg a) (neg a))')]);
    let fired = 0;
    const context = { ...contextOf(), onRule: () => fired++ };
    class Eager extends Builder {
      readonly rewriter = new Rewriter(this, context);

      override emit(op: Op, type: Type, args: Inst[], imm?: number, payload?: Payload): Inst {
        const inst = super.emit(op, type, args, imm, payload);
        return this.rewriter.apply(forest, inst) ?? inst;
      }
    }
    const [builder, inst] = lastOf('%0: i32 = neg %i', (module) => new Eager(module));
    (builder as Eager).rewriter.apply(forest, inst);
    expect(fired).toBe(MOST_REWRITES);
  });
});

describe('conditions', () => {
  /** Whether the predicate holds of some lanes of a constant. */
  function holds(predicate: string, constant: string, lanes: string): boolean {
    const [type, input] = constant.includes('.') ? ['f32', 'w'] : ['i32', 'v'];
    const part = `vec2<${type}>`;
    const code = `%0: vec4<${type}> = add %${input}, vec4<${type}>(${constant}); %1: ${part} = swizzle[${lanes}] %0; %2: ${part} = neg %1`;
    return rewritten(rule(`(neg (add a #b:${predicate}))`, 'b'), code) !== undefined;
  }

  it.each([
    ['isPositivePowerOfTwo', '2, 4, 7, 9', 'xy', ['xz', 'ww']],
    ['isPositivePowerOfTwo', '1, 1073741824, -2147483648, 0', 'yx', ['xz', 'xw']],
    ['isNegativePowerOfTwo', '-1, -8, -2147483648, -6', 'xy', ['yz', 'yw']],
    ['isNegativePowerOfTwo', '-2, 2, 0, -1073741824', 'xw', ['xy', 'xz']],
    ['isZeroToOne', '0.0, 1.0, NaN, 1.5', 'xy', ['xz', 'yw']],
    ['isFinite', '-2.0, 1e30, NaN, Infinity', 'xy', ['xz', 'yw']],
    ['isScale', '0.25, -8.0, 3.0, 0.0', 'xy', ['xz', 'yw']],
  ])('%s asks only the lanes of (%s) that are read', (predicate, constant, passing, failing) => {
    expect([passing, ...failing].map((lanes) => holds(predicate, constant, lanes))).toEqual([true, false, false]);
  });

  it('take no float for a power of two', () => {
    expect(holds('isPositivePowerOfTwo', '0.3, 2.5, 1.0, 1.0', 'xy')).toBe(false);
  });

  it('ask the range analysis of what is not constant', () => {
    const tested = rule('(abs a:isNonNegative)', 'a');
    const code = (lane: string) =>
      `%0: vec4<i32> = and %v, vec4<i32>(7, -8, 0, 0); %1: i32 = swizzle[${lane}] %0; %2: i32 = abs %1`;
    expect(rewritten(tested, code('x'))).toBeDefined();
    expect(rewritten(tested, code('y'))).toBeUndefined();
  });

  it('count uses', () => {
    const tested = rule('(neg (not:isUsedOnce a))', 'a');
    expect(rewritten(tested, '%0: i32 = not %i; %1: i32 = neg %0')).toBe('i');
    expect(rewritten(tested, '%0: i32 = not %i; %2: i32 = abs %0; %1: i32 = neg %0')).toBeUndefined();
  });

  it('know what is uniform', () => {
    const tested = rule('(add a:isVarying b:isUniform)', 'b');
    expect(rewritten(tested, '%0: i32 = mul %j, 3; %1: i32 = add %0, %i')).toBe('(mul j 3)');
    expect(rewritten(tested, '%0: i32 = mul %j, %i; %1: i32 = add %0, %i')).toBeUndefined();
  });

  it('keep the position from depending on what else a shader does', () => {
    const fuse = inexact('(add (mul:isFusible a b) c)', '(fma a b c)');
    const code = '%0: vec4<f32> = mul %w, %w; %1: vec4<f32> = add %0, %w';
    expect(rewritten(fuse, code)).toBe('(fma w w w)');
    expect(rewritten(fuse, `${code}; store @position, %1`)).toBeUndefined();
    expect(RULES.filter(({ exact, pattern }) => !exact && pattern.includes('isUsedOnce'))).toEqual([]);
  });
});

/** A function that returns the pattern, with constants, masked values and swizzles in all the places that take them. */
function disguised({ before, constants }: Instance, pick: Pick): Module {
  const module = new Module();
  module.addEntryPoint('compute').fn = module.addFunction('f', before.type);
  const { body } = module.entry;
  const b = new Builder(module, endOf(body));
  const made = new Map<Inst, Inst>();
  const constant = (type: Type): Inst => module.constant(type, sample(type, pick));
  const variable = (value: Inst, { type } = value): Inst => {
    if (constants.has(value)) return constant(type);
    const param = module.addParam(body, type);
    if (!isScalarOrVector(type) || type.scalar === BOOL) return param;
    const lanes = Array.from({ length: type.length }, () => pick([0, 1, 2, 3]));
    return pick([
      () => param,
      () => b.op(type.scalar === F32 ? Op.min : Op.and, param, constant(type)),
      () => b.swizzle(module.addParam(body, vectorOf(type.scalar, 4)), lanes),
    ])();
  };
  const copy = (value: Inst): Inst => {
    if (value.op === Op.constant) return module.constant(value.type, value.value);
    if (value.op === Op.param) return made.get(value) ?? (made.set(value, variable(value)).get(value) as Inst);
    const inst = b.emit(value.op, value.type, value.args.map(copy));
    return value !== before && value.type.kind === 'vector'
      ? b.swizzle(
          inst,
          pick([
            [0, 1],
            [1, 0],
          ]),
        )
      : inst;
  };
  b.return(copy(before));
  return module;
}

describe('the rules together', () => {
  const TARGETS = [
    ...[profiles.spirv, profiles.wgsl, profiles['glsl-es']].map((capabilities) => contextOf({}, capabilities)),
    contextOf({ lower: ['integerDivision'] }),
    contextOf({ lower: LOWERED_OPERATIONS }),
  ];
  const ROUNDS = Number(process.env.TEPUI_SEEDS ?? 5);
  const cases = RULES.map((each) => ({
    text: ruleText(each),
    instances: [1, 2].flatMap((lanes) => instancesOf(each, lanes, [BOOL, I32, U32, F32])),
  })).filter(({ instances }) => instances.length > 0);

  function eachCase(check: (module: Module, context: Context, pick: Pick, text: string) => void): void {
    for (const [seed, { text, instances }] of cases.entries()) {
      const pick = picker(seed);
      for (let round = 0; round < ROUNDS; round++)
        check(disguised(pick(instances), pick), TARGETS[round % TARGETS.length], pick, text);
    }
  }

  it('keep every bit under exactFloat', () => {
    eachCase((module, context, pick, text) => {
      const { params, body } = module.entry;
      const inputs = [1, 2, 3, 4].map(() => params.map((param) => [param, sample(param.type, pick)] as const));
      const results = () => inputs.map((row) => run(body.terminator.args[0], new Map(row)));
      const expected = results();
      simplifyLate(module, { ...context, exactFloat: true });
      expect(
        results().map((result, i) => (expected[i] === undefined ? undefined : result)),
        text,
      ).toEqual(expected);
    });
  });

  it('come to rest by themselves, and make nothing that must be lowered', () => {
    eachCase((module, target, _, text) => {
      let fired = 0;
      const context = { ...target, onRule: () => fired++ };
      simplify(module, { ...context, rules: [EARLY_FOREST] });
      lowerOperations(module, context.capabilities);
      for (let sweep = 0; sweep < 4; sweep++) {
        fired = 0;
        simplifyLate(module, context);
        eliminateDeadCode(module, context);
        expect(fired, text).toBeLessThan(sweep < 3 ? MOST_REWRITES / 2 : 1);
      }
      const [before, after] = [new Set<Inst>(), new Set<Inst>()];
      walkModule(module, (inst) => before.add(inst));
      lowerOperations(module, context.capabilities);
      walkModule(module, (inst) => after.add(inst));
      expect(
        [...before].filter((inst) => !after.has(inst)).map(({ op }) => Op[op]),
        text,
      ).toEqual([]);
    });
  });
});

/**
 * Random WGSL modules that are well typed, but may break the rules of behaviours, aliasing and uniformity. tepui must
 * accept exactly those that Dawn accepts. Each has one collective operation, so that no error hides another.
 */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { wgslErrors } from '../test/support/dawn.js';
import { randomNumbers } from '../test/support/random-program.js';
import { Score } from './setup.js';

const HEAD = `enable subgroups;
diagnostic(off, chromium.unreachable_code);
var<private> own: u32;
var<workgroup> team: array<u32, 4>;
@group(0) @binding(0) var<uniform> fixed: vec4u;
@group(0) @binding(1) var<storage> table: array<u32>;
`;

const LOCALS = 'var a = 1u;\nvar b = 2u;\nvar v = vec2u();\n';
const INPUTS = '@builtin(local_invocation_index) x: u32, @builtin(workgroup_id) w: vec3u, @builtin(subgroup_id) y: u32';

/** Marks each place where the collective operation could go. */
const SLOT = '/**/';

/** What the code at some point may use. */
interface Scope {
  readonly values: readonly string[];
  readonly targets: readonly string[];
  readonly pointers: readonly string[];
  readonly jumps: readonly string[];
  readonly callees: number;
  readonly depth: number;
}

function randomModule(seed: number): string {
  const random = randomNumbers(seed);
  const pick = <T>(items: readonly T[]): T => items[random(items.length)];
  const any = (...makers: (() => string)[]): string => pick(makers)();
  let names = 0;

  const call = (scope: Scope): string => {
    const first = random(scope.pointers.length);
    const second = (first + 1 + random(scope.pointers.length)) % scope.pointers.length;
    const pointers = `${scope.pointers[first]}, ${scope.pointers[random(8) ? (first + 1) % scope.pointers.length : second]}`;
    return `f${random(scope.callees)}(${value(scope)}, ${pointers})`;
  };
  const value = (scope: Scope): string => {
    if (random(3) > 0) return pick(scope.values);
    if (scope.callees > 0 && random(2) > 0) return call(scope);
    return any(
      () => `(${value(scope)} + ${value(scope)})`,
      () => `table[${value(scope)}]`,
      () => `u32(${condition(scope)})`,
      () => pick(['own', 'team[0]', 'arrayLength(&table)', 'fixed.y']),
    );
  };
  const condition = (scope: Scope): string =>
    random(5) > 0 ? `${value(scope)} > fixed.x` : `(${condition(scope)} ${pick(['&&', '||'])} ${condition(scope)})`;

  const statements = (outer: Scope, jumps = outer.jumps): string => {
    let scope: Scope = { ...outer, jumps, depth: outer.depth - 1 };
    let code = SLOT;
    for (let count = 1 + random(3); count > 0; count--) {
      const name = `t${names++}`;
      if (random(8) > 0) code += `${statement(scope)}\n${SLOT}`;
      else if (random(2) > 0) {
        code += `let ${name} = ${value(scope)};\n`;
        scope = { ...scope, values: [...scope.values, name] };
      } else {
        code += `let ${name} = ${pick([...scope.pointers, `&list[${value(scope)}]`])};\n`;
        scope = { ...scope, values: [...scope.values, `(*${name})`], targets: [...scope.targets, `*${name}`] };
      }
    }
    return jumps.length > 0 && scope.depth < 2 && random(4) === 0 ? `${code}${pick(jumps)};\n` : code;
  };
  const statement = (scope: Scope): string => {
    const block = (jumps = scope.jumps): string => `{\n${statements(scope, jumps)}}`;
    const inLoop = [...scope.jumps.filter((jump) => jump.startsWith('return')), 'break', 'continue'];
    // Dawn takes every `for` and `while` to repeat. The specification and tepui do not, if the body always leaves.
    const repeated = (): string => `{ if fixed.y > 0u { continue; } ${block(inLoop)} }`;
    // Dawn also takes a function to go on after a loop that only returns, which affects its pointer parameters.
    const avoidable = (loop: string): string => (scope.pointers.includes('p') ? `if fixed.w > 0u { ${loop} }` : loop);
    if (scope.depth <= 0 || random(2) > 0)
      return any(
        () => `${pick(scope.targets)} = ${value(scope)};`,
        () => `${pick(scope.targets)} = 0u;`,
        () => `${pick(scope.targets)} += ${value(scope)};`,
        () => pick([`v[${value(scope)}] = 1u;`, 'v = vec2u();', `v.yx = vec2u(${value(scope)});`]),
        () => `_ = ${scope.callees > 0 ? call(scope) : value(scope)};`,
      );
    return any(
      () => `if ${condition(scope)} ${block()}`,
      () => `if ${condition(scope)} ${block()} else if ${condition(scope)} ${block()} else ${block()}`,
      () => `switch ${value(scope)} { case 1u ${block([...scope.jumps, 'break'])} default ${block()} }`,
      () => `while ${condition(scope)} ${repeated()}`,
      () => `for (a = ${value(scope)}; ${condition(scope)}; b += ${value(scope)}) ${repeated()}`,
      () => avoidable(`loop { ${block(inLoop)} if ${condition(scope)} { break; } ${block(inLoop)} }`),
      () =>
        avoidable(`loop { ${block(inLoop)} continuing { ${statements(scope, [])} break if ${condition(scope)}; } }`),
    );
  };

  const body = (callees: number, values: string[], pointers: string[], jump: string): string => {
    const targets = ['a', 'b', 'v.x', 'list[1]', ...pointers.map((pointer) => `*${pointer}`)];
    const scope = {
      values: ['fixed.z', ...targets.map((target) => `(${target})`), ...values],
      pointers: ['&a', '&b', '&list[fixed.w]', ...pointers],
      ...{ targets, jumps: [jump], callees, depth: 3 },
    };
    return `{\n${LOCALS}var list: array<u32, 4>;\n${statements(scope)}${statements(scope)}${jump};\n}\n`;
  };
  const helpers = Array.from({ length: random(3) }, (_, i) => {
    const parameters = 'x: u32, p: ptr<function, u32>, q: ptr<function, u32>';
    return `fn f${i}(${parameters}) -> u32 ${body(i, ['x'], ['p', 'q'], `return ${pick(['a', 'x', '*p', '1u'])}`)}`;
  });
  const main = `@compute @workgroup_size(64) fn main(${INPUTS}) ${body(helpers.length, ['x', 'w.x', 'y'], [], 'return')}`;

  const operand = pick(['a', 'b', 'v.y', 'list[0]']);
  const collective = pick([
    'workgroupBarrier();',
    `if ${operand} > 0u { workgroupBarrier(); }`,
    `if subgroupMax(${operand}) > 0u { _ = subgroupAdd(1u); }`,
    `_ = workgroupUniformLoad(&team[${operand}]);`,
    `_ = subgroupShuffleXor(1u, ${operand});`,
  ]);
  const parts = (HEAD + helpers.join('') + main).split(SLOT);
  parts[random(parts.length - 1)] += `${collective}\n`;
  return parts.join('');
}

/**
 * Gives Dawn's first error for each seed from 1 on, or an empty string. Dawn aborts while it explains an argument that
 * a callee has made non-uniform through a pointer, so it runs in another process, and such an end counts as an error.
 */
function dawnVerdicts(count: number): string[] {
  const verdicts: string[] = [];
  while (verdicts.length < count) {
    const args = [...process.execArgv, process.argv[1], `--count=${count}`, `--from=${verdicts.length + 1}`];
    const { stdout, stderr, status } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: Infinity });
    verdicts.push(...stdout.split('\n').slice(0, -1));
    if (status === 0) continue;
    assert.match(stderr, /uniformity\.cc:\d+ internal compiler error/);
    verdicts.push('it aborts while explaining a uniformity error');
  }
  return verdicts;
}

const { values: flags } = parseArgs({
  options: { slice: { type: 'boolean' }, count: { type: 'string' }, from: { type: 'string' } },
});
const count = Number(flags.count ?? (flags.slice ? 200 : 20_000));
if (flags.from) {
  for (let seed = Number(flags.from); seed <= count; seed++) {
    const [error = ''] = await wgslErrors(randomModule(seed));
    await new Promise((written) => process.stdout.write(`${error.split('\n')[0]}\n`, written));
  }
} else {
  const { check } = await (await import('./packed.js')).loadEntry('tepui');
  const verdicts = dawnVerdicts(count);
  const score = new Score();
  for (const [i, theirs] of verdicts.entries()) {
    const code = randomModule(i + 1);
    await score.check(`seed ${i + 1}`, () => {
      const ours = check(code).find(({ severity }) => severity === 'error');
      assert.equal(!ours, !theirs, `Dawn: ${theirs || 'valid'}\ntepui: ${ours?.message ?? 'valid'}\n${code}`);
    });
  }
  const share = verdicts.filter((error) => !error).length / count;
  console.log(`${Math.round(100 * share)}% of the modules are valid`);
  await score.check('both verdicts are common', () => assert(share > 0.2 && share < 0.8));
  score.finish('wgsl-analyses');
}

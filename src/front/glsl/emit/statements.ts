/** Emits structured IR for statements. */
import { mustGet } from '../../../ir/collections.js';
import { type CaseLabels, Flag, type Inst } from '../../../ir/nodes.js';
import { Discard, Op } from '../../../ir/op.js';
import type { Span } from '../../../source/files.js';
import { type BranchEmitter, emitIfChain, leave, mayNest } from '../../shared/if-chains.js';
import { startsAtZero } from '../../shared/unset-variables.js';
import { finalType } from '../link/implicit-lengths.js';
import {
  type Branch,
  type Expr,
  Kind,
  type Loop,
  type Statement,
  type Switch,
  type SwitchCase,
  type VariableSymbol,
} from '../tree/tree.js';
import type { Emitter } from './emitter.js';
import { emitEffects, emitValue } from './expressions.js';

/** Creates the IR variable for a local. */
export function allocate({ b }: Emitter, variable: VariableSymbol): Inst {
  b.span = variable.span;
  variable.emitted = b.variable(finalType(variable), variable.name);
  variable.emitted.flags = variable.flags;
  return variable.emitted;
}

export function storeZero(e: Emitter, pointer: Inst): void {
  if (startsAtZero(e.zeroing, pointer.pointee)) e.b.store(pointer, e.constant(pointer.pointee));
}

/**
 * Whether a local can be an SSA name for its initial value, with no variable. A constant does not qualify: it cannot
 * carry a name, and its uses would be folded even where the GPU should decide, as in `pow(zero, zero)`.
 */
function needsNoVariable(e: Emitter, { uses, written, hoisted, flags }: VariableSymbol, value: Inst): boolean {
  const needsMemory = written || hoisted || flags & (Flag.precise | Flag.restrict) || e.tracksPrecision;
  return !needsMemory && !e.keepsLocals && uses > 0 && value.parent !== null;
}

function emitDeclaration(e: Emitter, variable: VariableSymbol, initializer: Expr | undefined): void {
  const value = initializer && emitValue(e, initializer);
  if (value && needsNoVariable(e, variable, value)) {
    value.suggestName(variable.name, value.id);
    variable.emitted = value;
    return;
  }
  const pointer = variable.hoisted ? (variable.emitted as Inst) : allocate(e, variable);
  if (value) e.b.store(pointer, value);
  else storeZero(e, pointer);
}

/** Branches that are never taken are dropped, because drivers let them call functions that have no body. */
function mayBeTaken({ condition }: Branch): boolean {
  return condition.kind !== Kind.constant || condition.detail === true;
}

const BRANCHES: BranchEmitter<Emitter, Branch, readonly Statement[]> = {
  open(e, { condition, hint }) {
    const test = emitValue(e, condition);
    e.b.span = condition.span;
    const construct = e.b.open(Op.if, [test], 2);
    construct.imm = hint;
    return construct;
  },
  fill: emitStatements,
};

function emitLoop(e: Emitter, { condition, testsFirst, body, step, hint }: Loop): void {
  const { b, breakTarget, continueTarget } = e;
  const test = (loop: Inst): void => {
    if (!condition || (condition.kind === Kind.constant && condition.detail)) return;
    b.if(emitValue(e, condition), undefined, () => b.exit(loop));
  };
  b.loop(
    [],
    (loop) => {
      e.breakTarget = e.continueTarget = loop;
      if (testsFirst) test(loop);
      emitStatements(e, body);
    },
    (loop) => {
      if (step) emitEffects(e, step);
      if (!testsFirst) test(loop);
    },
  ).imm = hint;
  e.breakTarget = breakTarget;
  e.continueTarget = continueTarget;
}

const labelsOf = ({ labels }: SwitchCase): CaseLabels => labels;

/** Whether control may reach the end of the statements. */
function completes(statements: readonly Statement[]): boolean {
  return statements.every((statement) => {
    if (statement.kind === 'if')
      return completes(statement.otherwise) || statement.branches.some(({ body }) => completes(body));
    return statement.kind !== 'break' && statement.kind !== 'continue' && statement.kind !== 'return';
  });
}

/**
 * Emits a switch. A case that is reached by fallthrough follows a block around the switch, which both cases exit:
 *
 *   case 0: a; case 1: b;
 *     =>   block ^end { block ^1 { switch { 0: a, exit ^1;  1: exit ^1;  default: exit ^end } } b }
 */
function emitSwitch(e: Emitter, { selector, cases: written, span }: Switch): void {
  const { b, breakTarget } = e;
  const value = emitValue(e, selector);
  for (const statement of written.flatMap(({ body }) => body)) {
    if (statement.kind === 'declare' && statement.variable.hoisted) storeZero(e, allocate(e, statement.variable));
  }
  const hasDefault = written.some(({ labels }) => labels.includes('default'));
  const cases: readonly SwitchCase[] = hasDefault ? written : [...written, { labels: ['default'], body: [] }];
  const fallenInto = written.flatMap((_, i) => (i > 0 && completes(written[i - 1].body) ? [i] : []));
  b.span = span;

  if (fallenInto.length === 0) {
    b.switch(value, cases.map(labelsOf), (construct, i) => {
      e.breakTarget = construct;
      emitStatements(e, cases[i].body);
    });
  } else {
    b.block((end) => {
      e.breakTarget = end;
      if (!mayNest(b, fallenInto.length + 1)) emitCasesInSequence(e, value, cases);
      else emitCasesInBlocks(e, value, cases, fallenInto, new Map());
    });
  }
  e.breakTarget = breakTarget;
}

/** Emits fallthrough as nested blocks. `entries` maps a case that is fallen into to the open block before it. */
function emitCasesInBlocks(
  e: Emitter,
  value: Inst,
  cases: readonly SwitchCase[],
  fallenInto: readonly number[],
  entries: Map<number, Inst>,
): void {
  const { b } = e;
  const end = e.breakTarget as Inst;
  const run = (i: number): void => {
    emitStatements(e, cases[i].body);
    leave(b, entries.get(i + 1) ?? end);
  };
  const last = fallenInto.at(-1);
  if (last === undefined) {
    b.switch(value, cases.map(labelsOf), (_, i) => (entries.has(i) ? b.exit(mustGet(entries, i)) : run(i)));
    return;
  }
  b.block((block) => emitCasesInBlocks(e, value, cases, fallenInto.slice(0, -1), entries.set(last, block)));
  run(last);
}

/** Emits fallthrough without nesting: the switch only finds the first case to run, and each case is an `if`. */
function emitCasesInSequence(e: Emitter, value: Inst, cases: readonly SwitchCase[]): void {
  const { b } = e;
  const [first] = b.switch(value, cases.map(labelsOf), (_, i) => [b.int(i)]).results;
  for (const [i, { body }] of cases.entries()) b.if(b.op(Op.le, first, b.int(i)), () => emitStatements(e, body));
}

function emitReturn(e: Emitter, expr: Expr | undefined, span: Span): void {
  const { b } = e;
  let value = expr && emitValue(e, expr);
  b.span = span;
  if (value && e.returnsPrecise) {
    const result = b.variable(value.type);
    result.flags = Flag.precise;
    b.store(result, value);
    value = b.load(result);
  }
  b.return(value);
}

export function emitStatements(e: Emitter, statements: readonly Statement[]): void {
  const { b } = e;
  for (let i = 0; i < statements.length && !b.terminated; i++) {
    const statement = statements[i];
    b.span = statement.span;
    e.module.wording.statements.push(statement.span);
    switch (statement.kind) {
      case 'evaluate':
        emitEffects(e, statement.value);
        break;
      case 'declare':
        emitDeclaration(e, statement.variable, statement.value);
        break;
      case 'if':
        emitIfChain(e, BRANCHES, statement.branches.filter(mayBeTaken), statement.otherwise);
        break;
      case 'loop':
        emitLoop(e, statement);
        break;
      case 'switch':
        emitSwitch(e, statement);
        break;
      case 'return':
        emitReturn(e, statement.value, statement.span);
        break;
      case 'break':
        b.exit(e.breakTarget as Inst);
        break;
      case 'continue':
        b.continue(e.continueTarget as Inst);
        break;
      case 'discard':
        b.op(Op.discard);
        break;
      case 'demote':
        b.opWith(Op.discard, Discard.demote, []);
    }
  }
}

/** Emits structured IR for statements. */
import type { Inst } from '../../../ir/nodes.js';
import { Discard, Op } from '../../../ir/op.js';
import { isHandle } from '../../../ir/type-queries.js';
import { someInst } from '../../../ir/walk.js';
import { type BranchEmitter, emitIfChain } from '../../shared/if-chains.js';
import { Kind, type ValueSymbol, type VariableSymbol } from '../tree/expressions.js';
import type { Assignment, Block, Branch, For, Loop, Statement, Switch } from '../tree/statements.js';
import type { Emitter } from './emitter.js';
import { emitApplication, emitValue } from './expressions.js';

export function emitBlock(e: Emitter, { statements }: Block): void {
  for (let i = 0; i < statements.length && !e.b.terminated; i++) emitStatement(e, statements[i]);
}

const BRANCHES: BranchEmitter<Emitter, Branch, Block> = {
  open(e, { condition }) {
    const test = emitValue(e, condition);
    e.b.span = condition.span;
    return e.b.open(Op.if, [test], 2);
  },
  fill: emitBlock,
};

function emitStatement(e: Emitter, statement: Statement): void {
  const { b } = e;
  b.span = statement.span;
  e.module.wording.statements.push(statement.span);
  switch (statement.kind) {
    case 'block':
      emitBlock(e, statement);
      break;
    case 'declare':
      emitDeclaration(e, statement.symbol);
      break;
    case 'assign':
      emitAssignment(e, statement);
      break;
    case 'evaluate':
      if (statement.value.kind !== Kind.constant) emitValue(e, statement.value);
      break;
    case 'if':
      emitIfChain(e, BRANCHES, statement.branches, statement.otherwise);
      break;
    case 'switch':
      emitSwitch(e, statement);
      break;
    case 'loop':
      emitLoop(e, statement);
      break;
    case 'for':
    case 'while':
      emitFor(e, statement);
      break;
    case 'return': {
      const value = statement.value && emitValue(e, statement.value);
      b.span = statement.span;
      b.return(value);
      break;
    }
    case 'break':
      b.exit(e.breakTarget as Inst);
      break;
    case 'continue':
      b.continue(e.continueTarget as Inst);
      break;
    case 'discard':
      b.opWith(Op.discard, Discard.demote, []);
  }
}

function emitDeclaration(e: Emitter, symbol: VariableSymbol | ValueSymbol): void {
  const { b, locals } = e;
  const { name, type, index, initializer, span } = symbol;
  const value = initializer ? emitValue(e, initializer) : e.constant(type);
  if (symbol.kind !== 'variable') {
    if (value.op !== Op.var) value.suggestName(name, value.id);
    locals[index] = value;
    if (!e.target.keepsLocals || value.type.kind === 'pointer' || isHandle(value.type)) return;
    b.span = span;
    b.store(b.variable(value.type, name), value);
    return;
  }
  b.span = span;
  locals[index] = b.variable(value.type, name);
  b.store(locals[index], value);
}

/** The target is evaluated first, and a compound assignment reads it before it evaluates the value. */
function emitAssignment(e: Emitter, { target, operator, value, span }: Assignment): void {
  const { b } = e;
  const components = target.kind === Kind.swizzle ? target.detail : undefined;
  const pointer = emitValue(e, components ? target.args[0] : target);
  let result: Inst;
  if (operator) {
    b.span = target.span;
    const old = components ? b.swizzle(b.load(pointer), components) : b.load(pointer);
    result = emitApplication(e, operator, [target, value], [old, emitValue(e, value)], span);
  } else result = emitValue(e, value);
  b.span = span;
  if (components) b.storeComponents(pointer, components, result);
  else b.store(pointer, result);
}

function emitSwitch(e: Emitter, { selector, clauses, span }: Switch): void {
  const { b, breakTarget } = e;
  const value = emitValue(e, selector);
  const cases = clauses.map(({ labels }) => labels);
  b.span = span;
  b.switch(value, cases, (construct, i) => {
    e.breakTarget = construct;
    emitBlock(e, clauses[i].body);
  });
  e.breakTarget = breakTarget;
}

/** Builds a loop whose body `break` and `continue` leave. */
function emitRepetition(e: Emitter, body: (loop: Inst) => void, continuing: (loop: Inst) => void): void {
  const { breakTarget, continueTarget } = e;
  const start = (loop: Inst): void => {
    e.breakTarget = e.continueTarget = loop;
    body(loop);
  };
  e.b.loop([], start, continuing);
  e.breakTarget = breakTarget;
  e.continueTarget = continueTarget;
}

function emitLoop(e: Emitter, { body, continuing, breakIf }: Loop): void {
  const { b } = e;
  emitRepetition(
    e,
    () => emitBlock(e, body),
    (loop) => {
      // If no path leads here, the declarations that the block names may never have been reached.
      if (!continuing || !someInst(loop.regions[0], (inst) => inst.op === Op.continue && inst.target === loop)) return;
      e.finishedBodies.push(loop.regions[0]);
      emitBlock(e, continuing);
      if (breakIf) b.if(emitValue(e, breakIf), () => b.exit(loop));
      e.finishedBodies.pop();
    },
  );
}

function emitFor(e: Emitter, { initializer, condition, update, body, span }: For): void {
  const { b } = e;
  if (initializer) emitStatement(e, initializer);
  b.span = span;
  emitRepetition(
    e,
    (loop) => {
      const isAlwaysTrue = !condition || (condition.kind === Kind.constant && condition.detail);
      if (!isAlwaysTrue) b.if(emitValue(e, condition), undefined, () => b.exit(loop));
      emitBlock(e, body);
    },
    () => update && emitStatement(e, update),
  );
}

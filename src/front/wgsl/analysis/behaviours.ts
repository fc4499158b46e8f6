/**
 * Behaviour analysis (WGSL's "Statements Behavior Analysis") finds the ways in which control can leave each statement.
 * It goes by structure alone, so `while true {}` can end as far as it knows, and `loop {}` cannot.
 */
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { FunctionSymbol } from '../tree/program.js';
import type { Block, For, Loop, Statement } from '../tree/statements.js';
import { typeName } from '../types/queries.js';

/** A set of ways to leave a statement. `next` goes on to the statement that follows. */
export enum Behaviour {
  none = 0,
  next = 1,
  break = 2,
  continue = 4,
  return = 8,
}

/** The behaviour of one statement followed by another. */
export function sequenceBehaviour(first: Behaviour, second: Behaviour): Behaviour {
  return first & Behaviour.next ? (first & ~Behaviour.next) | second : first;
}

/** The behaviour of a `switch`, given the union of its clauses' behaviours. */
export function switchBehaviour(clauses: Behaviour): Behaviour {
  return clauses & Behaviour.break ? (clauses & ~Behaviour.break) | Behaviour.next : clauses;
}

/** Whether a loop's body can reach the `continuing` block, and so the next iteration. */
export function iterates(body: Behaviour): boolean {
  return (body & (Behaviour.next | Behaviour.continue)) !== 0;
}

/** The behaviour of a loop, given that of its body. */
export function loopBehaviour(loop: Loop | For, body: Behaviour): Behaviour {
  const hasTest = loop.kind === 'loop' ? loop.breakIf && iterates(body) : loop.condition;
  return (body & Behaviour.return) | (hasTest || body & Behaviour.break ? Behaviour.next : Behaviour.none);
}

/** Finds a statement's behaviour. Given `diagnostics`, it reports the loops that have no exit, unreachable ones too. */
export function behaviourOf(statement: Statement, diagnostics?: Diagnostics): Behaviour {
  switch (statement.kind) {
    case 'block': {
      let behaviour = Behaviour.next;
      for (const inner of statement.statements)
        behaviour = sequenceBehaviour(behaviour, behaviourOf(inner, diagnostics));
      return behaviour;
    }
    case 'if': {
      const branches = unionOf(statement.branches, diagnostics);
      return branches | (statement.otherwise ? behaviourOf(statement.otherwise, diagnostics) : Behaviour.next);
    }
    case 'switch':
      return switchBehaviour(unionOf(statement.clauses, diagnostics));
    case 'loop':
    case 'for':
    case 'while': {
      const behaviour = loopBehaviour(statement, behaviourOf(statement.body, diagnostics));
      if (statement.kind === 'loop' && statement.continuing) behaviourOf(statement.continuing, diagnostics);
      if (behaviour === Behaviour.none)
        diagnostics?.error(statement.span, 'this loop has no exit', "add a 'break' or a 'return' that can be reached");
      return behaviour;
    }
    case 'break':
    case 'continue':
    case 'return':
      return Behaviour[statement.kind];
    default:
      return Behaviour.next;
  }
}

function unionOf(arms: readonly { body: Block }[], diagnostics: Diagnostics | undefined): Behaviour {
  let union = Behaviour.none;
  for (const { body } of arms) union |= behaviourOf(body, diagnostics);
  return union;
}

/** Reports loops that have no exit, and a function that can end without giving its result. */
export function checkBehaviours({ name, body, result, end }: FunctionSymbol, diagnostics: Diagnostics): void {
  if (!(behaviourOf(body, diagnostics) & Behaviour.next) || result.kind === 'void') return;
  const hint =
    body.statements.at(-1)?.kind === 'discard'
      ? "a 'return' is needed after 'discard' too"
      : `add a 'return' with a value of type '${typeName(result)}'`;
  diagnostics.error(end, `'${name}' can reach its end without returning a value`, hint);
}

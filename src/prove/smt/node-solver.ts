/** Z3, asked in SMT-LIB text. Its limit counts steps and not seconds, so a verdict is the same on a busy machine. */
import { createHash } from 'node:crypto';
import type * as Z3Package from 'z3-solver';
import { OptionError } from '../../driver/option-checks.js';

export interface Query {
  readonly script: string;
  /** Z3's tactics, in the order that they run. */
  readonly tactic: string;
  /** In Z3's resource units, of which it spends one or two million in a second. */
  readonly limit: number;
  /** The terms whose values are wanted if there is a model. */
  readonly wanted: readonly string[];
}

export type Answer = 'unsat' | 'unknown' | readonly string[];

export const TACTICS = {
  /** Reasons about equal terms before it looks at their bits. */
  lazy: 'simplify propagate-values solve-eqs smt',
  eager:
    'simplify propagate-values solve-eqs fpa2bv simplify propagate-values solve-eqs max-bv-sharing bit-blast aig sat',
  /** Complete for polynomials over the reals. */
  polynomial: 'simplify propagate-values solve-eqs purify-arith elim-term-ite simplify tseitin-cnf nlsat',
};

/** The package's constants, and the functions of its running instance. */
type Z3Api = Omit<typeof Z3Package, 'default'> & Awaited<ReturnType<typeof Z3Package.init>>;

let api: Z3Api | undefined;

/** Starts Z3, which must be done before `ask`. Its package is optional, since only proofs need it. */
export async function loadSolver(): Promise<void> {
  if (api) return;
  const z3 = await import('z3-solver').catch((error: Error) => {
    const reason = error.message.split('\n')[0];
    throw new OptionError(`proofs need the package z3-solver: run npm install --save-dev z3-solver\n${reason}`);
  });
  api = { ...z3, ...(await z3.init()) };
  // Conversions out of range are outside their domain, so any one value will do for them.
  api.Z3.global_param_set('rewriter.hi_fp_unspecified', 'true');
  api.Z3.global_param_set('pp.decimal', 'true');
  api.Z3.global_param_set('pp.decimal_precision', '20');
}

/** Types that differ only in sign or, over the reals, in width often come to the same query. */
export const answers = new Map<string, Answer>();

export function ask(query: Query): Answer {
  const key = createHash('sha256').update(JSON.stringify(query)).digest('base64');
  const answer = answers.get(key) ?? solve(query);
  answers.set(key, answer);
  return answer;
}

/** Each query has a context of its own, so that none depends on those before it. */
function solve({ script, tactic, limit, wanted }: Query): Answer {
  if (!api) throw new Error('the solver has not been loaded');
  const { Z3, em, Z3_error_code, Z3_lbool } = api;
  const config = Z3.mk_config();
  Z3.set_param_value(config, 'rlimit', String(limit));
  const context = Z3.mk_context(config);
  Z3.del_config(config);
  const steps = tactic.split(' ').map((name) => {
    const step = Z3.mk_tactic(context, name);
    Z3.tactic_inc_ref(context, step);
    return step;
  });
  const chain = steps.reduce((first, next) => {
    const both = Z3.tactic_and_then(context, first, next);
    Z3.tactic_inc_ref(context, both);
    for (const step of [first, next]) Z3.tactic_dec_ref(context, step);
    return both;
  });
  const solver = Z3.mk_solver_from_tactic(context, chain);
  Z3.solver_inc_ref(context, solver);
  try {
    Z3.solver_from_string(context, solver, script);
    const code = Z3.get_error_code(context);
    if (code !== Z3_error_code.Z3_OK) throw new Error(`Z3 says ${Z3.get_error_msg(context, code)} to\n${script}`);
    // `Z3.solver_check` would hand it to a thread, which costs more than most of these queries do.
    const verdict: Z3Package.Z3_lbool = em._Z3_solver_check(context, solver);
    if (verdict !== Z3_lbool.Z3_L_TRUE) return verdict === Z3_lbool.Z3_L_FALSE ? 'unsat' : 'unknown';
    return wanted.length > 0 ? valuesOf(api, context, Z3.solver_get_model(context, solver), wanted) : [];
  } finally {
    Z3.solver_dec_ref(context, solver);
    Z3.tactic_dec_ref(context, chain);
    Z3.del_context(context);
  }
}

/** A model leaves out what does not matter. */
function valuesOf(
  { Z3, Z3_ast_print_mode }: Z3Api,
  context: Z3Package.Z3_context,
  model: Z3Package.Z3_model,
  wanted: readonly string[],
): string[] {
  Z3.set_ast_print_mode(context, Z3_ast_print_mode.Z3_PRINT_LOW_LEVEL);
  const text = Z3.model_to_string(context, model);
  const values = new Map([...text.matchAll(/^(\w+) -> (.*)$/gm)].map(([, name, value]) => [name, value]));
  return wanted.map((name) => values.get(name) ?? '0');
}

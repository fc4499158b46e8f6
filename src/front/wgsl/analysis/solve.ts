/** Reports the requirements that fail in a function's graph, and summarizes the rest of the graph for callers. */
import type { Diagnostics } from '../../../source/diagnostics.js';
import { LIMITS } from '../../../source/limits.js';
import { SCOPES, Scope } from './collectives.js';
import { type Chain, CONTROL_AT_START, type Graph, type Node, type Requirement, UNIFORM } from './graph.js';

/** Something that a function gives back: its result, or the contents of a pointer parameter. */
export interface Output {
  /** The inputs that it depends on. */
  readonly inputs: Node[];
  /** Why it may differ whatever the inputs are, and within which scope. */
  readonly source: { readonly scope: Scope; readonly chain: Chain } | undefined;
}

export interface Summary {
  /** For each input and scope, the most severe requirement on it. Each one's `node` is the input. */
  readonly requirements: readonly Requirement[];
  readonly result: Output;
  readonly contents: ReadonlyMap<number, Output>;
}

const SEVERITIES = ['error', 'warning', 'info'];

/** An explanation shows at most this many notes from each of its ends. */
const NOTES_AT_EACH_END = 8;

function abridged(chain: Chain): Chain {
  if (chain.length <= 2 * NOTES_AT_EACH_END + 1) return chain;
  const gap = { span: chain[NOTES_AT_EACH_END].span, message: 'more steps, from this one on, are not shown' };
  return [...chain.slice(0, NOTES_AT_EACH_END), gap, ...chain.slice(-NOTES_AT_EACH_END)];
}

/** Carries a requirement back along the path by which its node was reached. */
function traced(requirement: Requirement, graph: Graph, causes: Int32Array): Chain {
  return abridged([...requirement.chain, ...graph.explain(requirement.node, causes)]);
}

function report({ name, span, of, collective, severity }: Requirement, chain: Chain, diagnostics: Diagnostics): void {
  const { scope, rule, argument, advice } = collective;
  const group = scope === Scope.subgroup ? 'its subgroup' : 'its workgroup';
  const message =
    of === 'control'
      ? `'${name}' must be called in uniform control flow, but only some invocations may reach this call`
      : `the ${argument?.name} of '${name}' must be the same for every invocation of ${group}`;
  const ways = [of === 'control' && advice, rule && `'diagnostic(off, ${rule});' allows it, with undefined results`];
  diagnostics.add(severity, span, message, ways.filter(Boolean).join('; '), chain);
}

export function solve(graph: Graph, diagnostics: Diagnostics): Summary {
  const varying = SCOPES.map((scope) => graph.spread(graph.sources[scope]));
  const fails = ({ collective, node }: Requirement): boolean => varying[collective.scope][node] !== UNIFORM;
  const bySeverity = SEVERITIES.flatMap((wanted) => graph.requirements.filter(({ severity }) => severity === wanted));
  for (const failed of bySeverity.filter(fails).slice(0, LIMITS.errors))
    report(failed, traced(failed, graph, varying[failed.collective.scope]), diagnostics);

  const outputs: [Node, Output][] = [];
  const outputAt = (node: Node): Output => {
    const scope = SCOPES.findLast((one) => varying[one][node] !== UNIFORM);
    const source = scope === undefined ? undefined : { scope, chain: abridged(graph.explain(node, varying[scope])) };
    const output = { inputs: [], source };
    outputs.push([node, output]);
    return output;
  };
  const result = outputAt(graph.result);
  const contents = new Map([...graph.finalContents].map(([index, node]) => [index, outputAt(node)]));

  const open = bySeverity.filter((requirement) => !fails(requirement));
  const requirements: Requirement[] = [];
  for (let input = CONTROL_AT_START; input < graph.inputs; input++) {
    if (!graph.hasDependents(input) && !open.some(({ node }) => node === input)) continue;
    const causes = graph.spread([input]);
    for (const [node, output] of outputs) if (causes[node] !== UNIFORM) output.inputs.push(input);
    for (const scope of SCOPES) {
      const first = open.find(({ collective, node }) => collective.scope === scope && causes[node] !== UNIFORM);
      if (first) requirements.push(Object.assign({}, first, { node: input, chain: traced(first, graph, causes) }));
    }
  }
  return { requirements, result, contents };
}

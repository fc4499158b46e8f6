/**
 * WGSL's uniformity analysis. Barriers, derivatives and subgroup operations are collective: all the invocations of some
 * group must run them together. The analysis proves that they do, or explains why it cannot.
 *
 * Each function becomes a graph, in which a node is a value or a point in control flow, and an edge leads to what
 * depends on it. A collective operation requires its node to be uniform, which fails if the node can be reached from a
 * source of non-uniformity. The path between them is the explanation. Callees come first, and leave a summary of what
 * they require of their callers and what they give back.
 *
 * The specification runs the analysis once for workgroups and draws, and once for subgroups. The edges are the same
 * both times, so here there is one graph, with a list of sources for each scope.
 */
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Program } from '../tree/program.js';
import { graphOf } from './graph-statements.js';
import { type Summary, solve } from './solve.js';
import { surveyCollectives } from './survey.js';

export function checkUniformity(program: Program, diagnostics: Diagnostics): void {
  const { calls, relevant } = surveyCollectives(program);
  const stages = new Map(program.entryPoints.map((entry) => [entry.function, entry.stage]));
  const summaries: Summary[] = [];
  for (const fn of program.functions)
    if (relevant.has(fn)) summaries[fn.index] = solve(graphOf(fn, stages.get(fn), calls, summaries), diagnostics);
}

/**
 * Gives the author's comments and empty lines to the statements and declarations of the output.
 *
 * A node takes those of the segment that its span lies in, and a struct or a member, which has no span, those of the
 * segment that declares its name. In a function, the comments of a segment that left no node move on to the next one
 * that did. Those of a declaration that the output lacks, or of a branch of `#if` that was not taken, go with it.
 */
import { getOrInsert } from '../../../ir/collections.js';
import type { SourceText } from '../../../ir/wording.js';
import { lastAtOrBefore, NO_SPAN } from '../../../source/files.js';
import type { Remark } from '../output.js';
import { elseIf, nestedIn, type Statement } from '../statements.js';
import type { Item, SyntaxTree } from '../tree.js';
import { type Segment, segmentsOf } from './segments.js';

type Node = Statement | Item;

export interface Commentary {
  readonly remarks: Map<object, Remark>;
  /** The comments at the top of the first file that are about no declaration. */
  readonly heading: string[];
}

/** The name that a struct's head, a member or a global declares. */
function declaredName({ code }: Segment): string | undefined {
  const withoutLayout = code.slice(code.lastIndexOf(')') + 1);
  return code.startsWith('#') ? undefined : /\b(\w+)\s*[:;[{]/.exec(withoutLayout)?.[1];
}

/** Lists segments by what they declare: `Light` for a struct or global, and `Light.colour` for a member. */
function byDeclaredName(segments: readonly Segment[]): Map<string, Segment> {
  const named = new Map<string, Segment>();
  const heads: (string | undefined)[] = [];
  for (const segment of segments) {
    const name = heads.length === 0 || (heads.length === 1 && heads[0]) ? declaredName(segment) : undefined;
    if (name) named.set([...heads, name].join('.'), segment);
    if (opens(segment)) heads.push(name);
    else if (closes(segment)) heads.pop();
  }
  return named;
}

const isDirective = ({ code }: Segment): boolean => code.startsWith('#');
const opens = (segment: Segment): boolean => segment.code.endsWith('{') && !isDirective(segment);
const closes = (segment: Segment): boolean => segment.code.endsWith('}') && !isDirective(segment);

/** Finds the nodes that each segment has left, in the order of the output. Each of them starts a line. */
function nodesBySegment(tree: SyntaxTree, segments: readonly Segment[]): Map<Segment | undefined, Node[]> {
  const named = byDeclaredName(segments);
  const nodes = new Map<Segment | undefined, Node[]>();
  const add = (node: Node, byName?: Segment, isGlobal = false): void => {
    const segment = node.span === NO_SPAN ? byName : segments[lastAtOrBefore(segments, node.span, (one) => one.start)];
    // A uniform's span is also that of its sampler, or of the block that it was put in.
    if (isGlobal && node.kind === 'declare' && !segment?.code.includes(node.name.text.replace(/_\d*$/, ''))) return;
    getOrInsert(nodes, segment, () => []).push(node);
  };
  const addNested = (statement: Statement): void => {
    const chained = statement.kind === 'if' ? elseIf(statement) : undefined;
    for (const list of nestedIn(statement)) {
      for (const inner of list) {
        if (inner !== chained) add(inner);
        addNested(inner);
      }
    }
  };
  for (const item of tree.flat()) {
    add(item, 'name' in item ? named.get(item.name.text) : undefined, true);
    for (const statement of item.kind === 'function' ? item.body : []) {
      add(statement);
      addNested(statement);
    }
    if (item.kind !== 'struct') continue;
    // Loose uniforms and varyings become members of structs that the source does not have.
    const owner = named.has(item.name.text) ? `${item.name.text}.` : '';
    for (const member of item.members) add(member, named.get(owner + member.name.text));
  }
  return nodes;
}

/** Leaves one empty line for each run of them. */
const tidy = (lines: readonly string[]): string[] => lines.filter((line, i) => line !== '' || lines[i - 1] !== '');
const withoutEmptyEnds = (lines: readonly string[]): string[] =>
  lines.slice(Math.max(lines.findIndex(Boolean), 0), lines.findLastIndex(Boolean) + 1);

export function attachComments(tree: SyntaxTree, texts: readonly SourceText[]): Commentary {
  const files = texts.map(segmentsOf);
  const nodes = nodesBySegment(tree, files.flat());
  const remarks = new Map<object, Remark>();
  const heading = takeHeading(files[0] ?? []);
  for (const segments of files)
    attachInFile(segments, nodes, (node) => getOrInsert(remarks, node, () => ({ above: [], beside: '', below: [] })));
  return { remarks, heading };
}

/** Takes the comments before the first declaration, but for those that stand directly above it. */
function takeHeading(segments: readonly Segment[]): string[] {
  let heading: string[] = [];
  for (const { code, above } of segments) {
    const isPreamble = /^(# *(version|extension|include|pragma)|precision|enable|diagnostic)\b/.test(code);
    heading = heading.concat(above.splice(0, isPreamble ? above.length : above.lastIndexOf('') + 1));
    if (!isPreamble) break;
  }
  return withoutEmptyEnds(tidy(heading));
}

function attachInFile(
  segments: readonly Segment[],
  nodes: ReadonlyMap<Segment | undefined, Node[]>,
  remarkOf: (node: Node) => Remark,
): void {
  let waiting: string[] = [];
  /** For each open brace, the last node that a segment directly within it has left. */
  const blocks: (Node | undefined)[] = [];
  for (const segment of segments) {
    const { code, above, beside } = segment;
    const own = nodes.get(segment) ?? [];
    const last = own.at(-1);
    const staysBeside = last !== undefined && beside.length === 1 && !opens(segment);
    for (const line of staysBeside || closes(segment) ? above : above.concat(beside)) waiting.push(line);
    if (last && !(closes(segment) && code === '}')) {
      if (waiting.length > 0) remarkOf(own[0]).above = tidy(blocks.length > 0 ? waiting : withoutEmptyEnds(waiting));
      if (staysBeside) remarkOf(last).beside = beside[0];
      waiting = [];
      if (blocks.length > 0) blocks[blocks.length - 1] = last;
    } else if (isDirective(segment) ? /^# *(el|endif|define +\S+\s+\S)/.test(code) : blocks.length === 0) {
      waiting = waiting.includes('') ? [''] : [];
    }
    if (opens(segment)) blocks.push(undefined);
    else if (closes(segment)) {
      const final = blocks.pop();
      if (final && waiting.length > 0) remarkOf(final).below = withoutEmptyEnds(tidy(waiting));
      waiting = [];
    }
  }
}

/** Parses a translation unit: the global declarations of one shader. */
import { aShader } from '../../../ir/interface.js';
import { Checker, type Program } from '../check/checker.js';
import { finishUnit } from '../check/finish.js';
import { beginFunction, checkReturns, endFunction } from '../check/functions.js';
import { reportWriteonlyReads } from '../check/uses.js';
import { COMPUTE, GEOMETRY, TESSELLATION } from '../language/gates.js';
import { Tok } from '../language/words.js';
import type { Preprocessed } from '../preprocess/preprocessor.js';
import type { Unit } from '../tree/tree.js';
import { parseAttributes, parseDeclaration } from './declarations.js';
import { Parser, skipStatement } from './parser.js';
import { parseBraces } from './statements.js';

const STAGE_GATES = new Map([
  ['compute', COMPUTE],
  ['geometry', `110 ${GEOMETRY}`],
  ['tess_control', TESSELLATION],
  ['tess_evaluation', TESSELLATION],
]);

function parseGlobal(p: Parser): void {
  parseAttributes(p);
  if (p.accept(Tok.semicolon)) return;
  const head = parseDeclaration(p, []);
  if (!head) return;
  parseBraces(p, beginFunction(p.c, head.fn, head.parameters, head.span));
  checkReturns(p.c, head.fn, head.span);
}

/** Parses and checks one shader. If any error was reported, the unit must not be used. */
export function parseUnit(input: Preprocessed, program: Program): Unit {
  const { language } = input;
  const enablesAdded = input.extensionChanges.some(({ name }) => language.added?.extension(name));
  const c = new Checker(program, language, input.words.all, enablesAdded);
  const p = new Parser(input, c);
  const start = p.span;
  for (p.applyExtensions(); !p.at(Tok.end) || p.enterEpilogue(); p.applyExtensions()) {
    p.attempt(parseGlobal, undefined, skipStatement);
    endFunction(c);
    reportWriteonlyReads(c);
  }
  const gate = STAGE_GATES.get(language.stage);
  if (gate) c.require(gate, start, `${aShader(language.stage)}`);
  p.attempt(() => finishUnit(c, input.invariantAll, start), undefined, skipStatement);
  return c.unit;
}

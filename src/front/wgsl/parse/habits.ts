/** Hints for syntax that is right in GLSL, in HLSL or in early drafts of WGSL. */
import { Tok, type Word } from './words.js';

const STEP = "'++' and '--' are statements in WGSL: write 'i++;' on its own";
const PRECISION = 'WGSL has no precision qualifiers';

const BY_TOKEN = new Map([
  ['?', 'WGSL has no conditional operator: write select(ifFalse, ifTrue, condition)'],
  ['#', 'WGSL has no preprocessor'],
  ['++', STEP],
  ['--', STEP],
  ['do', "write 'loop { … continuing { break if !condition; } }'"],
  ['fallthrough', "list the values in one clause, as in 'case 1, 2:'"],
  ['layout', "write attributes, as in '@group(0) @binding(0)' or '@location(0)'"],
  ['shared', "declare shared memory with 'var<workgroup>'"],
  ['groupshared', "declare shared memory with 'var<workgroup>'"],
  ['typedef', "write 'alias Name = type;'"],
  ['static_assert', "write 'const_assert'"],
  ['mod', "write 'x - y * floor(x / y)' for GLSL's mod, or choose another name"],
  ['import', 'WGSL has no imports, but WESL has'],
  ['precision', PRECISION],
  ['highp', PRECISION],
  ['mediump', PRECISION],
  ['lowp', PRECISION],
]);

/** The hint for a token that the parser did not expect, given the one after it. */
export function hintAtToken(word: Word, next: Word): string | undefined {
  if (word.kind === Tok.leftBracket && next.kind === Tok.leftBracket) return "write attributes as '@name(…)'";
  if (word.text === 'type' && next.kind === Tok.identifier) return `to name a type, write 'alias ${next.text} = …'`;
  return BY_TOKEN.get(word.text) ?? (word.kind === Tok.reserved ? 'choose another name' : undefined);
}

/** The hint for two names in a row, which is how GLSL starts a declaration. */
export function hintAtDeclaration(first: Word, second: Word, third: Word): string | undefined {
  if (first.kind !== Tok.identifier || second.kind !== Tok.identifier) return undefined;
  if (first.text === 'uniform') return "write '@group(0) @binding(0) var<uniform> name: type;'";
  if (first.text === 'in' || first.text === 'out')
    return 'an entry point takes its inputs as parameters, and returns its outputs';
  if (third.kind === Tok.leftParen) return `a function is declared as 'fn ${second.text}(name: type) -> type'`;
  return `a variable is declared as 'var ${second.text}: type'`;
}

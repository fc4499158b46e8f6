/** The keywords and reserved words of each GLSL version (GLSL 4.60, section 3.6). */
import { type Type, U32 } from '../../../ir/types.js';
import * as gates from './gates.js';
import { ALWAYS, type Gate, SHADER4, V120, V130 } from './gates.js';
import { wordsIn } from './lists.js';
import { typeNamed } from './type-names.js';
import { Tok } from './words.js';

export interface Keyword {
  readonly kind: Tok;
  /** The word is a keyword where all of these gates are open. */
  readonly gates: readonly Gate[];
  /** Where the word is not a keyword, it is reserved if this gate is open, and otherwise an identifier. */
  readonly reserved: Gate | undefined;
  /** The type that the keyword names, if any. */
  readonly type: Type | undefined;
}

const MEMORY = `${gates.IMAGES} ${gates.STORAGE_BLOCKS}`;
const LAYOUT = `140 es300 ARB_explicit_attrib_location ARB_uniform_buffer_object ARB_fragment_coord_conventions
  ARB_conservative_depth ARB_shading_language_420pack ARB_compute_shader ARB_separate_shader_objects
  ARB_shader_atomic_counters ARB_shader_image_load_store ARB_shader_storage_buffer_object EXT_separate_shader_objects`;

/**
 * Each row has words, the gate where they are keywords, and the gate where they are otherwise reserved. A word with no
 * `Tok` of its own is a qualifier.
 */
const KEYWORDS: [string, Gate, Gate?][] = [
  ['struct true false if else for while do break continue return discard const uniform in out inout', ALWAYS],
  ['switch default', V130, ALWAYS],
  ['case smooth', V130],
  ['layout', LAYOUT],
  ['precision lowp mediump highp', '130 es100', '120'],
  ['attribute varying', '110 <es300', ALWAYS],
  ['centroid', `${V120} ${SHADER4}`],
  ['invariant', '120 es100'],
  ['flat', `${V130} ${SHADER4}`, 'es100'],
  ['noperspective', `130 ${SHADER4} NV_shader_noperspective_interpolation`, 'es300'],
  ['patch', gates.TESSELLATION, 'es300'],
  ['sample', gates.SAMPLE_INTERPOLATION, 'es300'],
  ['precise', gates.SHADER5],
  ['buffer', gates.STORAGE_BLOCKS],
  ['shared', gates.COMPUTE],
  ['coherent restrict readonly writeonly', MEMORY, 'es300'],
  ['volatile', MEMORY, ALWAYS],
  ['devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent nonprivate', gates.MEMORY_SCOPES],
  ['nonuniformEXT', 'EXT_nonuniform_qualifier'],
];

const RESERVED: [string, Gate][] = [
  [
    `asm class union enum typedef template this goto inline noinline public static extern external interface long short
    half fixed input output hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 sampler3DRect sizeof cast namespace using`,
    ALWAYS,
  ],
  ['packed', '<140 <es300'],
  ['row_major', '130&<140'],
  ['superp', '130 es100'],
  ['common partition active filter', V130],
  ['image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow', '130&<420'],
  ['resource', '420 es300'],
  ['subroutine', '400 es300'],
];

/** The gates under which a type's name is reserved, where the type itself does not exist. */
const RESERVED_TYPES: [RegExp, Gate][] = [
  [/^(double|dvec\d|sampler(1D|2D|3D|2DRect)(Shadow)?)$/, ALWAYS],
  [/^([iu]?image(?!2DMS|2DRect|CubeArray)|samplerBuffer)/, V130],
  [/^([iu]?sampler(?!CubeArray|External)[\dB]|atomic_uint)/, 'es300'],
];

let table: Map<string, Keyword> | undefined;

function buildTable(): Map<string, Keyword> {
  const keywords = new Map<string, Keyword>();
  for (const [words, gate, reserved] of KEYWORDS) {
    for (const word of wordsIn(words)) {
      const kind = Tok[word as keyof typeof Tok] ?? Tok.qualifier;
      keywords.set(word, { kind, gates: [gate], reserved, type: undefined });
    }
  }
  for (const [words, gate] of RESERVED) {
    const keyword = { kind: Tok.reserved, gates: [gate], reserved: gate, type: undefined };
    for (const word of wordsIn(words)) keywords.set(word, keyword);
  }
  // The parser takes the `int` that must follow.
  keywords.set('unsigned', { kind: Tok.type, gates: [SHADER4], reserved: ALWAYS, type: U32 });
  return keywords;
}

/**
 * Vulkan's types are left to be names in the outermost scope, not keywords: OpenGL shaders call `texture2D` and name
 * their variables `sampler`, and with no dialect both must pass.
 */
function typeKeyword(text: string): Keyword | undefined {
  const named = typeNamed(text);
  if (!named) return undefined;
  const isName = named.gates.includes('vulkan');
  const reserved = RESERVED_TYPES.find(([names]) => names.test(text))?.[1];
  const keyword = { kind: isName ? Tok.identifier : Tok.type, gates: named.gates, reserved, type: named.type };
  table?.set(text, keyword);
  return keyword;
}

const SMALL_A = 97;

/** Looks up a word among the keywords and type names of all GLSL versions. */
export function keywordNamed(text: string): Keyword | undefined {
  // Every keyword starts with a lowercase letter, which rules out numbers and most macros.
  if (text.charCodeAt(0) < SMALL_A) return undefined;
  table ??= buildTable();
  return table.get(text) ?? typeKeyword(text);
}

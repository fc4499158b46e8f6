/** The rule that tells Make or Ninja what an output was made from. */
import { sep } from 'node:path';
import { FileError } from '../node/files.js';

const UNWRITABLE = 'a depfile has no way to write this name';

/**
 * Escapes a path for Make and Ninja. Both read `\ `, `\#`, `\:` and `$$`, and halve the backslashes before a space.
 * They have no common escape for a line break, or for `;` and `|`, after which Make would read the rest of the name as
 * a command or as an order-only prerequisite.
 */
function escaped(path: string): string {
  const name = path.replaceAll(sep, '/');
  if (/[\p{Cc};|]|\\[#:]|\\$/u.test(name)) throw new FileError(path, UNWRITABLE);
  const drive = (sep === '\\' && /^\w:/.exec(name)?.[0]) || '';
  const rest = name.slice(drive.length);
  return (
    drive +
    rest
      .replace(/(\\*) /g, '$1$1\\ ')
      .replace(/[#:]/g, '\\$&')
      .replaceAll('$', '$$$$')
  );
}

/** Prints the dependency rule. The target from `-MT` is not escaped, as in glslc and gcc. */
export function makeRule(target: string, inputs: readonly string[], { MT, MP }: { MT?: string; MP?: boolean }): string {
  const names = inputs.map(escaped);
  // Make reads a line with `=` in either of its first two words as an assignment.
  const leading = [...(MT === undefined ? [target] : []), ...(MP ? inputs : inputs.slice(0, 1))];
  const assigning = leading.find((path) => path.includes('='));
  if (assigning) throw new FileError(assigning, UNWRITABLE);
  const empty = MP ? names.slice(1).map((name) => `${name}:\n`) : [];
  return [`${[`${MT ?? escaped(target)}:`, ...names].join(' ')}\n`, ...empty].join('');
}

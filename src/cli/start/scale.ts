/** Small and large builds are best served by different code caches, and one must be chosen before tepui has loaded. */
export type Scale = 'small' | 'large';

/** A few shaders, with their outputs. */
const MOST_FILES = 10;

/** Matches standard input, and a name with an extension. A folder seldom has one. */
const FILE = /^-$|^[^-].*\.[a-z]\w*$/i;

/** A wrong guess costs only time, so the flags are not parsed. */
export function guessScale(args: readonly string[]): Scale {
  const files = args.filter((arg) => FILE.test(arg)).length;
  const hasVariants = args.some((arg) => arg.startsWith('--variants'));
  return files > 0 && files <= MOST_FILES && !hasVariants ? 'small' : 'large';
}

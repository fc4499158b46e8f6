/** Tables list their words in strings, with blanks between: those cost nothing until a shader needs one. */

export function wordsIn(list: string): string[] {
  return list.split(/\s+/);
}

export function isListed(name: string, list: string): boolean {
  return list.includes(name) && wordsIn(list).includes(name);
}

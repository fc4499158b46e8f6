/** Word lists. Tables keep their words in space-separated strings, which cost nothing until they are searched. */

export function wordsIn(list: string): string[] {
  return list.split(/\s+/);
}

export function isListed(name: string, list: string): boolean {
  return list.includes(name) && wordsIn(list).includes(name);
}

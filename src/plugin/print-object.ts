/** Prints objects, in JavaScript and in TypeScript's types. */

export function printObject(properties: [key: string, text: string][]): string {
  return `{${properties.map(([key, text]) => `\n${key}: ${text},`.replaceAll('\n', '\n  ')).join('')}\n}`;
}

/** Prints a property key. `__proto__` needs a computed key, since it would otherwise set the prototype. */
export function printKey(name: string): string {
  return name === '__proto__' ? `["${name}"]` : /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
}

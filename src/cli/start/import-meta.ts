/** What `import.meta` has and a classic script cannot make for itself. The script loads this only if it needs it. */
export const resolve = (specifier: string): string => import.meta.resolve(specifier);

/** Recognizes text that was saved as UTF-16 and read as if it were UTF-8. */

export const UTF16_MESSAGE = 'this is UTF-16 text, and tepui reads UTF-8';
export const UTF16_HINT = 'save the file as UTF-8';

/** Shader source starts with ASCII, so in UTF-16 every second character after any byte order mark is a NUL. */
export function isUtf16(text: string): boolean {
  return /^[^\0]{0,3}\0[^\0]\0/.test(text);
}

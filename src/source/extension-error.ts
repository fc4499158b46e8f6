/**
 * A mistake in a user's own pass, rule or target, whereas a `CompileError` is one in the shader. If the user's code
 * threw, `cause` is what it threw.
 */
export class ExtensionError extends Error {
  override readonly name = 'ExtensionError';
}

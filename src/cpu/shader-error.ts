import { type Diagnostic, formatDiagnostic } from '../source/diagnostics.js';

/** An error found while a shader ran. `message` holds the diagnostics as the command line prints them. */
export class ShaderError extends Error {
  override readonly name = 'ShaderError';

  constructor(readonly diagnostics: Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join('\n'));
  }
}

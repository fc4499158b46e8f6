// Bundles the package's entries into dist/, and writes their source maps and types beside them.
import { rmSync } from 'node:fs';
import { bundle, bundleCommonJs, bundleTranslators } from './bundle.js';
import { writeDeclarations } from './declarations.js';

rmSync('dist', { recursive: true, force: true });
await bundle('dist');
await bundleTranslators('dist');
await bundleCommonJs('dist');
writeDeclarations('dist');

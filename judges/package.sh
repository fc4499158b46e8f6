#!/usr/bin/env bash
# Installs the package outside the checkout, from `npm pack` and from a git URL, and uses it as a new user would.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

[ -n "${TEPUI_PACKED:-}" ] || (cd "$checkout" && npm pack --silent --pack-destination "$scratch" >/dev/null)
export npm_config_prefer_offline=true npm_config_audit=false
for source in "${TEPUI_PACKED:-$scratch}"/tepui-*.tgz "git+file://$checkout"; do
  cd "$(mktemp -d -p "$scratch")"
  echo '{ "type": "module" }' > package.json
  npm install --silent "$source"
  npx --no-install tepui compile "$checkout/examples/water.frag" | grep -q textureSample
  cat > use.ts <<'TS'
import { CompileError, compile } from 'tepui';
import { compilers } from 'tepui/babylon';
import { loadShader } from 'tepui/cpu';
import { definePass, readModule, rule, walk } from 'tepui/ir';
import * as webgpu from 'tepui/webgpu';
const code: string = compile('void main() { gl_FragColor = vec4(1); }', { stage: 'fragment' }).code;
if (!code.includes('@fragment')) throw new Error(code);
if (webgpu.CompileError !== CompileError) throw new Error('the entries do not share their errors');
(await compilers().glslangOptions.glslang).compileGLSL('#version 450\nvoid main() {}', 'fragment');
const opcodes: string[] = [];
const list = definePass({ name: 'list', at: 'end', run: (module) => walk(module, (inst) => opcodes.push(inst.opcode)) });
const module = readModule('void main() { gl_FragColor = sin(gl_FragCoord); }', { stage: 'fragment' });
compile(module, { passes: [list], rules: [rule('(sin a)', '(cos a)')] });
if (!opcodes.includes('cos')) throw new Error(`the entries do not share the IR: ${opcodes}`);
try {
  loadShader('nonsense', { stage: 'compute' });
  throw new Error('nonsense was accepted');
} catch (error) {
  if (!(error instanceof CompileError)) throw error;
}
TS
  "$checkout/node_modules/.bin/tsc" --strict --module nodenext use.ts
  node use.js
  # Only the entries have declarations.
  [ "$(find node_modules/tepui/dist -name '*.d.ts' | wc -l)" -eq "$(grep -c '"types":' node_modules/tepui/package.json)" ]
  # A stack trace leads to a file of the sources that is there.
  cat > trace.js <<'JS'
import { existsSync } from 'node:fs';
import { compile } from 'tepui';
try {
  compile('', { target: 'unknown' });
} catch ({ stack }) {
  process.exit(existsSync(/[^ (]+\/tepui\/src\/[^:]+\.ts/.exec(stack)?.[0]) ? 0 : 1);
}
process.exit(1);
JS
  node --enable-source-maps trace.js
  echo "installed and compiled from ${source##*/}"
done

// The compilers that run in Node. Each loader gives a function from a shader to its output, which throws if it is refused.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';

const peerFile = (path) => new URL(`node_modules/${path}`, import.meta.url);
const isGlsl = (shader) => typeof shader.source === 'string';

/** `entry` is the packed package's file. */
async function tepui(entry, options) {
  const { compile, warmUp } = await import(pathToFileURL(entry));
  const run = ({ source, stage }, afterPass) => compile(source, { stage, afterPass, ...options }).code;
  return Object.assign(run, { warmUp });
}

async function naga() {
  const api = await import(peerFile('naga-wasm/dist/wasm/naga.js'));
  api.initSync({ module: readFileSync(peerFile('naga-wasm/dist/wasm/naga_bg.wasm')) });
  return (shader) => {
    const { source, stage } = shader;
    // A text without a stage is WGSL.
    const parse = typeof source !== 'string' ? api.parseSpirv : stage ? api.parseGlsl : api.parseWgsl;
    const module = parse(source, { stage });
    let info;
    try {
      info = api.validate(module);
      return api.writeWgsl(module, info, {});
    } finally {
      info?.free();
      module.free();
    }
  };
}

/** Babylon's wrappers call `fetch`, so this takes the Emscripten factory from inside one. The module is a thenable. */
function emscripten(name, print) {
  const path = `@babylonjs/core/assets/${name}/${name}`;
  const factory = compileFunction(`${readFileSync(peerFile(`${path}.js`), 'utf8')}\nreturn Module;`, ['process'])();
  return new Promise((resolve) => {
    factory({
      wasmBinary: readFileSync(peerFile(`${path}.wasm`)),
      print,
      printErr: print,
      onRuntimeInitialized() {
        resolve({ module: this });
      },
    });
  });
}

async function glslangAndTwgsl() {
  let complained = false;
  let wgsl = '';
  const { module: glslang } = await emscripten('glslang', () => {});
  const { module: twgsl } = await emscripten('twgsl', () => {
    complained = true;
  });
  twgsl._return_string_callback = (at, length) => {
    wgsl = new TextDecoder().decode(twgsl.HEAPU8.slice(at, at + length));
  };
  return (shader) => {
    const { buffer, byteOffset, byteLength } = isGlsl(shader)
      ? glslang.compileGLSL(shader.source, shader.stage)
      : shader.source;
    const at = twgsl._malloc(byteLength);
    twgsl.HEAPU8.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    [complained, wgsl] = [false, ''];
    twgsl._spirv_to_wgsl(at, byteLength);
    twgsl._free(at);
    if (complained || wgsl === '') throw new Error('twgsl refused it');
    return wgsl;
  };
}

export const COMPILERS = {
  tepui: (entry) => tepui(entry, { target: 'wgsl' }),
  'tepui to SPIR-V': (entry) => tepui(entry, { target: 'spirv' }),
  'tepui, one translation': (entry) => tepui(entry, {}),
  naga,
  'glslang.wasm + twgsl': glslangAndTwgsl,
};

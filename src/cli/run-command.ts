/** `tepui run`: dispatches a compute shader on the CPU, and prints or saves what it wrote. */
import type { Command } from 'commander';
import { pointOf } from '../cpu/program.js';
import { OptionError } from '../driver/options.js';
import { extensionOf, makeFolderFor } from '../node/files.js';
import { pngFrom } from '../node/png.js';
import type { BufferBinding } from '../reflect/reflection.js';
import { each, type Pair, pair, refuse, required, wholeNumber } from './arguments.js';
import { bufferAsFile, checkOutputOf, loadBuffer } from './buffer-files.js';
import { bufferAsJson, bufferAsText } from './buffer-text.js';
import { zeroed } from './buffers.js';
import { bindingNamed, bindingsFromFlags } from './cpu-bindings.js';
import { refuseToOverwrite, writeOutputs } from './cpu-outputs.js';
import { addCpuFlags, blamingFlags, type CpuFlags, openShader } from './cpu-shader.js';
import type { Content } from './overwriting.js';
import { STANDARD_STREAM } from './streams.js';
import { addValueTraceFlags, printTrace, type ValueTraceFlags } from './value-trace.js';

interface Flags extends CpuFlags, ValueTraceFlags {
  groups?: number[];
  buffer?: Pair<string>[];
  save?: Pair<string>[];
}

function groupsFrom(text: string): number[] {
  const counts = text.split(/[,x]/).map(wholeNumber(1, 2 ** 32 - 1));
  return counts.length <= 3 ? counts : refuse('There are three axes.');
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('run a compute shader on the CPU, and print the buffers that it can write')
    .argument('<file>', 'GLSL, such as sum.comp; WGSL or WESL; or SPIR-V')
    .option('--groups <x,y,z>', 'how many workgroups; 1 by default', groupsFrom)
    .option('--buffer <name=values>', 'fill a buffer: 1,2,3, a JSON object, zeros:N, or a file', each(pair(required)))
    .option(
      '--save <name=file>',
      'write a buffer as .json, .txt, .csv, .tsv, .npy or bytes, or an image as .png',
      each(pair(required)),
    )
    .option('--json', 'print JSON')
    .option('--no-races', 'with --check, do not look for data races');
  addValueTraceFlags(command, 'x,y,z', 'this global invocation');
  addCpuFlags(command).action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const opened = await openShader(path, 'compute', flags);
  const { bindings, workgroupSize = [] } = opened.reflection;
  const { groups = [1] } = flags;
  const invocations = [...groups, ...workgroupSize].reduce((a, b) => a * b);

  // Blocks that share a binding point are views of one buffer.
  const blocks = bindings.filter((one) => 'buffer' in one);
  const memory = new Map<string, DataView>();
  for (const [key, text] of flags.buffer ?? []) {
    const block = bindingNamed(blocks, key, 'buffer');
    memory.set(pointOf(block), loadBuffer(block, text, invocations, opened.inputs));
  }
  for (const block of blocks.filter((one) => one.buffer.type !== 'uniform' && !memory.has(pointOf(one)))) {
    if (block.used && block.buffer.type === 'read-only-storage')
      throw new OptionError(`the shader reads '${block.name}': pass --buffer ${block.name}=VALUES`);
    memory.set(pointOf(block), zeroed(block, block.used ? invocations : 0));
  }
  const bound = blocks.filter((block) => memory.has(pointOf(block)));
  const bytesOf = (block: BufferBinding): DataView => memory.get(pointOf(block)) as DataView;

  const given = await bindingsFromFlags(opened, flags);
  const savable = [
    ...bound,
    ...bindings.filter(({ kind, name }) => kind === 'storage-texture' && Object.hasOwn(given.textures, name)),
  ];
  const saves = (flags.save ?? []).map(([key, file]) => ({
    binding: bindingNamed(savable, key, 'buffer or image'),
    file,
  }));
  const files = saves.map(({ file }) => file);
  refuseToOverwrite(opened.inputs, files);
  if (files.includes(STANDARD_STREAM)) throw new OptionError('--save takes a file: what is not saved is printed');
  const misnamed = saves.find(({ binding, file }) => 'buffer' in binding === (extensionOf(file) === 'png'));
  if (misnamed) throw new OptionError(`${misnamed.file}: images, and only images, are saved as .png`);

  const shown = bound.filter(
    (one) => one.used && one.buffer.type === 'storage' && !saves.some(({ binding }) => binding === one),
  );
  for (const { binding, file } of saves) if ('buffer' in binding) checkOutputOf(binding, bytesOf(binding), file);
  if (!flags.trace) for (const block of shown) checkOutputOf(block, bytesOf(block));
  for (const file of files) makeFolderFor(file);

  const buffers = Object.fromEntries(bound.map((block) => [block.name, bytesOf(block)]));
  await printTrace(opened.shader, flags, { ...given, buffers, groups, invocation: flags.trace ?? [] });
  if (flags.trace && !flags.check && saves.length === 0) return;
  await blamingFlags(() => opened.shader.dispatch(groups, { ...given, buffers }));

  const outputs: [string, Content][] = [];
  for (const { binding, file } of saves) {
    if ('buffer' in binding) outputs.push([file, bufferAsFile(binding, bytesOf(binding), file)]);
    else {
      const { width, height = 1, depth = 1, data } = given.textures[binding.name];
      outputs.push([file, await pngFrom(width, height * depth, data)]);
    }
  }
  await writeOutputs(outputs);
  if (flags.trace) return;
  if (flags.json)
    console.log(
      `{${shown.map((one) => `${JSON.stringify(one.name)}: ${bufferAsJson(one, bytesOf(one))}`).join(', ')}}`,
    );
  else for (const block of shown) console.log(bufferAsText(block, bytesOf(block)));
}

/**
 * examples/bazel under real Bazel: in a persistent worker, in a sandbox without one, and as a remote executor would run
 * its actions. `--slice` makes only the first build, since each start of Bazel takes seconds.
 */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { install, scratchFolder } from './packed.js';
import { installed, Score } from './setup.js';
import { validateSpirv } from './vulkan/spirv-val.js';

const score = new Score();
const isSlice = process.argv.includes('--slice');
const prefix = dirname(dirname(installed('bazel/bin/bazel')));
const [project, scratch] = [scratchFolder(), scratchFolder()];

fs.cpSync('examples/bazel', project, { recursive: true });
install(project, []);
fs.cpSync(process.execPath, join(project, 'tools/node'));
// Bazel would download the modules that describe the host, so the project describes it itself.
fs.writeFileSync(join(project, 'WORKSPACE'), '');
fs.appendFileSync(join(project, 'BUILD.bazel'), 'platform(name = "host")\n');
const OFFLINE = [
  ...['--noenable_bzlmod', '--experimental_repository_disable_download'],
  ...['--host_platform=//:host', '--platforms=//:host'],
];

function bazel(command: string, ...args: string[]): { status: number | null; stdout: string; stderr: string } {
  const startup = ['--batch', '--nohome_rc', `--output_base=${scratch}`];
  const env = { ...process.env, CONDA_PREFIX: prefix, JAVA_HOME: join(prefix, 'lib/jvm') };
  const options = { cwd: project, env, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  return spawnSync(join(prefix, 'bin/bazel'), [...startup, command, ...OFFLINE, ...args], options);
}

function filesIn(folder: string): Map<string, Buffer> {
  const names = ['sky.spv', ...fs.readdirSync(join(folder, 'mesh')).map((name) => `mesh/${name}`)];
  return new Map(names.sort().map((name) => [name, fs.readFileSync(join(folder, name))]));
}

const outputs = (): Map<string, Buffer> => filesIn(join(project, 'bazel-bin'));

/** Builds both targets, and returns what Bazel has printed. */
function build(...flags: string[]): string {
  const { status, stderr } = bazel('build', ...flags, '//:sky', '//:mesh');
  assert.equal(status, 0, stderr);
  return stderr;
}

let expected = new Map<string, Buffer>();

await score.check('one worker serves both actions, and writes valid SPIR-V', () => {
  const log = build('--strategy=Tepui=worker', '--worker_verbose', '--worker_max_instances=Tepui=1');
  assert.match(log, /\b2 worker\b/);
  assert.equal(log.match(/Created new sandboxed .*Tepui worker/g)?.length, 1, log);
  expected = outputs();
  const modules = [...expected].filter(([name]) => name.endsWith('.spv'));
  // The sky, two vertex shaders and six fragment shaders.
  assert.equal(modules.length, 9);
  const words = new Map(modules.map(([name, bytes]) => [name, new Uint32Array(new Uint8Array(bytes).buffer)]));
  assert.deepEqual(validateSpirv(words, '1.1'), new Map());
});

interface ActionGraph {
  actions: {
    arguments: string[];
    environmentVariables: { key: string; value: string }[];
    inputDepSetIds: number[];
    outputIds: number[];
  }[];
  artifacts: { id: number; pathFragmentId: number }[];
  depSetOfFiles: { id: number; directArtifactIds?: number[]; transitiveDepSetIds?: number[] }[];
  pathFragments: { id: number; label: string; parentId?: number }[];
}

function byId<Item extends { id: number }>(items: Item[]): (id: number) => Item {
  const map = new Map(items.map((item) => [item.id, item]));
  return (id) => map.get(id) as Item;
}

/** Runs each action in a new folder that holds copies of its declared inputs, with only its own environment. */
function runAsRemote(graph: ActionGraph): Map<string, Buffer> {
  const [artifact, depSet, fragment] = [byId(graph.artifacts), byId(graph.depSetOfFiles), byId(graph.pathFragments)];
  const spell = (id?: number): string => (id ? join(spell(fragment(id).parentId), fragment(id).label) : '');
  const pathOf = (id: number): string => spell(artifact(id).pathFragmentId);
  const inputsOf = (id: number): number[] => [
    ...(depSet(id).directArtifactIds ?? []),
    ...(depSet(id).transitiveDepSetIds ?? []).flatMap(inputsOf),
  ];
  const results = scratchFolder();
  for (const action of graph.actions) {
    const cwd = scratchFolder();
    for (const path of action.inputDepSetIds.flatMap(inputsOf).map(pathOf))
      fs.cpSync(join(project, path), join(cwd, path));
    const [output] = action.outputIds.map(pathOf);
    fs.mkdirSync(dirname(join(cwd, output)), { recursive: true });
    const env = Object.fromEntries(action.environmentVariables.map(({ key, value }) => [key, value]));
    const [program, ...args] = action.arguments;
    execFileSync(join(cwd, program), args, { cwd, env });
    fs.cpSync(join(cwd, output), join(results, output.replace(/.*\//, '')), { recursive: true });
  }
  return filesIn(results);
}

function edit(path: string, from: string, to: string): void {
  fs.writeFileSync(join(project, path), fs.readFileSync(join(project, path), 'utf8').replace(from, to));
}

if (!isSlice) {
  await score.check('the actions give the same in a sandbox, without a worker', () => {
    edit('include/fog.glsl', '\n', ' // Makes the actions run again.\n');
    assert.match(build('--strategy=Tepui=sandboxed'), /\b2 \w+-sandbox\b/);
    assert.deepEqual(outputs(), expected);
  });

  await score.check('the actions give the same from their declared inputs alone', () => {
    const query = ['--output=jsonproto', 'mnemonic(Tepui,//:all)'];
    const { status, stdout, stderr } = bazel('aquery', ...query);
    assert.equal(status, 0, stderr);
    assert.deepEqual(runAsRemote(JSON.parse(stdout)), expected);
  });

  await score.check("a worker's errors reach the user, and it cannot include a file that is not declared", () => {
    edit('shaders/mesh.json', '[1, 2, 4]', '[0, 2, 4]');
    edit('BUILD.bazel', 'hdrs = ["include/fog.glsl"],', '');
    const { status, stderr } = bazel('build', '--strategy=Tepui=worker', '--keep_going', '//:sky', '//:mesh');
    assert.equal(status, 1);
    assert.match(stderr, /sky.frag:2:1: error: cannot find the included file 'fog.glsl'/);
    assert.match(stderr, /mesh.frag:4:\d+: error: .*\(in the variant 'LIGHTS=0' and 3 more\)/);
  });
}

// Bazel makes its output folders read-only.
execFileSync('chmod', ['-R', 'u+w', scratch]);
score.finish('bazel');

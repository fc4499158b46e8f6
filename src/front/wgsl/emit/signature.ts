/** Translates the attributes of an entry point's parameters and result into its signature. */
import type { Builtin, Modes } from '../../../ir/interface.js';
import type { EntrySignature, Port, Ports } from '../../../ir/signature.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import type { Reporter } from '../tree/overload.js';
import type { FunctionSymbol } from '../tree/program.js';
import type { IoAttributes, Type } from '../types/types.js';

/** The built-in values that the IR knows by another name. The rest differ only in being written in camel case. */
const BUILTINS: Record<string, Builtin | undefined> = {
  clip_distances: 'clipDistance',
  sample_index: 'sampleId',
  primitive_index: 'primitiveId',
};

const INTERPOLATIONS = { perspective: 'smooth', linear: 'noperspective', flat: 'flat' } as const;

function builtinNamed(name: string, isInput: boolean): Builtin {
  if (name === 'position' && isInput) return 'fragCoord';
  return BUILTINS[name] ?? (name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()) as Builtin);
}

function portOf(io: IoAttributes | undefined, isInput: boolean): Port {
  const port: { -readonly [Name in keyof Port]: Port[Name] } = {};
  if (!io) return port;
  if (io.builtin) port.builtin = builtinNamed(io.builtin, isInput);
  if (io.location !== undefined) port.location = io.location;
  if (io.blendSource !== undefined) port.index = io.blendSource;
  if (io.interpolation) port.interpolation = INTERPOLATIONS[io.interpolation];
  if (io.sampling) port.sampling = io.sampling;
  if (io.depthMode) port.depth = io.depthMode;
  if (io.invariant) port.invariant = true;
  return port;
}

function portsOf(type: Type, io: IoAttributes | undefined, isInput: boolean): Ports {
  return type.kind === 'struct' ? type.members.map((member) => portOf(member.io, isInput)) : portOf(io, isInput);
}

export function signatureOf({ parameters, result, resultIo }: FunctionSymbol): EntrySignature {
  const inputs = parameters.map(({ type, io }) => portsOf(type, io, true));
  return result.kind === 'void'
    ? { parameters: inputs }
    : { parameters: inputs, result: portsOf(result, resultIo, false) };
}

/** WGSL leaves the highest location to the device, so this limit applies to compiling and not to checking. */
export function checkLocations({ parameters, result = [] }: EntrySignature, span: Span, reporter: Reporter): void {
  const far = [...parameters, result].flat().find(({ location = 0 }) => location > LIMITS.location);
  if (far) reporter.fail(span, `the location ${far.location} is past the limit of ${LIMITS.location}`);
}

/** What a fragment shader promises of the depth that it returns. */
export function depthModeOf({ result, resultIo }: FunctionSymbol): Modes['depth'] {
  return result.kind === 'struct' ? result.members.find(({ io }) => io?.depthMode)?.io?.depthMode : resultIo?.depthMode;
}

/** Commands that set uniforms and other state. */

import { numericTypeNamed } from '../../interface/type-names.js';
import type { MatrixType, ScalarOrVector } from '../../ir/types.js';
import type { Scalar } from '../../ir/values.js';
import { orthographic, setProjection } from '../fixed-function.js';
import { parseScalar } from '../literals.js';
import { type Arguments, type Command, command, type Session } from '../session.js';
import { Failure } from '../verdict.js';

export function uniformOperands(
  typeName: string,
  text: string,
): { type: ScalarOrVector | MatrixType; values: Scalar[] } {
  const type = numericTypeNamed(typeName.replace(/(\d)x\1$/, '$1'));
  if (!type) throw new Failure(`there is no type '${typeName}'`);
  const count = type.length * (type.kind === 'matrix' ? type.column.length : 1);
  const words = text.split(' ');
  // Numbers that are left out are zero, and some of piglit's own tests rely on it.
  const values = Array.from({ length: count }, (_, i) => parseScalar(words[i] ?? '0', type.scalar));
  return { type, values };
}

function setUniform({ device, blockIndex }: Session, { words: [typeName, name, text] }: Arguments): void {
  const { values } = uniformOperands(typeName, text);
  if (!device.setUniform(name, values, blockIndex)) throw new Failure(`no shader declares the uniform '${name}'`);
}

export const STATE_COMMANDS: readonly Command[] = [
  command('uniform (\\w+) (\\S+) (.+)', setUniform),
  command('ubo array index #', (session, args) => {
    session.blockIndex = args.numbers()[0];
  }),
  command('ortho(?: #4)?', ({ device, requirements }, args) => {
    const [left = 0, right = requirements.width, bottom = 0, top = requirements.height] = args.numbers();
    setProjection(device, orthographic(left, right, bottom, top));
  }),
  command('color #4', (session, args) => session.currentAttributes.set('gl_Color', args.numbers())),
  command('clip plane # #4', ({ device }, args) =>
    device.setUniform(`gl_ClipPlane[${args.words[0]}]`, args.numbers(1), 0),
  ),
  command('(enable|disable) GL_CLIP_(?:PLANE|DISTANCE)([0-7])', (session, { words: [verb, plane] }) => {
    const bit = 1 << Number(plane);
    session.clipMask = verb === 'enable' ? session.clipMask | bit : session.clipMask & ~bit;
  }),
];

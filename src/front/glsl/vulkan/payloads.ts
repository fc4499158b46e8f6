/** Checks the declarations of what one shader hands to another: payloads, callable data and hit attributes. */
import { aShader } from '../../../ir/interface.js';
import type { Space, Type } from '../../../ir/types.js';
import { STAGES_OF_SPACES } from '../../shared/ray-stages.js';
import type { Checker } from '../check/checker.js';
import { allowOnly, type Qualifiers } from '../check/qualifiers.js';
import { Holds, holds } from '../check/types.js';

/** Fails unless the stage has the space, and has room for one more variable in it. `word` is its qualifier. */
export function checkSpace(c: Checker, { span, layout }: Qualifiers, word: string, space: Space): void {
  const { stage } = c.language;
  if (!STAGES_OF_SPACES[space]?.includes(stage)) c.fail(span, `${aShader(stage)} has no '${word}'`);
  const others = c.unit.globals.filter((other) => other.space === space);
  if (others.length > 0 && space !== 'payload' && space !== 'callableData')
    c.error(span, `a shader has at most one '${word}'`);
  const location = layout?.location;
  const rival =
    location !== undefined &&
    c.unit.globals.find((other) => isAt(other.space, other.global?.decorations, space, location));
  if (rival) c.error(span, `'${rival.name}' already has location ${location}`);
}

const INCOMING: Partial<Record<Space, Space>> = { payload: 'incomingPayload', callableData: 'incomingCallableData' };

/** Whether a variable is the one at `location`. A space shares its locations with its incoming counterpart. */
export function isAt(
  own: Space,
  decorations: { location?: number } | undefined,
  space: Space,
  location: number,
): boolean {
  return decorations?.location === location && (INCOMING[own] ?? own) === (INCOMING[space] ?? space);
}

/** Returns the `spaceOf` of a feature whose qualifiers each name a space. */
export function handedOverBy(
  spaces: Readonly<Record<string, Space>>,
): (c: Checker, q: Qualifiers, type?: Type) => Space | undefined {
  return (c, q, type) => {
    const word = q.memory?.find((one) => Object.hasOwn(spaces, one));
    if (word === undefined) return undefined;
    const space = spaces[word];
    const rest = q.memory?.toSpliced(q.memory.indexOf(word), 1);
    const hasLocation = space !== 'hitAttribute' && space !== 'taskPayload';
    allowOnly(
      c,
      { ...q, memory: rest?.length ? rest : undefined },
      `a '${word}'`,
      ['precision', 'precise'],
      hasLocation ? ['location'] : [],
    );
    checkSpace(c, q, word, space);
    if (type && holds(type, Holds.unsizedArray)) c.fail(q.span, `an array in a '${word}' needs a length`);
    return space;
  };
}

import { expect, it } from 'vitest';
import { pack, unpack, type View } from '../../playground/link.js';
import { RELEASED_LINKS } from './released-links.js';

const [{ sketch }] = RELEASED_LINKS;

it.each(RELEASED_LINKS)('opens a released link to a $sketch.stage shader', async ({ link, sketch }) => {
  expect(await unpack(link)).toStrictEqual(sketch);
});

it('keeps the view', async () => {
  const view = {
    tab: 'passes',
    target: 'spirv',
    pass: 'a 2',
    backend: 'cpu',
    values: { glow: [0.1] },
    groups: [2, 1, 1],
    fills: { B: '1, 2' },
  };
  expect(await unpack(await pack({ ...sketch, ...view }))).toEqual({ ...sketch, ...view });
});

it('opens the shader even if the view makes no sense', async () => {
  const view = { tab: 3, values: { glow: 'bright' }, groups: [null], fills: null, later: true } as unknown as View;
  expect(await unpack(await pack({ ...sketch, ...view }))).toStrictEqual(sketch);
});

import { expect, it } from 'vitest';
import { entryPointsIn, usesWesl } from '../../../src/front/wgsl/outline.js';

it('lists the entry points outside comments', () => {
  const text = `/* /* */ @vertex fn a() {} // */ fn helper() {}
    @compute // @fragment /*
    @workgroup_size(1) fn /**/ größe() {} fn other() {} @ fragment fn b() {}`;
  expect(entryPointsIn(text)).toEqual([
    { name: 'größe', stage: 'compute' },
    { name: 'b', stage: 'fragment' },
  ]);
});

it.each(['import package::a;', 'const a = super::b::c;', '@if(A) const a = 1;'])('takes %s for WESL', (text) => {
  expect(usesWesl(text)).toBe(true);
  expect(usesWesl(`// ${text}\n/* /* */ ${text} */ const reimport = 1;`)).toBe(false);
});

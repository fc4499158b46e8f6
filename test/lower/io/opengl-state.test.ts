import { describe, expect, it } from 'vitest';
import type { RenderOptions } from '../../../src/cpu/render.js';
import { compute, draw, drawAlike, lower, QUAD, type Settings } from '../../link/lowered.js';

const reds = (picture: number[]): number[] => picture.filter((_, i) => i % 4 === 0);

describe('OpenGL coordinates', () => {
  const sources = {
    vertex: `#version 300 es
      in vec4 position; out float y; void main() { y = position.y; gl_Position = vec4(position.xy, -0.5, 1); }`,
    fragment: `#version 300 es
      precision highp float; in float y; out vec4 color;
      void main() { color = vec4(gl_FragCoord.yz, dFdy(y), gl_FrontFacing); }`,
  };
  const options = { height: 2, attributes: { position: QUAD } };
  const [top, bottom] = [1.5, 0.5].map((row) => [row, 0.25, 1, 1]);

  it('are what the original sees', () => {
    expect(drawAlike(sources, options)).toEqual([...top, ...bottom]);
  });

  it('come out the same where rows count from the top and depth from 0', () => {
    // The interpreter's Vulkan convention has y pointing down, so the quad is handed over mirrored to stand for WebGPU's.
    const mirrored = {
      ...sources,
      vertex: sources.vertex.replace('vec4(position.xy,', 'vec4(position.x, -position.y,'),
    };
    const run = (flipY: Settings['flipY'], uniforms: RenderOptions['uniforms']): number[] =>
      draw(mirrored, { ...options, uniforms, convention: 'vulkan' }, { flipY, depthRange: 'minus-one-to-one' })[0];
    expect(run('fragCoord', { gl_FramebufferHeight: 2 })).toEqual([...top, ...bottom]);
    expect(run('position', {})).toEqual([...bottom, ...top]);
  });
});

describe('fixed-function state', () => {
  const legacy = (vertex: string): { vertex: string; fragment: string } => ({
    vertex: `#version 120\nvoid main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(1); gl_BackColor = vec4(0.5); ${vertex} }`,
    fragment: '#version 120\nvoid main() { gl_FragColor = gl_Color; }',
  });
  const attributes = { gl_Vertex: QUAD };

  it('colours back faces', () => {
    const turned = legacy('gl_Position.x *= -1.0;');
    expect(reds(drawAlike(turned, { attributes }))).toEqual([1]);
    expect(reds(drawAlike(turned, { attributes }, { twoSidedColor: true }))).toEqual([0.5]);
    expect(reds(drawAlike(legacy(''), { attributes }, { twoSidedColor: true }))).toEqual([1]);
  });

  it("clips by the user's planes", () => {
    const options = { width: 2, attributes, uniforms: { 'gl_ClipPlane[1]': [1, 0, 0, 0] } };
    expect(reds(drawAlike(legacy(''), options, { clipPlanes: 2 }))).toEqual([0, 1]);
    expect(reds(drawAlike(legacy('gl_ClipVertex = -gl_Vertex;'), options, { clipPlanes: 2 }))).toEqual([1, 0]);
    expect(lower(legacy(''), { clipPlanes: 2 }).reflections[0].features).toEqual(['clip-distances']);
  });

  it('writes gl_FragColor to every draw buffer', () => {
    expect(draw(legacy(''), { attributes }, { drawBuffers: 3 }).map(reds)).toEqual([[1], [1], [1]]);
  });
});

describe('system values', () => {
  const sources = (value: string): { vertex: string; fragment: string } => ({
    vertex: `#version 460\nin vec4 position; flat out int v; void main() { gl_Position = position; v = ${value}; }`,
    fragment: 'flat in int v; out vec4 color; void main() { color = vec4(v); }',
  });
  const attributes = { position: QUAD };

  it('are signed', () => {
    expect(
      reds(drawAlike(sources('(gl_InstanceID - 8 + gl_VertexID / 4) / 2'), { attributes, instanceCount: 3 })),
    ).toEqual([-3]);
  });

  it('of a draw are uniforms', () => {
    const uniforms = { gl_BaseVertex: 30, gl_BaseInstance: 2, gl_DrawID: 100 };
    const value = 'gl_BaseVertex + gl_DrawID + gl_InstanceID + 0 * gl_BaseInstance';
    expect(reds(draw(sources(value), { attributes, uniforms, instanceCount: 4 })[0])).toEqual([131]);
  });

  it('give a fragment shader the clip distances', () => {
    const vertex = 'in vec4 position; void main() { gl_Position = position; gl_ClipDistance[0] = 3.0; }';
    const fragment = 'out vec4 color; void main() { color = vec4(gl_ClipDistance[0]); }';
    expect(reds(draw({ vertex, fragment }, { attributes })[0])).toEqual([3]);
  });

  it('number the subgroups', () => {
    const source = `#extension GL_KHR_shader_subgroup_basic : require
      layout(local_size_x = 44) in; buffer Out { uint o[]; };
      void main() { o[gl_LocalInvocationIndex] = 10u * gl_NumSubgroups + gl_SubgroupID; }`;
    expect(compute(source, 44)).toEqual(Array.from({ length: 44 }, (_, i) => 60 + (i >> 3)));
  });

  it('drop a point size, with a warning unless it is 1', () => {
    const warnings = (size: string): number[] =>
      lower({ vertex: `void main() {\ngl_PointSize = ${size}; }` }).warnings.map(({ line }) => line);
    expect([warnings('1.0'), warnings('4.0')]).toEqual([[], [2]]);
  });
});

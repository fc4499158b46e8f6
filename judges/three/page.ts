/** The page that draws the scene, with a hook on WebGL's `shaderSource`. */
import { compile } from 'tepui';
import { WebGLRenderer } from 'three';
import { render } from './scene.js';

const SIZE = 160;

export interface Drawing {
  pixels: number[];
  /** The sources that three.js gave, and the size of what WebGL then held for them. */
  programs: { vertex: string; fragment: string; characters: number }[];
}

/** With `without`, tepui is given each source less the `#define` of that name. */
function draw(throughTepui: boolean, without = ''): Drawing {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE });
  const renderer = new WebGLRenderer({ canvas });
  const gl = renderer.getContext();
  const { shaderSource, linkProgram } = WebGL2RenderingContext.prototype;
  const sources = new Map<WebGLShader, string>();
  const programs: Drawing['programs'] = [];
  const stageOf = (shader: WebGLShader) =>
    gl.getShaderParameter(shader, gl.SHADER_TYPE) === gl.VERTEX_SHADER ? 'vertex' : 'fragment';
  gl.shaderSource = (shader: WebGLShader, source: string) => {
    sources.set(shader, source);
    const given = source.replace(`#define ${without}\n`, '\n');
    const options = { stage: stageOf(shader), target: 'glsl-es', minify: true } as const;
    shaderSource.call(gl, shader, throughTepui ? compile(given, options).code : source);
  };
  gl.linkProgram = (linked: WebGLProgram) => {
    const program = { vertex: '', fragment: '', characters: 0 };
    for (const shader of gl.getAttachedShaders(linked)) {
      program[stageOf(shader)] = sources.get(shader) as string;
      program.characters += gl.getShaderSource(shader).length;
    }
    programs.push(program);
    linkProgram.call(gl, linked);
  };
  render(renderer);
  const pixels = new Uint8Array(4 * SIZE * SIZE);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  renderer.forceContextLoss();
  return { pixels: [...pixels], programs };
}

Object.assign(window, { draw });

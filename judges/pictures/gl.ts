/** OpenGL on llvmpipe with no window: the calls and constants that the picture check needs. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import koffi from 'koffi';
import { installed } from '../setup.js';

export const GL = {
  TRIANGLE_STRIP: 0x0005,
  TEXTURE_2D: 0x0de1,
  UNSIGNED_BYTE: 0x1401,
  FLOAT: 0x1406,
  COLOR: 0x1800,
  DEPTH_COMPONENT: 0x1902,
  RGBA: 0x1908,
  VERSION: 0x1f02,
  NEAREST: 0x2600,
  LINEAR: 0x2601,
  NEAREST_MIPMAP_NEAREST: 0x2700,
  LINEAR_MIPMAP_LINEAR: 0x2703,
  TEXTURE_MAG_FILTER: 0x2800,
  TEXTURE_MIN_FILTER: 0x2801,
  UNPACK_ALIGNMENT: 0x0cf5,
  RGBA8: 0x8058,
  DEPTH_COMPONENT16: 0x81a5,
  TEXTURE_CUBE_MAP: 0x8513,
  RGBA32F: 0x8814,
  TEXTURE_COMPARE_MODE: 0x884c,
  COMPARE_REF_TO_TEXTURE: 0x884e,
  TEXTURE_CUBE_MAP_SEAMLESS: 0x884f,
  ARRAY_BUFFER: 0x8892,
  STATIC_DRAW: 0x88e4,
  UNIFORM_BUFFER: 0x8a11,
  UNIFORM_BLOCK_INDEX: 0x8a3a,
  UNIFORM_OFFSET: 0x8a3b,
  UNIFORM_ARRAY_STRIDE: 0x8a3c,
  UNIFORM_MATRIX_STRIDE: 0x8a3d,
  FRAGMENT_SHADER: 0x8b30,
  VERTEX_SHADER: 0x8b31,
  LINK_STATUS: 0x8b82,
  ACTIVE_UNIFORMS: 0x8b86,
  COLOR_ATTACHMENT0: 0x8ce0,
  FRAMEBUFFER: 0x8d40,
  RGBA8UI: 0x8d7c,
  RGBA_INTEGER: 0x8d99,
} as const;

const PROTOTYPES = {
  AttachShader: 'void (uint, uint)',
  BindAttribLocation: 'void (uint, uint, str)',
  BindBuffer: 'void (uint, uint)',
  BindBufferBase: 'void (uint, uint, uint)',
  BindFramebuffer: 'void (uint, uint)',
  BindTextureUnit: 'void (uint, uint)',
  ClearBufferfv: 'void (uint, int, void*)',
  CompileShader: 'void (uint)',
  CreateBuffers: 'void (int, void*)',
  CreateFramebuffers: 'void (int, void*)',
  CreateProgram: 'uint ()',
  CreateShader: 'uint (uint)',
  CreateTextures: 'void (uint, int, void*)',
  DeleteProgram: 'void (uint)',
  DeleteShader: 'void (uint)',
  DeleteTextures: 'void (int, void*)',
  DrawArrays: 'void (uint, int, int)',
  DrawBuffers: 'void (int, void*)',
  Enable: 'void (uint)',
  EnableVertexAttribArray: 'void (uint)',
  GetActiveUniform: 'void (uint, uint, int, void*, void*, void*, void*)',
  GetActiveUniformsiv: 'void (uint, int, void*, uint, void*)',
  GetError: 'uint ()',
  GetProgramInfoLog: 'void (uint, int, void*, void*)',
  GetProgramiv: 'void (uint, uint, void*)',
  GetShaderInfoLog: 'void (uint, int, void*, void*)',
  GetString: 'str (uint)',
  GetUniformLocation: 'int (uint, str)',
  LinkProgram: 'void (uint)',
  NamedBufferData: 'void (uint, intptr_t, void*, uint)',
  NamedBufferSubData: 'void (uint, intptr_t, intptr_t, void*)',
  NamedFramebufferTexture: 'void (uint, uint, uint, int)',
  PixelStorei: 'void (uint, int)',
  ReadBuffer: 'void (uint)',
  ReadPixels: 'void (int, int, int, int, uint, uint, void*)',
  ShaderSource: 'void (uint, int, str*, void*)',
  TextureParameteri: 'void (uint, uint, int)',
  TextureStorage2D: 'void (uint, int, uint, int, int)',
  TextureSubImage2D: 'void (uint, int, int, int, int, int, uint, uint, void*)',
  TextureSubImage3D: 'void (uint, int, int, int, int, int, int, int, uint, uint, void*)',
  UniformBlockBinding: 'void (uint, uint, uint)',
  UseProgram: 'void (uint)',
  VertexAttribPointer: 'void (uint, int, uint, bool, int, void*)',
  Viewport: 'void (int, int, int, int)',
};

type Call = (...args: unknown[]) => number;

export type OpenGl = Record<keyof typeof PROTOTYPES, Call> & {
  /** Any other function, such as one of the many `glUniform`s. */
  lookUp(name: string, prototype: string): Call;
};

const SURFACELESS = 0x31dd;
const OPENGL_API = 0x30a2;
/** Version 4.5 with the compatibility profile, which takes the shaders of ES as well. */
const CONTEXT_ATTRIBUTES = Int32Array.of(0x3098, 4, 0x30fb, 5, 0x30fd, 2, 0x3038);
const OLDEST_MESA = 26;

/** Mesa's own vendor file has a relative path, by which EGL would find the system's Mesa instead. */
function useLlvmpipe(): void {
  const ICD = { library_path: installed('lib/libEGL_mesa.so.0') };
  const folder = mkdtempSync(join(tmpdir(), 'tepui-egl-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  process.env.__EGL_VENDOR_LIBRARY_FILENAMES = join(folder, 'mesa.json');
  process.env.LIBGL_ALWAYS_SOFTWARE = 'true';
  writeFileSync(process.env.__EGL_VENDOR_LIBRARY_FILENAMES, JSON.stringify({ file_format_version: '1.0.0', ICD }));
}

export function openGl(): OpenGl {
  useLlvmpipe();
  const address = koffi.load(installed('lib/libEGL.so.1')).func('void* eglGetProcAddress(str)');
  const lookUp = (name: string, prototype: string): Call => {
    const [result, ...parameters] = prototype.match(/[\w*]+/g) as string[];
    const [pointer, type] = [address(name), koffi.proto(result, parameters)];
    return (...args) => koffi.call(pointer, type, ...args);
  };
  const display = lookUp('eglGetPlatformDisplayEXT', 'void* (uint, void*, void*)')(SURFACELESS, null, null);
  lookUp('eglInitialize', 'uint (void*, void*, void*)')(display, null, null);
  lookUp('eglBindAPI', 'uint (uint)')(OPENGL_API);
  const createContext = lookUp('eglCreateContext', 'void* (void*, void*, void*, void*)');
  const context = createContext(display, null, null, CONTEXT_ATTRIBUTES);
  lookUp('eglMakeCurrent', 'uint (void*, void*, void*, void*)')(display, null, null, context);

  const calls = Object.entries(PROTOTYPES).map(([name, prototype]) => [name, lookUp(`gl${name}`, prototype)]);
  const gl: OpenGl = { ...Object.fromEntries(calls), lookUp };
  const version = String(gl.GetString(GL.VERSION));
  if (!(Number(/Mesa (\d+)/.exec(version)?.[1]) >= OLDEST_MESA))
    throw new Error(`OpenGL must be that of Mesa ${OLDEST_MESA} or later, but its version is ${version}`);
  return gl;
}

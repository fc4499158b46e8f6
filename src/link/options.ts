/** What the linker must know of a program besides its modules. */
import type { Declaration } from '../ir/nodes.js';

export interface BoundResource {
  readonly kind: string;
  readonly declaredBinding?: number;
}

/** The interface of a vertex shader that is compiled alone. */
export interface VertexStage {
  /** Its varyings, before they are given locations. */
  readonly outputs: readonly Declaration[];
  /** The resources that its code uses, by `bindingKey`. */
  readonly resources: ReadonlyMap<string, BoundResource>;
}

export interface LinkOptions {
  /** The modules are a whole program, so GLSL's link rules apply even to a single one. Several modules imply this. */
  readonly program?: boolean;
  /** The stages before and after these modules, if there are any, are compiled separately. */
  readonly apart?: boolean;
  /** For a separately compiled fragment shader, finds the vertex shader that it is paired with. */
  readonly vertexStage?: () => VertexStage | undefined;
  /** The API whose link rules are enforced. By default, a program may follow either Vulkan's or OpenGL's. */
  readonly dialect?: 'vulkan' | 'opengl' | 'es';
}

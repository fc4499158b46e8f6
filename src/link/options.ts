/** What the linker must know of a program besides its modules. */
import type { ResourceKind } from '../interface/resources.js';
import type { Declaration } from '../ir/nodes.js';

export interface BoundResource {
  readonly kind: ResourceKind;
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
  /** The modules are a whole program, even if there is one, and GLSL's rules for linking apply. Several always are. */
  readonly program?: boolean;
  /** The stages before and after these modules, if there are any, are compiled apart from them. */
  readonly apart?: boolean;
  /** For a fragment shader that is compiled apart: the vertex shader that it is known to follow. */
  readonly vertexStage?: () => VertexStage | undefined;
  /** Whose rules the linker enforces. Left out, what either Vulkan or OpenGL links will do. */
  readonly dialect?: 'vulkan' | 'opengl' | 'es';
}

/**
 * `SPV_NV_ray_tracing`, the forerunner of Khronos's extension, which older versions of DXC wrote. It has the same stages,
 * built-ins and storage classes, but names a payload by its location. A module that declares it keeps it, since a device
 * enables the two apart. The generated enums have no vendor's names.
 */
import type { Spv, SpvCapability } from './enums.generated.js';

const [capability, trace, executeCallable]: number[] = [5340, 5337, 5344];

export const NV_RAY_TRACING: Readonly<{
  extension: string;
  capability: SpvCapability;
  trace: Spv;
  executeCallable: Spv;
}> = {
  extension: 'SPV_NV_ray_tracing',
  capability,
  trace,
  executeCallable,
};

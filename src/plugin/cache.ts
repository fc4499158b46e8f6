/**
 * Keeps the module of each shader until something that it was made from changes. On every rebuild, esbuild and Rollup
 * load all modules again, and a project's shaders would all be compiled for an edit to one.
 */
import { type Loaded, loadModule, type PluginOptions } from './load.js';

export class ModuleCache {
  private readonly modules = new Map<string, Loaded>();

  constructor(private readonly options: PluginOptions) {}

  load(id: string): Loaded {
    const known = this.modules.get(id);
    // A failure is not kept, since its cause may be one that leaves no trace in a file's stamp.
    if (known?.code !== undefined && known.isCurrent()) return known;
    const loaded = loadModule(id, this.options);
    this.modules.set(id, loaded);
    return loaded;
  }
}

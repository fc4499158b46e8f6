/**
 * Turns the storage buffers and storage images that the code only reads into plain textures, since WebGL 2 has neither.
 *
 *   readonly buffer { vec4 at[]; };  at[i]   =>   uintBitsToFloat(texelFetch(at, ivec2(i & 2047u, i >> 11u), 0))
 *   at.length()                              =>   the uniform gl_SizeOf_at, divided by 16
 *   imageLoad(picture, p)                    =>   texelFetch(picture, p, 0)
 *
 * A buffer's texture has the buffer's own bytes, 16 in each `RGBA32UI` texel, so it serves any layout.
 */
import { variableUses } from '../../../analysis/variable-uses.js';
import { interfaceName, isStorageImage } from '../../../interface/resources.js';
import { Builder } from '../../../ir/builder.js';
import type { Module } from '../../../ir/module.js';
import type { Inst, Variable } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { I32, type ImageType, imageOf, imageWith, U32, vectorOf } from '../../../ir/types.js';
import { walkModule } from '../../../ir/walk.js';
import { redirectAccesses, type VirtualPointer } from '../../../lower/buffers/virtual-pointers.js';
import { type Address, WordBuffer } from '../../../lower/buffers/word-buffer.js';
import { functionsTaking, inlineRequired, takingPointersInto } from '../../../lower/inline-required.js';
import { redecorate, retype } from '../../../lower/resources/retype.js';
import type { Pass, Reporter } from '../../../pass/pass.js';
import { measureOf } from '../measures.js';

/** A row has 2048 texels, which is the widest texture that every device has. */
const ROW_BITS = 11;
const TEXEL_BYTES = 16;

class TextureBuffer extends WordBuffer {
  constructor(
    b: Builder,
    private readonly texture: Variable,
  ) {
    super(b, () => texture.pointer, true);
  }

  protected override size(): Inst {
    return this.b.load(measureOf(this.b.module, this.texture, 'buffer-size').pointer);
  }

  protected override word(address: Address): Inst {
    return this.b.extract(this.row(address), this.component(address, 4, 4));
  }

  protected override row(address: Address): Inst {
    const { b } = this;
    const index = this.count(address, TEXEL_BYTES);
    const [x, y] = [b.op(Op.and, index, b.uint(2 ** ROW_BITS - 1)), b.op(Op.shr, index, b.uint(ROW_BITS))];
    const coord = b.convert(b.construct(vectorOf(U32, 2), [x, y]), I32);
    return b.image(Op.fetch, { image: b.load(this.words()), coord });
  }
}

const isMember = ({ decorations }: Variable): boolean =>
  Boolean(decorations.path?.some((step) => typeof step === 'string'));

/** A struct of images is declared with the type that the author gave it, so its members cannot change. */
function unwrittenStorage(module: Module): Variable[] {
  const storage = module.variables.filter(
    (one) => one.space === 'storage' || (isStorageImage(one.type) && !isMember(one)),
  );
  if (storage.length === 0) return storage;
  const uses = variableUses(module);
  return storage.filter((variable) => !uses.get(variable)?.writes.length);
}

function viewAsTexture(b: Builder, buffer: Variable): VirtualPointer {
  const { type, layout, pointer } = buffer;
  pointer.name = interfaceName(buffer);
  retype(pointer, 'uniform', imageOf({ usage: 'combined', dim: '2d', texel: U32 }));
  redecorate(buffer, { block: undefined, anonymous: undefined, layout: undefined, holdsBuffer: true });
  b.module.splitFrom.delete(buffer);
  return new TextureBuffer(b, buffer).pointer(type, layout);
}

function retypeImages(module: Module, images: readonly Variable[]): void {
  for (const image of images) {
    retype(image.pointer, 'uniform', imageWith(image.type as ImageType, { usage: 'combined', format: '' }));
    module.splitFrom.delete(image);
  }
  walkModule(module, (inst) => {
    if (inst.op === Op.load && isStorageImage(inst.type)) inst.type = inst.args[0].pointee;
  });
}

export function storageToTextures(module: Module, _: unknown, report: Reporter): boolean {
  const storage = unwrittenStorage(module);
  const buffers = storage.filter(({ space }) => space === 'storage');
  const images = storage.filter(({ space }) => space !== 'storage');
  if (images.length > 0) retypeImages(module, images);
  if (buffers.length > 0) {
    const b = new Builder(module);
    redirectAccesses(b, new Map(buffers.map((buffer) => [buffer.pointer, viewAsTexture(b, buffer)])), report);
  }
  return storage.length > 0;
}

export const STORAGE_TO_TEXTURES: Pass = {
  name: 'storage-to-textures',
  requires: inlineRequired((module) => [
    ...takingPointersInto('storage')(module),
    ...functionsTaking(module, isStorageImage),
  ]),
  run: storageToTextures,
};

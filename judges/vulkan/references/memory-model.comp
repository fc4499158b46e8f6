#version 460
#pragma use_vulkan_memory_model
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_nontemporal_keyword : require
// Invocations pass words to their neighbours through each kind of shared memory.
layout(local_size_x = 16) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint values[]; };
layout(binding = 0) nontemporal readonly buffer Input { uint inputs[]; };
layout(binding = 1) workgroupcoherent buffer Output { uint results[]; };
layout(binding = 2) buffer Addresses { Words source; Words target; uint64_t scratch; };
shared uint tile[16];
shared uint arrivals;

void main() {
  uint i = gl_LocalInvocationIndex, next = (i + 5) % 16;
  nonprivate Words mail = Words(scratch + 32);
  tile[i] = inputs[i];
  if (i == 0) arrivals = 0;
  barrier();
  mail.values[i] = tile[next] + i;
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer,
                 gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible);
  results[i] = mail.values[next];
  // The last invocation to arrive sees what all the others have written.
  uint before = atomicAdd(arrivals, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
  if (before == 15)
    for (int k = 0; k < 16; k++) results[16] += results[k];
  atomicMax(target.values[17], inputs[i], gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}

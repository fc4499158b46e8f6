/*
 * Runs compute shaders on the first Vulkan device. Standard input is a row of jobs. A job is these lists of 32-bit words,
 * each after its length:
 *
 *   the module;  the entry point's name, ended by a zero byte;  the id and the value of each specialization constant;
 *   the workgroups along x, y and z;  a `Slot` for each buffer;  and then the contents of each buffer.
 *
 * A buffer that `holdsAddresses` starts with the device address of each buffer up to itself, which overwrite its contents.
 * After each job, the buffers that are marked as results go to standard output. Any failure ends the program.
 * The argument `cooperative-matrices` enables that extension.
 */
#include "device.h"

#define SETS 4

typedef struct {
  uint32_t set, binding, isUniform, isResult, holdsAddresses;
} Slot;

static VkDescriptorType typeOf(Slot slot) {
  return slot.isUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static VkPipeline createPipeline(VkPipelineLayout layout, Words code, Words name, Words constants) {
  VkShaderModule module = createModule(code);
  uint32_t count = constants.length / 2;
  VkSpecializationMapEntry entries[count + 1];
  for (uint32_t i = 0; i < count; i++) entries[i] = (VkSpecializationMapEntry){constants.data[2 * i], 8 * i + 4, 4};
  VkSpecializationInfo specialization = {count, entries, 4 * constants.length, constants.data};
  VkComputePipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module,
                .pName = (char *)name.data, .pSpecializationInfo = &specialization}};
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  vkDestroyShaderModule(device, module, NULL);
  return pipeline;
}

static VkDescriptorSetLayout createSetLayout(uint32_t set, const Slot *slots, uint32_t count) {
  VkDescriptorSetLayoutBinding bindings[count + 1];
  VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings};
  for (uint32_t i = 0; i < count; i++) {
    if (slots[i].set != set) continue;
    bindings[info.bindingCount++] =
        (VkDescriptorSetLayoutBinding){slots[i].binding, typeOf(slots[i]), 1, VK_SHADER_STAGE_COMPUTE_BIT};
  }
  VkDescriptorSetLayout layout;
  CHECK(vkCreateDescriptorSetLayout(device, &info, NULL, &layout));
  return layout;
}

static VkDescriptorPool createPool(uint32_t count) {
  VkDescriptorPool pool;
  VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count + 1}, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count + 1}};
  VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = SETS, .poolSizeCount = 2,
                                     .pPoolSizes = sizes};
  CHECK(vkCreateDescriptorPool(device, &info, NULL, &pool));
  return pool;
}

/* Reads the buffer's contents from the input, and gives the memory that holds them. */
static Words bindBuffer(const VkDescriptorSet *sets, Slot slot, VkDeviceAddress *address) {
  Words contents = readWords();
  Buffer buffer = createBuffer(contents);
  VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = sets[slot.set], .dstBinding = slot.binding,
                                .descriptorCount = 1, .descriptorType = typeOf(slot),
                                .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, VK_WHOLE_SIZE}};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  *address = vkGetBufferDeviceAddress(device, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer.handle});
  free(contents.data);
  return (Words){contents.length, buffer.mapped};
}

static void runJob(Words code, Words name, Words constants, Words groups, const Slot *slots, uint32_t count) {
  VkDescriptorSetLayout setLayouts[SETS];
  for (uint32_t set = 0; set < SETS; set++) setLayouts[set] = createSetLayout(set, slots, count);
  VkPipelineLayout layout;
  VkPipelineLayoutCreateInfo layoutInfo = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = SETS,
                                           .pSetLayouts = setLayouts};
  CHECK(vkCreatePipelineLayout(device, &layoutInfo, NULL, &layout));
  VkDescriptorPool pool = createPool(count);
  VkDescriptorSet sets[SETS];
  VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, SETS, setLayouts};
  CHECK(vkAllocateDescriptorSets(device, &allocation, sets));
  Words buffers[count + 1];
  VkDeviceAddress addresses[count + 1];
  for (uint32_t i = 0; i < count; i++) {
    buffers[i] = bindBuffer(sets, slots[i], &addresses[i]);
    if (slots[i].holdsAddresses) memcpy(buffers[i].data, addresses, (i + 1) * sizeof *addresses);
  }
  VkPipeline pipeline = createPipeline(layout, code, name, constants);

  VkCommandBuffer commands = beginCommands();
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, SETS, sets, 0, NULL);
  vkCmdDispatch(commands, groups.data[0], groups.data[1], groups.data[2]);
  runCommands(commands);
  for (uint32_t i = 0; i < count; i++)
    if (slots[i].isResult) fwrite(buffers[i].data, 4, buffers[i].length, stdout);
  fflush(stdout);

  vkDestroyPipeline(device, pipeline, NULL);
  vkDestroyDescriptorPool(device, pool, NULL);
  vkDestroyPipelineLayout(device, layout, NULL);
  for (uint32_t set = 0; set < SETS; set++) vkDestroyDescriptorSetLayout(device, setLayouts[set], NULL);
}

int main(int argumentCount, char **arguments) {
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrices = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR};
  if (argumentCount > 1 && strcmp(arguments[1], "cooperative-matrices") == 0)
    openDeviceWith(&(const char *){VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME}, 1, &matrices);
  else openDevice();
  for (Words code = readWords(); code.data; code = readWords()) {
    Words name = readWords();
    Words constants = readWords();
    Words groups = readWords();
    Words slots = readWords();
    runJob(code, name, constants, groups, (Slot *)slots.data, 4 * slots.length / sizeof(Slot));
    free(code.data);
    free(name.data);
    free(constants.data);
    free(groups.data);
    free(slots.data);
  }
  return 0;
}

/*
 * Runs compute shaders on the first Vulkan device, one workgroup each. Standard input is a row of jobs, in 32-bit words:
 *
 *   module length, module;  length, the values of specialization constants 0, 1, ...;  length, buffer 0;  length, buffer 1
 *
 * After each job, buffer 1 goes to standard output. Any failure ends the program.
 */
#include "device.h"

#define BUFFERS 2

static VkPipeline createPipeline(VkPipelineLayout layout, Words code, Words constants) {
  VkShaderModule module = createModule(code);
  VkSpecializationMapEntry entries[constants.length + 1];
  for (uint32_t i = 0; i < constants.length; i++) entries[i] = (VkSpecializationMapEntry){i, 4 * i, 4};
  VkSpecializationInfo specialization = {constants.length, entries, 4 * constants.length, constants.data};
  VkComputePipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module,
                .pName = "main", .pSpecializationInfo = &specialization}};
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  vkDestroyShaderModule(device, module, NULL);
  return pipeline;
}

/* Gives the buffer's memory. */
static void *bindBuffer(VkDescriptorSet set, uint32_t binding, Words contents) {
  Buffer buffer = createBuffer(contents);
  VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = binding,
                                .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, VK_WHOLE_SIZE}};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  return buffer.mapped;
}

static void dispatch(VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set) {
  VkCommandBuffer commands = beginCommands();
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdDispatch(commands, 1, 1, 1);
  runCommands(commands);
}

int main(void) {
  openDevice();
  VkDescriptorSetLayoutBinding bindings[BUFFERS];
  for (uint32_t i = 0; i < BUFFERS; i++) {
    bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  }
  VkDescriptorSetLayout setLayout;
  VkDescriptorSetLayoutCreateInfo setInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BUFFERS,
                                             .pBindings = bindings};
  CHECK(vkCreateDescriptorSetLayout(device, &setInfo, NULL, &setLayout));
  VkPipelineLayout layout;
  VkPipelineLayoutCreateInfo layoutInfo = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                           .pSetLayouts = &setLayout};
  CHECK(vkCreatePipelineLayout(device, &layoutInfo, NULL, &layout));
  VkDescriptorPool pool;
  VkDescriptorPoolCreateInfo poolInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
                                         .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BUFFERS}};
  CHECK(vkCreateDescriptorPool(device, &poolInfo, NULL, &pool));
  VkDescriptorSet set;
  VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &setLayout};
  CHECK(vkAllocateDescriptorSets(device, &allocation, &set));

  for (Words code = readWords(); code.data; code = readWords()) {
    Words constants = readWords();
    Words input = readWords();
    Words output = readWords();
    VkPipeline pipeline = createPipeline(layout, code, constants);
    bindBuffer(set, 0, input);
    void *result = bindBuffer(set, 1, output);
    dispatch(pipeline, layout, set);
    fwrite(result, 4, output.length, stdout);
    fflush(stdout);
    vkDestroyPipeline(device, pipeline, NULL);
    free(code.data);
    free(constants.data);
    free(input.data);
    free(output.data);
  }
  return 0;
}

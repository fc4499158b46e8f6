/*
 * Runs compute shaders on the first Vulkan device, one workgroup each. Standard input is a row of jobs, in 32-bit words:
 *
 *   module length, module;  length, the values of specialization constants 0, 1, ...;  length, buffer 0;  length, buffer 1
 *
 * After each job, buffer 1 goes to standard output. Any failure ends the program.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define BUFFERS 2
#define CHECK(call)                                      \
  do {                                                   \
    VkResult result = (call);                            \
    if (result != VK_SUCCESS) {                          \
      fprintf(stderr, "%s gave %d\n", #call, result);    \
      exit(1);                                           \
    }                                                    \
  } while (0)

typedef struct {
  uint32_t length;
  uint32_t *data;
} Words;

static VkDevice device;
static VkQueue queue;
static uint32_t hostMemory;

/* The data is NULL at the end of the input. */
static Words readWords(void) {
  Words words = {0};
  if (fread(&words.length, 4, 1, stdin) != 1) return words;
  words.data = calloc(words.length + 1, 4);
  if (fread(words.data, 4, words.length, stdin) != words.length) exit(1);
  return words;
}

/* With every feature that the device has. */
static void openDevice(void) {
  VkInstance instance;
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  CHECK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application},
                         NULL, &instance));
  VkPhysicalDevice physical;
  uint32_t count = 1;
  if (vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0) CHECK(VK_ERROR_INCOMPATIBLE_DRIVER);

  VkPhysicalDeviceVulkan13Features of13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features of12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &of13};
  VkPhysicalDeviceVulkan11Features of11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &of12};
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &of11};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                    .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queues};
  CHECK(vkCreateDevice(physical, &info, NULL, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);

  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  while (!(memory.memoryTypes[hostMemory].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) hostMemory++;
}

static VkPipeline createPipeline(VkPipelineLayout layout, Words code, Words constants) {
  VkShaderModule module;
  VkShaderModuleCreateInfo source = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = 4 * code.length,
                                     .pCode = code.data};
  CHECK(vkCreateShaderModule(device, &source, NULL, &module));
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

/* Gives the buffer's memory, which stays mapped until the program ends. */
static void *bindBuffer(VkDescriptorSet set, uint32_t binding, Words contents) {
  VkBuffer buffer;
  VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 4 * contents.length,
                             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  CHECK(vkCreateBuffer(device, &info, NULL, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, hostMemory},
                         NULL, &memory));
  CHECK(vkBindBufferMemory(device, buffer, memory, 0));
  void *mapped;
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  memcpy(mapped, contents.data, info.size);
  VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = binding,
                                .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  return mapped;
}

static void dispatch(VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set) {
  VkCommandPool pool;
  CHECK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL, &pool));
  VkCommandBuffer commands;
  VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool,
                                      .commandBufferCount = 1};
  CHECK(vkAllocateCommandBuffers(device, &info, &commands));
  CHECK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdDispatch(commands, 1, 1, 1);
  VkMemoryBarrier toHost = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0, NULL, 0,
                       NULL);
  CHECK(vkEndCommandBuffer(commands));
  VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
  vkDestroyCommandPool(device, pool, NULL);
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

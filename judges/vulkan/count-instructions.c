/*
 * Compiles one compute shader for the first Vulkan device, and prints the instructions that the driver made of it.
 *
 *   count-instructions ENTRY [SET BINDING DESCRIPTOR_TYPE COUNT]... < module.spv
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define SETS 8
#define MOST_WORDS (1 << 22)
#define CHECK(call) if ((call) < 0) return fprintf(stderr, "%s failed\n", #call), 1

int main(int argc, char **argv) {
  VkInstance instance;
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instanceInfo = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  CHECK(vkCreateInstance(&instanceInfo, NULL, &instance));
  VkPhysicalDevice physical;
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical));
  CHECK((int)count - 1);

  VkDevice device;
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, .pipelineExecutableInfo = VK_TRUE};
  VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                    .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo deviceInfo = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queues, .enabledExtensionCount = 1,
                                   .ppEnabledExtensionNames = &(const char *){"VK_KHR_pipeline_executable_properties"}};
  CHECK(vkCreateDevice(physical, &deviceInfo, NULL, &device));

  VkDescriptorSetLayout sets[SETS];
  for (int set = 0; set < SETS; set++) {
    VkDescriptorSetLayoutBinding bindings[argc];
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings};
    for (int i = 2; i + 3 < argc; i += 4) {
      if (atoi(argv[i]) != set) continue;
      bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){atoi(argv[i + 1]), atoi(argv[i + 2]),
                                                                     atoi(argv[i + 3]), VK_SHADER_STAGE_COMPUTE_BIT};
    }
    CHECK(vkCreateDescriptorSetLayout(device, &info, NULL, &sets[set]));
  }
  VkPipelineLayout layout;
  VkPipelineLayoutCreateInfo layoutInfo = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = SETS,
                                           .pSetLayouts = sets, .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, 256}};
  CHECK(vkCreatePipelineLayout(device, &layoutInfo, NULL, &layout));

  uint32_t *words = malloc(4 * MOST_WORDS);
  VkShaderModule module;
  VkShaderModuleCreateInfo source = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .pCode = words,
                                     .codeSize = fread(words, 1, 4 * MOST_WORDS, stdin)};
  CHECK(vkCreateShaderModule(device, &source, NULL, &module));
  VkPipeline pipeline;
  VkComputePipelineCreateInfo pipelineInfo = {
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR, .layout = layout,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module,
                .pName = argv[1]}};
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipelineInfo, NULL, &pipeline));

  PFN_vkGetPipelineExecutableStatisticsKHR getStatistics =
      (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR");
  VkPipelineExecutableStatisticKHR statistics[64];
  count = 64;
  for (uint32_t i = 0; i < count; i++)
    statistics[i] = (VkPipelineExecutableStatisticKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
  VkPipelineExecutableInfoKHR executable = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
  CHECK(getStatistics(device, &executable, &count, statistics));
  for (uint32_t i = 0; i < count; i++)
    if (!strcmp(statistics[i].name, "Instructions")) return printf("%lu\n", statistics[i].value.u64), 0;
  return 1;
}

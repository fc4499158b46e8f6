/* What the programs that run shaders share: their input, the device, and its memory and queue. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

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

/* With every feature that the device has, in the core and in the chain of structures for those `extensions` that it has. */
static void openDeviceWith(const char *const *extensions, uint32_t extensionCount, void *chain) {
  VkInstance instance;
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  CHECK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application},
                         NULL, &instance));
  VkPhysicalDevice physical;
  uint32_t count = 1;
  if (vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0) CHECK(VK_ERROR_INCOMPATIBLE_DRIVER);

  VkExtensionProperties offered[512];
  uint32_t offeredCount = sizeof offered / sizeof *offered, enabledCount = 0;
  CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &offeredCount, offered));
  const char *enabled[extensionCount];
  for (uint32_t i = 0; i < extensionCount; i++)
    for (uint32_t j = 0; j < offeredCount; j++)
      if (strcmp(extensions[i], offered[j].extensionName) == 0) enabled[enabledCount++] = extensions[i];

  VkPhysicalDeviceVulkan13Features of13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, chain};
  VkPhysicalDeviceVulkan12Features of12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &of13};
  VkPhysicalDeviceVulkan11Features of11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &of12};
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &of11};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                    .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queues, .enabledExtensionCount = enabledCount,
                             .ppEnabledExtensionNames = enabled};
  CHECK(vkCreateDevice(physical, &info, NULL, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);

  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  while (!(memory.memoryTypes[hostMemory].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) hostMemory++;
}

/* With the extensions that need nothing from the host but to be enabled. */
static void openDevice(void) {
  const char *extensions[] = {"VK_KHR_shader_clock", "VK_KHR_workgroup_memory_explicit_layout", "VK_KHR_compute_shader_derivatives",
                              "VK_KHR_shader_maximal_reconvergence", "VK_KHR_shader_quad_control",
                              "VK_KHR_shader_subgroup_rotate", "VK_EXT_fragment_shader_interlock"};
  VkPhysicalDeviceShaderClockFeaturesKHR clock = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR};
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR layouts = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR, &clock};
  VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR derivatives = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_KHR, &layouts};
  VkPhysicalDeviceShaderQuadControlFeaturesKHR quads = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_QUAD_CONTROL_FEATURES_KHR, &derivatives};
  VkPhysicalDeviceShaderSubgroupRotateFeaturesKHR rotation = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_ROTATE_FEATURES_KHR, &quads};
  VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT, &rotation};
  openDeviceWith(extensions, sizeof extensions / sizeof *extensions, &interlock);
}

static VkShaderModule createModule(Words code) {
  VkShaderModule module;
  VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = 4 * code.length,
                                   .pCode = code.data};
  CHECK(vkCreateShaderModule(device, &info, NULL, &module));
  return module;
}

static VkDeviceMemory allocate(VkMemoryRequirements needs) {
  VkDeviceMemory memory;
  VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  CHECK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, hostMemory},
                         NULL, &memory));
  return memory;
}

typedef struct {
  VkBuffer handle;
  void *mapped;
} Buffer;

/* It can serve as anything, and stays mapped until the program ends. With no data, it holds anything. */
static Buffer createBuffer(Words contents) {
  Buffer buffer;
  VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 4 * contents.length,
                             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                      VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  CHECK(vkCreateBuffer(device, &info, NULL, &buffer.handle));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  VkDeviceMemory memory = allocate(needs);
  CHECK(vkBindBufferMemory(device, buffer.handle, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped));
  if (contents.data) memcpy(buffer.mapped, contents.data, info.size);
  return buffer;
}

static VkCommandPool commandPool;

static VkCommandBuffer beginCommands(void) {
  CHECK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL, &commandPool));
  VkCommandBuffer commands;
  VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = commandPool,
                                      .commandBufferCount = 1};
  CHECK(vkAllocateCommandBuffers(device, &info, &commands));
  CHECK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
  return commands;
}

/* All that was written before is seen by all that comes after, the host included. */
static void awaitWrites(VkCommandBuffer commands) {
  VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                             VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static void runCommands(VkCommandBuffer commands) {
  awaitWrites(commands);
  CHECK(vkEndCommandBuffer(commands));
  VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
  vkDestroyCommandPool(device, commandPool, NULL);
}

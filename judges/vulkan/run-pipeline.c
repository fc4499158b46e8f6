/*
 * Runs ray queries, ray tracing pipelines and mesh pipelines on Vulkan. A job is a list that holds its kind, and then its
 * modules, each a list of words. It gives SIDE * SIDE cells of CELL floats.
 *
 *   QUERY   a compute shader, with one workgroup of 8 by 8 for each such square of cells
 *   TRACE   ray generation, miss, closest hit, any hit, intersection and callable shaders, with a launch for each cell
 *   MESH    task, mesh and fragment shaders, with 2 by 2 task workgroups; the picture fills the first quarter of the cells
 *
 * Binding 0 is the scene, and binding 1 holds the cells.
 */
#include "device.h"

enum { QUERY, TRACE, MESH };
enum { SIDE = 32, CELL = 16, RECORD_BYTES = 64, HANDLE_BYTES = 32 };

#define EXT(name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))
#define COUNT(array) (sizeof(array) / sizeof(array)[0])

static VkPipelineLayout layout;
static VkDescriptorSet set;
static Buffer cells;

typedef struct {
  Buffer buffer;
  VkDeviceAddress address;
} Addressed;

static Addressed createAddressed(const void *data, size_t size) {
  Buffer buffer;
  VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                             .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                      VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR |
                                      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                                      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR};
  CHECK(vkCreateBuffer(device, &info, NULL, &buffer.handle));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, hostMemory},
                         NULL, &memory));
  CHECK(vkBindBufferMemory(device, buffer.handle, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped));
  if (data) memcpy(buffer.mapped, data, size);
  VkBufferDeviceAddressInfo where = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer.handle};
  return (Addressed){buffer, vkGetBufferDeviceAddress(device, &where)};
}

/* Builds a structure of one or two geometries, each with `primitives` triangles, boxes or instances. */
static VkAccelerationStructureKHR build(const VkAccelerationStructureGeometryKHR *geometries, uint32_t count, uint32_t primitives) {
  int isTop = geometries->geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR;
  VkAccelerationStructureBuildGeometryInfoKHR info = {
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR, .geometryCount = count, .pGeometries = geometries,
      .type = isTop ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR};
  VkAccelerationStructureBuildSizesInfoKHR sizes = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  EXT(vkGetAccelerationStructureBuildSizesKHR)(device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info,
                                               (uint32_t[]){primitives, primitives}, &sizes);
  VkAccelerationStructureCreateInfoKHR creation = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                   .buffer = createAddressed(NULL, sizes.accelerationStructureSize).buffer.handle,
                                                   .size = sizes.accelerationStructureSize, .type = info.type};
  CHECK(EXT(vkCreateAccelerationStructureKHR)(device, &creation, NULL, &info.dstAccelerationStructure));
  info.scratchData.deviceAddress = createAddressed(NULL, sizes.buildScratchSize + 1).address;
  const VkAccelerationStructureBuildRangeInfoKHR *ranges = (VkAccelerationStructureBuildRangeInfoKHR[]){{primitives}, {primitives}};
  VkCommandBuffer commands = beginCommands();
  EXT(vkCmdBuildAccelerationStructuresKHR)(commands, 1, &info, &ranges);
  runCommands(commands);
  return info.dstAccelerationStructure;
}

static uint64_t addressOf(VkAccelerationStructureKHR structure) {
  VkAccelerationStructureDeviceAddressInfoKHR info = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, structure};
  return EXT(vkGetAccelerationStructureDeviceAddressKHR)(device, &info);
}

static VkAccelerationStructureGeometryKHR triangles(const float corners[6][3], VkGeometryFlagsKHR flags) {
  return (VkAccelerationStructureGeometryKHR){
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR, .flags = flags,
      .geometry.triangles = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                             .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT, .vertexStride = sizeof corners[0], .maxVertex = 5,
                             .vertexData.deviceAddress = createAddressed(corners, 6 * sizeof corners[0]).address,
                             .indexType = VK_INDEX_TYPE_NONE_KHR}};
}

/* Rays along z from the unit square meet two boxes, then triangles that any-hit shaders see, and then opaque ones. */
static VkAccelerationStructureKHR buildScene(void) {
  static const float far[6][3] = {{0, 0, 5}, {.9, 0, 5}, {0, .9, 6}, {1, 1, 5}, {1, .4, 6}, {.4, 1, 5}};
  static const float near[6][3] = {{.1, .1, 3}, {.1, .8, 3}, {.8, .2, 4}, {.9, .9, 3}, {.3, .7, 3}, {.7, .3, 3}};
  static const VkAabbPositionsKHR boxes[] = {{.05, .5, 1, .45, .9, 2}, {.55, .1, 1, .95, .5, 2}};
  VkAccelerationStructureGeometryKHR surfaces[] = {triangles(far, VK_GEOMETRY_OPAQUE_BIT_KHR),
                                                   triangles(near, VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR)};
  VkAccelerationStructureGeometryKHR volumes = {
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, .geometryType = VK_GEOMETRY_TYPE_AABBS_KHR,
      .geometry.aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR, .stride = sizeof boxes[0],
                         .data.deviceAddress = createAddressed(boxes, sizeof boxes).address}};
  uint64_t mesh = addressOf(build(surfaces, 2, 2));
  VkAccelerationStructureInstanceKHR instances[] = {
      {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, 7, 1, 0, 0, mesh},
      {{{{0, .5, 0, .4}, {.5, 0, 0, .45}, {0, 0, 1, -.3}}}, 11, 2, 0, 0, mesh},
      {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, .25}}}, 13, 4, 1, 0, addressOf(build(&volumes, 1, 2))}};
  VkAccelerationStructureGeometryKHR top = {
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
      .geometry.instances = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                             .data.deviceAddress = createAddressed(instances, sizeof instances).address}};
  return build(&top, 1, COUNT(instances));
}

static void bindResources(VkAccelerationStructureKHR scene) {
  VkDescriptorSetLayoutBinding bindings[] = {{0, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1, VK_SHADER_STAGE_ALL},
                                             {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL}};
  VkDescriptorSetLayout setLayout;
  CHECK(vkCreateDescriptorSetLayout(
      device, &(VkDescriptorSetLayoutCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 2, bindings}, NULL, &setLayout));
  CHECK(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &setLayout},
                               NULL, &layout));
  VkDescriptorPoolSize sizes[] = {{bindings[0].descriptorType, 1}, {bindings[1].descriptorType, 1}};
  VkDescriptorPool pool;
  CHECK(vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 2, sizes},
                               NULL, &pool));
  CHECK(vkAllocateDescriptorSets(
      device, &(VkDescriptorSetAllocateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &setLayout}, &set));
  cells = createBuffer((Words){SIDE * SIDE * CELL});
  VkWriteDescriptorSetAccelerationStructureKHR structure = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, &scene};
  VkWriteDescriptorSet writes[] = {
      {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, &structure, set, 0, 0, 1, bindings[0].descriptorType},
      {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, 1, 0, 1, bindings[1].descriptorType,
       .pBufferInfo = &(VkDescriptorBufferInfo){cells.handle, 0, VK_WHOLE_SIZE}}};
  vkUpdateDescriptorSets(device, 2, writes, 0, NULL);
}

static VkPipelineShaderStageCreateInfo readStage(VkShaderStageFlagBits stage) {
  return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                                           .module = createModule(readWords()), .pName = "main"};
}

static void bindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  vkCmdBindPipeline(commands, point, pipeline);
  vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &set, 0, NULL);
}

static void query(VkCommandBuffer commands) {
  VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = readStage(VK_SHADER_STAGE_COMPUTE_BIT),
                                      .layout = layout};
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  bindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdDispatch(commands, SIDE / 8, SIDE / 8, 1);
}

static VkRayTracingShaderGroupCreateInfoKHR group(VkRayTracingShaderGroupTypeKHR type, uint32_t general, uint32_t closest,
                                                  uint32_t any, uint32_t intersection) {
  return (VkRayTracingShaderGroupCreateInfoKHR){VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, NULL, type, general,
                                                closest, any, intersection};
}

/* The table has two records each for misses, hits and calls. Record i holds the scene's address and four floats from i on. */
static void trace(VkCommandBuffer commands, uint64_t scene) {
  const VkShaderStageFlagBits bits[] = {VK_SHADER_STAGE_RAYGEN_BIT_KHR,       VK_SHADER_STAGE_MISS_BIT_KHR,
                                        VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,  VK_SHADER_STAGE_ANY_HIT_BIT_KHR,
                                        VK_SHADER_STAGE_INTERSECTION_BIT_KHR, VK_SHADER_STAGE_CALLABLE_BIT_KHR};
  VkPipelineShaderStageCreateInfo stages[COUNT(bits)];
  for (uint32_t i = 0; i < COUNT(bits); i++) stages[i] = readStage(bits[i]);
  const uint32_t none = VK_SHADER_UNUSED_KHR;
  VkRayTracingShaderGroupCreateInfoKHR groups[] = {group(VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 0, none, none, none),
                                                   group(VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 1, none, none, none),
                                                   group(VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR, none, 2, 3, none),
                                                   group(VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR, none, 2, 3, 4),
                                                   group(VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 5, none, none, none)};
  VkRayTracingPipelineCreateInfoKHR info = {VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR, NULL, 0, COUNT(stages), stages,
                                            COUNT(groups), groups, .maxPipelineRayRecursionDepth = 2, .layout = layout};
  VkPipeline pipeline;
  CHECK(EXT(vkCreateRayTracingPipelinesKHR)(device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));

  const uint32_t groupOfRecord[] = {0, 1, 1, 2, 3, 4, 4};
  Addressed table = createAddressed(NULL, COUNT(groupOfRecord) * RECORD_BYTES);
  for (uint32_t i = 0; i < COUNT(groupOfRecord); i++) {
    char *record = (char *)table.buffer.mapped + i * RECORD_BYTES;
    CHECK(EXT(vkGetRayTracingShaderGroupHandlesKHR)(device, pipeline, groupOfRecord[i], 1, HANDLE_BYTES, record));
    memcpy(record + HANDLE_BYTES, &scene, sizeof scene);
    memcpy(record + HANDLE_BYTES + 16, (float[]){i, i + .25, i + .5, i + .75}, 16);
  }
#define RECORDS(first, count) &(VkStridedDeviceAddressRegionKHR){table.address + first * RECORD_BYTES, RECORD_BYTES, count * RECORD_BYTES}
  bindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
  EXT(vkCmdTraceRaysKHR)(commands, RECORDS(0, 1), RECORDS(1, 2), RECORDS(3, 2), RECORDS(5, 2), SIDE, SIDE, 1);
}

static void drawMeshes(VkCommandBuffer commands) {
  const VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
  const VkRect2D area = {{0, 0}, {SIDE, SIDE}};
  VkPipelineShaderStageCreateInfo stages[3];
  stages[0] = readStage(VK_SHADER_STAGE_TASK_BIT_EXT);
  stages[1] = readStage(VK_SHADER_STAGE_MESH_BIT_EXT);
  stages[2] = readStage(VK_SHADER_STAGE_FRAGMENT_BIT);
  VkGraphicsPipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, NULL, 0, 1, &format},
      .stageCount = 3,
      .pStages = stages,
      .pViewportState = &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1,
                                                             &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, 1, &area},
      .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
      .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1},
      .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                                                                 .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}},
      .layout = layout};
  VkPipeline pipeline;
  CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));

  VkImage image;
  CHECK(vkCreateImage(device,
                      &(VkImageCreateInfo){VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, NULL, 0, VK_IMAGE_TYPE_2D, format, {SIDE, SIDE, 1}, 1, 1, 1,
                                           .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT},
                      NULL, &image));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image, &needs);
  CHECK(vkBindImageMemory(device, image, allocate(needs), 0));
  const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  VkImageView view;
  CHECK(vkCreateImageView(
      device, &(VkImageViewCreateInfo){VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, NULL, 0, image, VK_IMAGE_VIEW_TYPE_2D, format, .subresourceRange = whole},
      NULL, &view));
  VkImageMemoryBarrier toGeneral = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image,
                                    .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT, .subresourceRange = whole};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &toGeneral);

  VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, NULL, view, VK_IMAGE_LAYOUT_GENERAL,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, NULL, 0, area, 1, 0, 1, &color});
  bindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  EXT(vkCmdDrawMeshTasksEXT)(commands, 2, 2, 1);
  vkCmdEndRendering(commands);
  awaitWrites(commands);
  VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {SIDE, SIDE, 1}};
  vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, cells.handle, 1, &copy);
}

int main(void) {
  const char *extensions[] = {"VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations", "VK_KHR_ray_query",
                              "VK_KHR_ray_tracing_pipeline", "VK_KHR_ray_tracing_maintenance1", "VK_EXT_mesh_shader"};
  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
  VkPhysicalDeviceRayQueryFeaturesKHR queries = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR, &structures};
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR tracing = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR, &queries};
  VkPhysicalDeviceRayTracingMaintenance1FeaturesKHR cullMask = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_MAINTENANCE_1_FEATURES_KHR, &tracing};
  VkPhysicalDeviceMeshShaderFeaturesEXT meshes = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, &cullMask};
  openDeviceWith(extensions, COUNT(extensions), &meshes);
  VkAccelerationStructureKHR scene = buildScene();
  bindResources(scene);
  for (Words kind = readWords(); kind.data; kind = readWords()) {
    memset(cells.mapped, 0, 4 * SIDE * SIDE * CELL);
    VkCommandBuffer commands = beginCommands();
    if (kind.data[0] == QUERY) query(commands);
    else if (kind.data[0] == TRACE) trace(commands, addressOf(scene));
    else drawMeshes(commands);
    runCommands(commands);
    fwrite(cells.mapped, 4, SIDE * SIDE * CELL, stdout);
    fflush(stdout);
  }
}

/*
 * Draws triangles on the first Vulkan device, once for each job. Standard input is lists of 32-bit words, each after
 * its length. The first is the texels of every texture. Then each job has:
 *
 *   the modules of the five stages in their order, empty where there is none;  the format of each attribute;
 *   the counts of vertices and instances, the first of each, and whether depths are clamped rather than clipped;
 *   the vertices, with four words for each attribute;  the push constants;
 *   for each binding its set, number, descriptor type, count, view type, and whether it compares depths;
 *   for each binding what its buffer holds
 *
 * After each job the colour attachments and then the depths go to standard output, as floats. Any failure ends the program.
 */
#include "device.h"

#define SIZE 32
#define COLORS 4
#define STAGES 5
#define SETS 4
#define TEXTURE_SIZE 16
#define LEVELS 5
#define FACES 6

typedef struct {
  uint32_t set, number, type, count, view, compares;
} Binding;

typedef struct {
  uint32_t vertices, instances, firstVertex, firstInstance, clampsDepth;
} Draw;

typedef struct {
  VkImage handle;
  VkFormat format;
  VkImageAspectFlags aspect;
} Image;

static Image flatTexture, depthTexture, volumeTexture, attachments[COLORS + 1];
static VkSampler samplers[2];

static Image createImage(VkCommandBuffer commands, VkImageCreateInfo info) {
  int isDepth = info.format == VK_FORMAT_D16_UNORM || info.format == VK_FORMAT_D32_SFLOAT;
  Image image = {.format = info.format, .aspect = isDepth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT};
  info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
  info.samples = VK_SAMPLE_COUNT_1_BIT;
  info.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
               (isDepth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
  CHECK(vkCreateImage(device, &info, NULL, &image.handle));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image.handle, &needs);
  CHECK(vkBindImageMemory(device, image.handle, allocate(needs), 0));
  VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image.handle,
                                  .subresourceRange = {image.aspect, 0, info.mipLevels, 0, info.arrayLayers}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
                       &barrier);
  return image;
}

/* Each level starts elsewhere among the texels, so that a wrong level shows. */
static Image createTexture(VkCommandBuffer commands, Buffer texels, VkFormat format, VkImageType type) {
  int isVolume = type == VK_IMAGE_TYPE_3D;
  VkImageCreateInfo info = {.flags = isVolume ? 0 : VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT, .imageType = type, .format = format,
                            .extent = {TEXTURE_SIZE, TEXTURE_SIZE, isVolume ? TEXTURE_SIZE : 1}, .mipLevels = LEVELS,
                            .arrayLayers = isVolume ? 1 : FACES};
  Image image = createImage(commands, info);
  for (uint32_t level = 0; level < LEVELS; level++) {
    uint32_t side = TEXTURE_SIZE >> level;
    VkBufferImageCopy copy = {100 * level, .imageSubresource = {image.aspect, level, 0, info.arrayLayers},
                              .imageExtent = {side, side, isVolume ? side : 1}};
    vkCmdCopyBufferToImage(commands, texels.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
  }
  return image;
}

static void createImages(Words words) {
  Buffer texels = createBuffer(words);
  VkCommandBuffer commands = beginCommands();
  flatTexture = createTexture(commands, texels, VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_TYPE_2D);
  depthTexture = createTexture(commands, texels, VK_FORMAT_D16_UNORM, VK_IMAGE_TYPE_2D);
  volumeTexture = createTexture(commands, texels, VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_TYPE_3D);
  for (int i = 0; i <= COLORS; i++) {
    VkFormat format = i < COLORS ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_D32_SFLOAT;
    attachments[i] = createImage(commands, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D, .format = format,
                                                               .extent = {SIZE, SIZE, 1}, .mipLevels = 1, .arrayLayers = 1});
  }
  runCommands(commands);
  for (int compares = 0; compares < 2; compares++) {
    VkSamplerCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR,
                                .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR, .compareEnable = compares,
                                .compareOp = VK_COMPARE_OP_LESS, .maxLod = VK_LOD_CLAMP_NONE};
    CHECK(vkCreateSampler(device, &info, NULL, &samplers[compares]));
  }
}

static VkImageView createView(Image image, VkImageViewType type) {
  uint32_t layers = type == VK_IMAGE_VIEW_TYPE_2D || type == VK_IMAGE_VIEW_TYPE_3D ? 1 : FACES;
  VkImageViewCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image.handle, .viewType = type,
                                .format = image.format, .subresourceRange = {image.aspect, 0, VK_REMAINING_MIP_LEVELS, 0, layers}};
  VkImageView view;
  CHECK(vkCreateImageView(device, &info, NULL, &view));
  return view;
}

/* Reads what the binding's buffer holds. */
static void bind(VkDescriptorSet set, Binding binding) {
  Words contents = readWords();
  Image texture = binding.view == VK_IMAGE_VIEW_TYPE_3D ? volumeTexture : binding.compares ? depthTexture : flatTexture;
  VkDescriptorImageInfo image = {samplers[binding.compares], createView(texture, binding.view), VK_IMAGE_LAYOUT_GENERAL};
  VkDescriptorBufferInfo buffer = {contents.length ? createBuffer(contents).handle : VK_NULL_HANDLE, 0, VK_WHOLE_SIZE};
  for (uint32_t i = 0; i < binding.count; i++) {
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, binding.number, i, 1, binding.type, &image, &buffer};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
}

/* Reads the bindings, and makes the sets that hold them. */
static VkPipelineLayout createLayout(uint32_t pushedWords, VkDescriptorSet *sets) {
  Words words = readWords();
  Binding *bindings = (Binding *)words.data;
  uint32_t count = 4 * words.length / sizeof(Binding);
  VkDescriptorSetLayout setLayouts[SETS];
  VkDescriptorPoolSize sizes[count + 1];
  for (uint32_t set = 0; set < SETS; set++) {
    VkDescriptorSetLayoutBinding entries[count + 1];
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = entries};
    for (uint32_t i = 0; i < count; i++) {
      Binding binding = bindings[i];
      sizes[i] = (VkDescriptorPoolSize){binding.type, binding.count};
      if (binding.set != set) continue;
      entries[info.bindingCount++] = (VkDescriptorSetLayoutBinding){binding.number, binding.type, binding.count, VK_SHADER_STAGE_ALL};
    }
    CHECK(vkCreateDescriptorSetLayout(device, &info, NULL, &setLayouts[set]));
  }
  VkDescriptorPool pool;
  VkDescriptorPoolCreateInfo poolInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, SETS, count, sizes};
  CHECK(vkCreateDescriptorPool(device, &poolInfo, NULL, &pool));
  VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, SETS, setLayouts};
  CHECK(vkAllocateDescriptorSets(device, &allocation, sets));
  for (uint32_t i = 0; i < count; i++) bind(sets[bindings[i].set], bindings[i]);

  VkPipelineLayout layout;
  VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, SETS, setLayouts, 1,
                                     &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 4 * pushedWords}};
  CHECK(vkCreatePipelineLayout(device, &info, NULL, &layout));
  return layout;
}

/* The name is the third operand of OpEntryPoint, whose opcode is 15. */
static const char *entryPointOf(Words module) {
  const uint32_t *instruction = module.data + 5;
  while ((*instruction & 0xffff) != 15) instruction += *instruction >> 16;
  return (const char *)(instruction + 3);
}

static VkPipeline createPipeline(VkPipelineLayout layout, const Words *modules, Words formats, Draw call) {
  VkPipelineShaderStageCreateInfo stages[STAGES];
  uint32_t stageCount = 0;
  for (int i = 0; i < STAGES; i++) {
    if (modules[i].length == 0) continue;
    stages[stageCount++] = (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = 1 << i,
                                                             .module = createModule(modules[i]), .pName = entryPointOf(modules[i])};
  }
  VkVertexInputAttributeDescription attributes[formats.length];
  for (uint32_t i = 0; i < formats.length; i++) attributes[i] = (VkVertexInputAttributeDescription){i, 0, formats.data[i], 16 * i};
  VkFormat colorFormats[COLORS];
  VkPipelineColorBlendAttachmentState blending[COLORS];
  for (int i = 0; i < COLORS; i++) {
    colorFormats[i] = attachments[i].format;
    blending[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 15};
  }
  VkPrimitiveTopology topology = modules[1].length ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  VkGraphicsPipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, NULL, 0, COLORS, colorFormats,
                                       attachments[COLORS].format},
      0, stageCount, stages,
      &(VkPipelineVertexInputStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL, 0, 1,
                                              &(VkVertexInputBindingDescription){0, 16 * formats.length}, formats.length, attributes},
      &(VkPipelineInputAssemblyStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = topology},
      &(VkPipelineTessellationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3},
      &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1,
                                           &(VkViewport){0, 0, SIZE, SIZE, 0, 1}, 1, &(VkRect2D){.extent = {SIZE, SIZE}}},
      &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                .depthClampEnable = call.clampsDepth, .lineWidth = 1},
      &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1},
      &(VkPipelineDepthStencilStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE,
                                               .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_ALWAYS},
      &(VkPipelineColorBlendStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = COLORS,
                                             .pAttachments = blending},
      .layout = layout};
  VkPipeline pipeline;
  CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void draw(VkCommandBuffer commands, Draw call, Buffer picture) {
  VkRenderingAttachmentInfo targets[COLORS + 1];
  for (int i = 0; i <= COLORS; i++) {
    targets[i] = (VkRenderingAttachmentInfo){VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, NULL,
                                             createView(attachments[i], VK_IMAGE_VIEW_TYPE_2D), VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  }
  vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = {SIZE, SIZE},
                                                   .layerCount = 1, .colorAttachmentCount = COLORS, .pColorAttachments = targets,
                                                   .pDepthAttachment = &targets[COLORS]});
  vkCmdDraw(commands, call.vertices, call.instances, call.firstVertex, call.firstInstance);
  vkCmdEndRendering(commands);
  awaitWrites(commands);
  for (int i = 0; i <= COLORS; i++) {
    VkBufferImageCopy copy = {16 * SIZE * SIZE * i, .imageSubresource = {attachments[i].aspect, 0, 0, 1},
                              .imageExtent = {SIZE, SIZE, 1}};
    vkCmdCopyImageToBuffer(commands, attachments[i].handle, VK_IMAGE_LAYOUT_GENERAL, picture.handle, 1, &copy);
  }
}

int main(void) {
  openDevice();
  createImages(readWords());
  uint32_t pictureWords = SIZE * SIZE * (4 * COLORS + 1);
  Buffer picture = createBuffer((Words){pictureWords});
  Words modules[STAGES];
  while ((modules[0] = readWords()).data) {
    for (int i = 1; i < STAGES; i++) modules[i] = readWords();
    Words formats = readWords();
    Draw call = *(Draw *)readWords().data;
    Buffer vertices = createBuffer(readWords());
    Words pushed = readWords();
    VkDescriptorSet sets[SETS];
    VkPipelineLayout layout = createLayout(pushed.length, sets);
    VkPipeline pipeline = createPipeline(layout, modules, formats, call);

    VkCommandBuffer commands = beginCommands();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, SETS, sets, 0, NULL);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices.handle, &(VkDeviceSize){0});
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, 4 * pushed.length, pushed.data);
    draw(commands, call, picture);
    runCommands(commands);
    fwrite(picture.mapped, 4, pictureWords, stdout);
    fflush(stdout);
    vkDestroyPipeline(device, pipeline, NULL);
  }
  return 0;
}

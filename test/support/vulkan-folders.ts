/** The folders that hold the project's own shaders for Vulkan. */
export const VULKAN_FOLDERS = ['shaders', 'programs', 'extensions', 'extensions/unrun', 'pipelines', 'references'].map(
  (name) => `judges/vulkan/${name}`,
);

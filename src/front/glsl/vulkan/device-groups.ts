/** `GL_EXT_device_group`. */
import type { Feature } from './feature.js';

export const DEVICE_GROUPS: Feature = {
  extensions: 'EXT_device_group',
  capability: 'deviceGroups',
  inputs: [['int DeviceIndex', 'EXT_device_group', 'deviceIndex']],
};

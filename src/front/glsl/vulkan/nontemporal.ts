/** GL_EXT_nontemporal_keyword. It is only a hint, so it takes no capability, and a target may drop it. */
import type { Feature } from './feature.js';

export const NONTEMPORAL: Feature = {
  extensions: 'EXT_nontemporal_keyword',
  qualifiers: [['nontemporal', 'EXT_nontemporal_keyword']],
};

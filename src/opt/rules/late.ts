import type { Rule } from './rule.js';

export const LATE_RULES: readonly Rule[] = [];

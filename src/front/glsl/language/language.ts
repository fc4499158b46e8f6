/** Parses `#version`, and decides which gates are open for a shader. */
import { getOrInsert } from '../../../ir/collections.js';
import {
  type Api,
  type ApiChoice,
  betterChoice,
  choiceOfDialect,
  NO_HINT,
  ONLY_IN,
  OPENGL_HABIT,
} from '../../../ir/conventions.js';
import { aShader, hasWorkgroup, isVulkanOnly, STAGES, type Stage } from '../../../ir/interface.js';
import { type AddedExtensions, extensionGate, impliedExtensions } from './extensions.js';
import type { Gate } from './gates.js';
import { wordsIn } from './lists.js';
import type { Dialect } from './options.js';

export interface Version {
  readonly number: number;
  readonly es: boolean;
  readonly compatibility: boolean;
}

const DESKTOP_VERSIONS = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
const ES_VERSIONS = [300, 310, 320];

/** Parses the text after `#version`. Returns an error message if it is not a valid version. */
export function parseVersion(text: string): Version | string {
  const [digits, profile, extra] = text.trim().split(/\s+/);
  const number = Number(digits);
  const es = number === 100 || ES_VERSIONS.includes(number);
  if (!/^\d+$/.test(digits) || !(es || DESKTOP_VERSIONS.includes(number)))
    return `there is no GLSL version '${digits}'`;
  if (extra !== undefined) return `unexpected '${extra}' after the profile`;
  if (ES_VERSIONS.includes(number)) {
    if (profile !== 'es') return `version ${number} is GLSL ES, and is written '#version ${number} es'`;
  } else if (profile !== undefined && (number < 150 || (profile !== 'core' && profile !== 'compatibility'))) {
    return `version ${number} has no '${profile}' profile`;
  }
  return { number, es, compatibility: !es && (number < 140 || profile === 'compatibility') };
}

export function existsInVulkan({ number, es, compatibility }: Version): boolean {
  return !compatibility && !(es && number < 310);
}

function choiceOfVersion(version: Version): ApiChoice {
  if (!existsInVulkan(version)) return ONLY_IN.opengl;
  return version.number < 450 ? OPENGL_HABIT : NO_HINT;
}

function versionName(number: number, es: boolean): string {
  return `GLSL ${es ? 'ES ' : ''}${(number / 100).toFixed(2)}`;
}

/** Caches which gates are open, for all shaders with the same version, stage, dialect and extensions. */
const sharedAnswers = new Map<string, Map<Gate, boolean>>();
const MOST_LANGUAGES = 256;

/** The GLSL that one shader is written in: a version, a stage, an API and the extensions enabled so far. */
export class Language {
  readonly version: number;
  readonly es: boolean;
  /** The API whose conventions hold. */
  readonly api: Api;
  /** The choice of `api`, with the strongest evidence for it so far. */
  apiChoice: ApiChoice;
  /** Whether the shader has enabled one of the `added` extensions. */
  usesAdded = false;
  /** Whether the shader has `#pragma use_vulkan_memory_model`. */
  usesVulkanModel = false;
  private readonly compatibility: boolean;
  private readonly enabled = new Set(['ARB_texture_rectangle']);
  private answers: Map<Gate, boolean>;

  constructor(
    version: Version,
    readonly stage: Stage,
    readonly dialect: Dialect | undefined,
    assumed?: ApiChoice,
    readonly added?: AddedExtensions,
  ) {
    this.version = version.number;
    this.es = version.es;
    this.compatibility = version.compatibility;
    this.apiChoice =
      choiceOfDialect(dialect) ??
      betterChoice(isVulkanOnly(stage) ? ONLY_IN.vulkan : choiceOfVersion(version), assumed);
    this.api = this.apiChoice.api;
    if (this.es) this.enabled.clear();
    this.answers = this.findAnswers();
  }

  get name(): string {
    return versionName(this.version, this.es);
  }

  has(gate: Gate): boolean {
    let answer = this.answers.get(gate);
    if (answer === undefined) {
      answer = alternativesOf(gate).some((terms) => terms.every((term) => this.holds(term)));
      this.answers.set(gate, answer);
    }
    return answer;
  }

  hasAll(gates: readonly Gate[]): boolean {
    for (let i = 0; i < gates.length; i++) if (!this.has(gates[i])) return false;
    return true;
  }

  supports(extension: string): boolean {
    const gate = extensionGate(extension) ?? this.added?.extension(extension)?.gate;
    return gate !== undefined && this.has(gate);
  }

  setExtension(name: string, on: boolean): void {
    const added = this.added?.extension(name);
    this.usesAdded ||= on && added !== undefined;
    if (on) for (const extension of [name, ...(added?.implies ?? impliedExtensions(name))]) this.enabled.add(extension);
    else if (!this.enabled.delete(name)) return;
    this.answers = this.findAnswers();
  }

  /** Explains why a gate is closed, as the end of a sentence about the feature: "needs GLSL 1.30". */
  explain(gate: Gate): string {
    const remedies = alternativesOf(gate).flatMap((terms) => {
      const missing = terms.filter((term) => !this.holds(term)).map((term) => this.remedy(term));
      return missing.includes(undefined) ? [] : [missing.join(' with ')];
    });
    return remedies.length > 0 ? `needs ${[...new Set(remedies)].join(' or ')}` : `is not available in ${this.name}`;
  }

  private findAnswers(): Map<Gate, boolean> {
    const key = [this.version, this.compatibility, this.stage, this.dialect, ...this.enabled].join();
    if (sharedAnswers.size > MOST_LANGUAGES) sharedAnswers.clear();
    return getOrInsert(sharedAnswers, key, () => new Map());
  }

  private holds(term: string): boolean {
    const version = versionIn(term);
    if (version) return this.es === version.es && this.version < version.number === version.below;
    if (term === 'compat') return this.compatibility || this.enabled.has('ARB_compatibility');
    if (term === 'opengl') return this.dialect !== 'vulkan';
    if (term === 'vulkan') return this.dialect === 'vulkan' || (!this.dialect && this.has('140 es310'));
    if (term === 'compute') return hasWorkgroup(this.stage);
    return term === this.stage || this.enabled.has(term);
  }

  private remedy(term: string): string | undefined {
    const version = versionIn(term);
    if (version) return version.below || this.es !== version.es ? undefined : versionName(version.number, this.es);
    if (term === 'compat') return this.es ? undefined : 'the compatibility profile';
    if (term === 'opengl' || term === 'vulkan') return term === 'vulkan' ? 'Vulkan GLSL' : 'OpenGL GLSL';
    if (STAGES.some((stage) => stage === term)) return aShader(term);
    return this.supports(term) ? `the extension GL_${term}` : undefined;
  }
}

function versionIn(term: string): { below: boolean; es: boolean; number: number } | null {
  const parts = /^(<)?(es)?(\d+)$/.exec(term);
  return parts && { below: Boolean(parts[1]), es: Boolean(parts[2]), number: Number(parts[3]) };
}

function alternativesOf(gate: Gate): string[][] {
  return wordsIn(gate).map((alternative) => alternative.split('&'));
}

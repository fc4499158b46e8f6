/** Scenes that between them use much of Babylon's GLSL. They load nothing, and hold still. */
import * as B from '@babylonjs/core';

const { Color3, MeshBuilder, Vector3 } = B;

function pixels(size: number, colorAt: (x: number, y: number) => number[]): Uint8Array {
  return Uint8Array.from(Array.from({ length: size * size }, (_, i) => colorAt(i % size, Math.floor(i / size))).flat());
}

function checks(scene: B.Scene): B.Texture {
  const data = pixels(32, (x, y) => ((x ^ y) & 4 ? [250, 8 * y, 60, 255] : [40, 120, 8 * x, 150]));
  return B.RawTexture.CreateRGBATexture(data, 32, 32, scene);
}

function bumps(scene: B.Scene): B.Texture {
  const data = pixels(32, (x, y) => [128 + 60 * Math.sin(x), 128 + 60 * Math.cos(y), 230, 8 * x]);
  return B.RawTexture.CreateRGBATexture(data, 32, 32, scene);
}

function sky(scene: B.Scene): B.BaseTexture {
  const faces = [0, 1, 2, 3, 4, 5].map((face) => pixels(16, (x, y) => [50 * face, 16 * x, (y & 4) * 60, 255]));
  const texture = new B.RawCubeTexture(scene, faces, 16, undefined, undefined, true);
  texture.sphericalPolynomial = new B.SphericalPolynomial();
  texture.sphericalPolynomial.addAmbient(new Color3(0.2, 0.2, 0.3));
  return texture;
}

function knot(scene: B.Scene, material: B.Material): B.Mesh {
  const mesh = MeshBuilder.CreateTorusKnot('knot', { radius: 0.9, tube: 0.35, radialSegments: 48 }, scene);
  mesh.material = material;
  return mesh;
}

function standard(scene: B.Scene): B.StandardMaterial {
  return Object.assign(new B.StandardMaterial('standard', scene), { diffuseTexture: checks(scene) });
}

function pbr(scene: B.Scene): B.PBRMaterial {
  return Object.assign(new B.PBRMaterial('pbr', scene, true), {
    albedoTexture: checks(scene),
    bumpTexture: bumps(scene),
    reflectionTexture: sky(scene),
    metallic: 0.5,
    roughness: 0.35,
  });
}

function shadows(scene: B.Scene, generator: B.ShadowGenerator, settings: Partial<B.ShadowGenerator>): void {
  const ground = MeshBuilder.CreateGround('ground', { width: 8, height: 8 }, scene);
  Object.assign(ground, { material: standard(scene), receiveShadows: true, position: new Vector3(0, -1.6, 0) });
  Object.assign(generator, settings).addShadowCaster(knot(scene, standard(scene)));
}

const sun = (scene: B.Scene) => scene.getLightByName('sun') as B.DirectionalLight;
const camera = (scene: B.Scene) => scene.activeCamera as B.Camera;

/** Two bones, a morph target and nothing else to bend a cylinder. */
function bent(scene: B.Scene, material: B.Material): void {
  const mesh = MeshBuilder.CreateCylinder('arm', { height: 3, subdivisions: 8 }, scene);
  const positions = Array.from(mesh.getVerticesData('position') ?? []);
  const shares = positions.filter((_, i) => i % 3 === 1).map((y) => y / 3 + 0.5);
  const [indices, weights] = [shares.flatMap(() => [0, 1, 0, 0]), shares.flatMap((share) => [1 - share, share, 0, 0])];
  mesh.setVerticesData('matricesIndices', indices);
  mesh.setVerticesData('matricesWeights', weights);
  mesh.skeleton = new B.Skeleton('arm', 'arm', scene);
  new B.Bone('hand', mesh.skeleton, new B.Bone('elbow', mesh.skeleton)).rotate(B.Axis.Z, 0.9);
  const swollen = B.MorphTarget.FromMesh(mesh, 'swollen', 0.7);
  swollen.setPositions(positions.map((x, i) => (i % 3 === 1 ? x : 2 * x)));
  mesh.morphTargetManager = new B.MorphTargetManager(scene);
  mesh.morphTargetManager.addTarget(swollen);
  mesh.material = material;
}

const VERTEX = `
attribute vec3 position;
attribute vec2 uv;
uniform mat4 worldViewProjection;
uniform vec3 swell;
varying vec2 vUv;
varying vec3 unread;
void main() {
  vUv = uv;
  gl_Position = worldViewProjection * vec4(position * swell, 1.0);
}`;

/** It has std140's awkward members, an unset variable, and what Babylon turns over: `gl_FragCoord` and `dFdy`. */
const FRAGMENT = `
uniform sampler2D map;
uniform vec3 tint;
uniform float bands[2];
uniform mat3 mixer;
uniform vec2 shifts[2];
uniform int count;
varying vec2 vUv;
void main() {
  vec3 sum;
  for (int i = 0; i < count; i++) sum += texture2D(map, vUv + shifts[i]).rgb / float(count);
  if (fract(vUv.y * bands[0]) < bands[1]) discard;
  gl_FragColor = vec4(mixer * sum * tint + 0.002 * gl_FragCoord.yxy + dFdy(vUv.x), 1.0);
}`;

function shaderMaterial(scene: B.Scene, fragmentSource: string): B.ShaderMaterial {
  return new B.ShaderMaterial(
    'own',
    scene,
    { vertexSource: VERTEX, fragmentSource },
    { attributes: ['position', 'uv'], uniforms: ['worldViewProjection'] },
  ).setVector3('swell', new Vector3(1.2, 0.8, 1));
}

export const SCENES: Record<string, (scene: B.Scene) => unknown> = {
  pbr: (scene) => knot(scene, pbr(scene)),
  'shader-material'(scene) {
    const material = shaderMaterial(scene, FRAGMENT).setTexture('map', checks(scene)).setInt('count', 2);
    material
      .setColor3('tint', new Color3(1, 0.8, 0.6))
      .setFloats('bands', [9, 0.15])
      .setArray2('shifts', [0, 0.1, 0.05, 0]);
    knot(scene, material.setMatrix3x3('mixer', [0.1, 0.9, 0, 0, 0.2, 0.8, 0.7, 0, 0.3]));
  },
  'shader-material-textures'(scene) {
    const source = `#define DISABLE_UNIFORMITY_ANALYSIS
      uniform sampler2D maps[2];
      uniform highp sampler2DShadow depths;
      varying vec2 vUv;
      void main() {
        gl_FragColor = texelFetch(maps[0], ivec2(vUv * 31.0), 0) * float(textureSize(depths, 0).x) / 64.0;
        if (vUv.x > 0.5) gl_FragColor = texture2D(maps[1], vUv);
      }`;
    const depths = new B.RenderTargetTexture('depths', 64, scene);
    depths.createDepthStencilTexture(B.Constants.LESS);
    const material = shaderMaterial(scene, source).setTextureArray('maps', [checks(scene), bumps(scene)]);
    knot(scene, material.setInternalTexture('depths', depths.depthStencilTexture as B.InternalTexture));
  },
  'pbr-layers'(scene) {
    const material = pbr(scene);
    for (const layer of [material.clearCoat, material.sheen, material.anisotropy, material.iridescence])
      layer.isEnabled = true;
    Object.assign(material.subSurface, { isRefractionEnabled: true, isTranslucencyEnabled: true });
    Object.assign(material.detailMap, { isEnabled: true, texture: bumps(scene) });
    knot(scene, Object.assign(material, { useParallax: true, useParallaxOcclusion: true }));
  },
  'pbr-filtered': (scene) => knot(scene, Object.assign(pbr(scene), { realTimeFiltering: true })),
  standard(scene) {
    Object.assign(scene, { fogMode: B.Scene.FOGMODE_EXP2, fogDensity: 0.1, clipPlane: new B.Plane(1, 1, 0, -1) });
    new B.SpotLight('spot', new Vector3(0, 3, -3), new Vector3(0, -1, 1), 0.5, 2, scene).diffuse = Color3.Red();
    const reflectionFresnelParameters = new B.FresnelParameters({ power: 2 });
    const extras = { bumpTexture: bumps(scene), reflectionTexture: sky(scene), reflectionFresnelParameters };
    knot(scene, Object.assign(standard(scene), extras));
  },
  'open-pbr'(scene) {
    scene.environmentTexture = sky(scene);
    const settings = { baseColorTexture: checks(scene), coatWeight: 0.5, fuzzWeight: 0.3, baseMetalness: 0.4 };
    knot(scene, Object.assign(new B.OpenPBRMaterial('open', scene, true), settings));
  },
  background(scene) {
    const settings = { diffuseTexture: checks(scene), reflectionTexture: sky(scene), reflectionFresnel: true };
    knot(scene, Object.assign(new B.BackgroundMaterial('background', scene, true), settings));
  },
  skinning: (scene) => bent(scene, standard(scene)),
  instances(scene) {
    const box = Object.assign(MeshBuilder.CreateBox('box', { size: 0.7 }, scene), { material: standard(scene) });
    const places = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => B.Matrix.Translation(x, y, 0)));
    box.thinInstanceAdd(places);
    box.thinInstanceSetBuffer('color', Float32Array.from(places.flatMap((_, i) => [i / 8, 1, 1 - i / 8, 1])), 4);
  },
  'shadows-pcf': (scene) =>
    shadows(scene, new B.ShadowGenerator(128, sun(scene)), { usePercentageCloserFiltering: true }),
  'shadows-pcss': (scene) =>
    shadows(scene, new B.ShadowGenerator(128, sun(scene)), { useContactHardeningShadow: true }),
  'shadows-blurred': (scene) =>
    shadows(scene, new B.ShadowGenerator(128, sun(scene)), { useBlurExponentialShadowMap: true, useKernelBlur: true }),
  'shadows-cascaded': (scene) => shadows(scene, new B.CascadedShadowGenerator(128, sun(scene)), {}),
  'shadows-cube'(scene) {
    const bulb = new B.PointLight('bulb', new Vector3(1, 3, 0), scene);
    shadows(scene, new B.ShadowGenerator(128, bulb), { usePoissonSampling: true });
  },
  particles(scene) {
    const system = new B.ParticleSystem('sparks', 300, scene);
    Object.assign(system, { particleTexture: checks(scene), emitRate: 300, minSize: 0.2, maxSize: 0.5 });
    system.createSphereEmitter(1.5);
    Object.assign(system, { preWarmCycles: 30, disposeOnStop: false }).start();
    system.updateSpeed = 0;
  },
  'sprites-and-lines'(scene) {
    const manager = Object.assign(new B.SpriteManager('sprites', '', 4, 16, scene), { texture: checks(scene) });
    for (const x of [-1, 0, 1]) Object.assign(new B.Sprite('sprite', manager), { angle: x }).position.x = 1.2 * x;
    const points = Array.from({ length: 40 }, (_, i) => new Vector3(2 * Math.sin(i), i / 10 - 2, Math.cos(i)));
    MeshBuilder.CreateLines('thin', { points }, scene);
    B.CreateGreasedLine('thick', { points: points.slice(0, 9) }, { color: Color3.Yellow(), useDash: true }, scene);
  },
  'glow-and-highlight'(scene) {
    const mesh = knot(scene, Object.assign(standard(scene), { emissiveColor: new Color3(0.3, 0, 0.2) }));
    new B.GlowLayer('glow', scene, { mainTextureFixedSize: 64 });
    new B.HighlightLayer('highlight', scene).addMesh(mesh, Color3.Green());
  },
  'post-processes'(scene) {
    knot(scene, standard(scene));
    const pipeline = new B.DefaultRenderingPipeline('post', true, scene, [camera(scene)]);
    Object.assign(pipeline, { fxaaEnabled: true, bloomEnabled: true, bloomThreshold: 0.3, sharpenEnabled: true });
    Object.assign(pipeline, { chromaticAberrationEnabled: true, depthOfFieldEnabled: true });
    Object.assign(pipeline.imageProcessing, { toneMappingEnabled: true, vignetteEnabled: true, contrast: 1.3 });
  },
  'ambient-occlusion'(scene) {
    shadows(scene, new B.ShadowGenerator(64, sun(scene)), {});
    new B.SSAO2RenderingPipeline('occlusion', scene, 1, [camera(scene)], true).totalStrength = 2;
  },
  'screen-space-reflections'(scene) {
    shadows(scene, new B.ShadowGenerator(64, sun(scene)), {});
    new B.SSRRenderingPipeline('reflections', scene, [camera(scene)], true).maxSteps = 100;
  },
  'node-material'(scene) {
    const material = new B.NodeMaterial('nodes', scene, { shaderLanguage: B.ShaderLanguage.GLSL });
    material.setToDefault();
    material.build();
    knot(scene, material);
  },
  'procedural-texture'(scene) {
    const fragmentSource = `varying vec2 vUV;
      void main() { gl_FragColor = vec4(fract(4.0 * vUV), step(length(vUV - 0.5), 0.3), 1.0); }`;
    const diffuseTexture = new B.ProceduralTexture('rings', 64, { fragmentSource }, scene);
    knot(scene, Object.assign(standard(scene), { diffuseTexture }));
  },
};

/** Gives what Babylon tells the author of a `ShaderMaterial` that has a mistake. */
export function mistake(scene: B.Scene): Promise<string> {
  const material = shaderMaterial(scene, 'varying vec2 vUv;\nvoid main() { gl_FragColor = vec4(vUv, depht, 1.0); }');
  return new Promise((told) => {
    material.onError = (_, errors) => told(errors);
    material.isReady(knot(scene, material));
  });
}

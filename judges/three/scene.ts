/** One scene with all that the judge is about: physical materials, three kinds of shadow, skinning, instancing and batching. */
import * as T from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

function pattern(texel: (x: number, y: number) => number[]): T.DataTexture {
  const side = 32;
  const bytes = Array.from({ length: side * side }, (_, i) => texel(i % side, Math.floor(i / side))).flat();
  const texture = new T.DataTexture(Uint8Array.from(bytes), side, side);
  return Object.assign(texture, { magFilter: T.LinearFilter, minFilter: T.LinearFilter, needsUpdate: true });
}

/** A column of three bones, bent. */
function arm(): T.SkinnedMesh {
  const geometry = new T.CylinderGeometry(0.3, 0.4, 2, 16, 8).translate(0, 1, 0);
  const { position } = geometry.attributes;
  const heights = Array.from({ length: position.count }, (_, i) => Math.min(position.getY(i), 1.999));
  const indices = heights.flatMap((y) => [Math.floor(y), Math.floor(y) + 1, 0, 0]);
  const weights = heights.flatMap((y) => [1 - (y % 1), y % 1, 0, 0]);
  geometry.setAttribute('skinIndex', new T.Uint16BufferAttribute(indices, 4));
  geometry.setAttribute('skinWeight', new T.Float32BufferAttribute(weights, 4));
  const bones = [0, 1, 1].map((y) => new T.Bone().translateY(y));
  bones[0].add(bones[1].add(bones[2]));
  const mesh = new T.SkinnedMesh(
    geometry,
    new T.MeshPhysicalMaterial({ color: 0x3050c0, roughness: 0.7, sheen: 1, sheenColor: 0xffc080, iridescence: 1 }),
  );
  mesh.add(bones[0]).bind(new T.Skeleton(bones));
  bones[1].rotation.z = -0.8;
  bones[2].rotation.x = 0.7;
  return mesh.translateX(-1.4);
}

function ringOfBoxes(): T.InstancedMesh {
  const material = new T.MeshPhysicalMaterial({ metalness: 0.6, roughness: 0.35, anisotropy: 0.8 });
  const mesh = new T.InstancedMesh(new T.BoxGeometry(0.5, 0.5, 0.5), material, 9);
  for (let i = 0; i < mesh.count; i++) {
    const turn = new T.Matrix4().makeRotationFromEuler(new T.Euler(i, 0.7 * i, 0));
    mesh.setMatrixAt(i, turn.setPosition(2.2 * Math.cos(0.7 * i), 0.5, 2.2 * Math.sin(0.7 * i)));
    mesh.setColorAt(i, new T.Color().setHSL(i / mesh.count, 0.8, 0.5));
  }
  return mesh;
}

/** Each cone finds its matrix and its colour by `gl_DrawID`. */
function rowOfCones(): T.BatchedMesh {
  const count = 4;
  const mesh = new T.BatchedMesh(count, 256, 512, new T.MeshPhysicalMaterial({ roughness: 0.5 }));
  const cone = mesh.addGeometry(new T.ConeGeometry(0.3, 0.8, 12));
  for (let i = 0; i < count; i++) {
    const instance = mesh.addInstance(cone);
    mesh.setMatrixAt(instance, new T.Matrix4().setPosition(i - 1.5, 0.4, 2.9));
    mesh.setColorAt(instance, new T.Color().setHSL(i / count, 0.9, 0.5));
  }
  return mesh;
}

function floor(): T.Mesh {
  const material = new T.MeshPhysicalMaterial({
    map: pattern((x, y) => ((x ^ y) & 4 ? [230, 220, 200, 255] : [150, 160, 170, 255])),
    normalMap: pattern((x, y) => [128 + 40 * Math.sin(x), 128 + 40 * Math.cos(y), 240, 255]),
    roughness: 0.6,
    clearcoat: 1,
    clearcoatRoughness: 0.2,
  });
  return new T.Mesh(new T.PlaneGeometry(9, 9).rotateX(-Math.PI / 2), material);
}

function glass(): T.Mesh {
  const material = new T.MeshPhysicalMaterial({ transmission: 1, thickness: 0.8, roughness: 0.1, dispersion: 2 });
  return new T.Mesh(new T.SphereGeometry(0.8, 24, 16).translate(0.8, 0.9, 0.6), material);
}

export function render(renderer: T.WebGLRenderer): void {
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = T.ACESFilmicToneMapping;
  const scene = new T.Scene();
  scene.environment = new T.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, {
    size: 32,
  }).texture;
  scene.environmentIntensity = 0.3;
  scene.fog = new T.Fog(0x102030, 6, 14);
  const lights = [new T.DirectionalLight(0xffffff, 2), new T.SpotLight(0xffa060, 40), new T.PointLight(0x60a0ff, 15)];
  for (const [i, light] of lights.entries()) {
    light.position.set(3 * Math.cos(2 * i + 0.3), 4 - 0.5 * i, 3 * Math.sin(2 * i + 0.3));
    light.shadow.mapSize.set(128, 128);
    light.shadow.bias = -0.005;
    scene.add(Object.assign(light, { castShadow: true }));
  }
  for (const mesh of [arm(), ringOfBoxes(), rowOfCones(), floor(), glass()])
    scene.add(Object.assign(mesh, { castShadow: true, receiveShadow: true }));
  const camera = new T.PerspectiveCamera(50, 1, 0.1, 30);
  camera.position.set(0, 4, 5);
  camera.lookAt(0, 0.5, 0);
  renderer.render(scene, camera);
}

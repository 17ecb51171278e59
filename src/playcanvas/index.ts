import {
  type AppBase,
  CameraComponent,
  Entity,
  type Layer,
  LightComponent,
  Mat4,
  Material,
  Texture,
  type WebgpuGraphicsDevice,
} from 'playcanvas';
import { adapt, refuseWebGl } from '../adapters/adapt.js';
import { Attachment } from '../adapters/attachment.js';
import { termsCode } from '../adapters/stages.js';
import { refuse } from '../checks.js';
import { createFarShade as createCore, type Options } from '../index.js';
import { obstacle, shadeMaterials } from './materials.js';
import { Resources } from './resources.js';
import { dialect } from './shader.js';
import type { PlayCanvasClasses, PlayCanvasFarShade } from './types.js';

export type { AttachOptions, EngineClouds, MaterialOptions } from '../adapters/types.js';
export type { PlayCanvasFarShade };

/** WGSL for both stages of a `ShaderMaterial`: `farShadeTerms(position)` returns `hill`, `canopy`, `cloud` and `sky`. */
export const termsWgsl: string = /* @__PURE__ */ termsCode(dialect);

/** Whether this application runs on WebGPU. */
export function isSupported(app: AppBase): boolean {
  return app?.graphicsDevice?.isWebGPU === true;
}

const entityOf = (given: Entity | LightComponent | CameraComponent): Entity =>
  given instanceof Entity ? given : given.entity;

/** Makes a far shade for an application. Destroying the application disposes it too. */
export function createFarShade(app: AppBase, options: Options = {}): PlayCanvasFarShade {
  if (!app?.graphicsDevice) refuse('app', 'an application', app);
  if (!isSupported(app))
    refuseWebGl("Pass deviceTypes: ['webgpu'] to createGraphicsDevice, or check isSupported(app) first.");
  const device = app.graphicsDevice as WebgpuGraphicsDevice;
  const resources = new Resources(device);
  const core = createCore((device as unknown as { wgpu: GPUDevice }).wgpu, options, resources);
  const attachment = new Attachment<PlayCanvasClasses>();
  const onDestroy = app.on('destroy', () => shade.dispose());

  function sendTurns(_camera: CameraComponent, layer: Layer): void {
    resources.sendTurns(layer, layer.getLightList(app.scene.clusteredLightingEnabled).slots, attachment.turns);
  }

  const shade = adapt<PlayCanvasClasses>(core, attachment, {
    scene: device,
    checkLight(given) {
      const light = given instanceof Entity ? given.light : given;
      if (!(light instanceof LightComponent) || light.type !== 'directional')
        refuse('sunLight', 'a directional light, or its entity', given);
    },
    isCamera: (camera) => camera instanceof Entity || camera instanceof CameraComponent,
    isTexture: (texture) => texture instanceof Texture,
    isMaterial: (material) => material instanceof Material,
    obstacle: (material) => obstacle(device, material),
    // A light shines down its entity's y axis.
    towardSun: (light) => entityOf(light).up,
    brightness(given) {
      const { light, enabled } = entityOf(given);
      if (!enabled || !light?.enabled) return 0;
      const { r, g, b } = light.color;
      return (r + g + b) * (app.scene.physicalUnits ? light.luminance : light.intensity);
    },
    keyOf: (given) => entityOf(given).light?.light ?? given,
    eye(given) {
      const cameras = app.systems.camera?.cameras ?? [];
      const camera = given ?? cameras.find(({ renderTarget }) => !renderTarget) ?? cameras[0];
      return camera && entityOf(camera).getPosition();
    },
    elements: (matrix) => (matrix instanceof Mat4 ? matrix.data : matrix),
    gpuTexture(texture) {
      // PlayCanvas sends pixels when a material first binds them, and a probe may come before that.
      if (texture.device) texture.impl.uploadImmediate(device, texture);
      return texture.impl.gpuTexture ?? undefined;
    },
    submit: () => device.submit(),
    send: (values, clouds) => resources.send(values, clouds),
    hook(frame) {
      const unshade = shadeMaterials(device, attachment);
      let followed = -1;
      const handles = [
        // Culling comes after the host's own `prerender` listeners, which may move the sun, and before any pass.
        app.scene.on('precull', () => {
          if (followed !== device.renderVersion) frame();
          followed = device.renderVersion;
        }),
        app.scene.on('prerender:layer', sendTurns),
      ];
      return () => {
        for (const handle of handles) handle.off();
        unshade();
      };
    },
    refresh: (material) => material.clearVariants(),
    release() {
      onDestroy.off();
      resources.release();
    },
  });
  return shade;
}

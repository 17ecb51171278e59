import { aliveCheck, checkNames, FARTHEST, refuse } from '../checks.js';
import type { FarShade, Tile } from '../index.js';
import { catchUp } from '../params.js';
import { FarShadeParams as P } from '../shaders.generated.js';
import type { Attachment } from './attachment.js';
import { CloudFollower } from './clouds.js';
import type { Classes, Engine, EngineShade } from './types.js';

/** For each scene, the far shade whose hooks are in it. */
const holders = new WeakMap<object, { attachment: Attachment<Classes>; unhook(): void }>();

/** Refuses an option that is misspelt, or whose `typeof` is not the one given. */
export function checkTypes(options: object, types: Record<string, string>): void {
  checkNames('options', options, Object.keys(types));
  for (const [name, value] of Object.entries(options)) {
    const isLeftOut = value === undefined || (value === null && types[name] !== 'boolean');
    if (!isLeftOut && typeof value !== types[name]) refuse(name, `a value of type ${types[name]}`, value);
  }
}

const isOnGpu = (source: unknown): boolean => {
  const { buffer, texture } = (source ?? {}) as { buffer?: unknown; texture?: unknown };
  return buffer instanceof GPUBuffer || texture !== undefined;
};

/** Turns a core into an engine's far shade, in place, so that its getters stay live. */
export function adapt<Own extends Classes>(
  shade: FarShade,
  attachment: Attachment<Own>,
  engine: Engine<Own>,
): EngineShade<Own> {
  const { write, upload, setFrame, setClouds, dispose, bindings, signal } = shade;
  const clouds = new CloudFollower({ setClouds, bindings }, engine);
  const sent = bindings.values.map(() => Number.NaN);
  attachment.hasOneTap = bindings.values[P.sweeps] > 0 && bindings.values[P.tapCount] <= 1;
  let disposed = false;
  let readsEngine = false;

  const checkAlive = aliveCheck(() => disposed);

  function unhook(): void {
    if (holders.get(engine.scene)?.attachment !== attachment) return;
    holders.get(engine.scene)?.unhook();
    holders.delete(engine.scene);
  }

  /** Hooks outlast a detach until the next frame, so that another light can take over without a rebuild. */
  function frame(): void {
    if (attachment.lights.size === 0) {
      unhook();
      return;
    }
    const leader = attachment.takeTurns(engine, shade.knobs.kill.value);
    if (leader) shade.setSun(leader.toward);
    const eye = leader && leader.camera !== null && engine.eye(leader.camera);
    if (eye && Math.hypot(eye.x, eye.y, eye.z) <= FARTHEST) shade.setCamera(eye);
    shade.upload();
  }

  signal.addEventListener('abort', unhook);

  const more: Omit<EngineShade<Own>, Exclude<keyof FarShade, 'setClouds' | 'setFrame'>> = {
    attach(sunLight, options = {}) {
      checkAlive('attach');
      engine.checkLight(sunLight);
      checkTypes(options, { camera: 'object', position: 'string' });
      const { camera } = options;
      const position = options.position ?? undefined;
      if (camera && !engine.isCamera(camera)) refuse('camera', 'a camera or null', camera);
      if (signal.aborted) return () => {};
      const holder = holders.get(engine.scene);
      if (holder?.attachment !== attachment || position !== attachment.position) {
        if (attachment.lights.size > 0) refuse('position', 'the same as for the lights already attached', position);
        if (holder?.attachment.lights.size)
          throw new Error('far-shade: another far shade is attached to this scene. Detach or dispose it first.');
        holder?.unhook();
        attachment.position = position;
        holders.set(engine.scene, { attachment, unhook: engine.hook(frame) });
      }
      const attached = { light: sunLight, camera };
      attachment.lights.add(attached);
      return () => void attachment.lights.delete(attached);
    },
    configure(material, options = {}) {
      checkAlive('configure');
      if (!engine.isMaterial(material)) refuse('material', 'a material', material);
      checkTypes(options, { enabled: 'boolean', perPixel: 'boolean', position: 'string' });
      const obstacle = options.enabled !== false && engine.obstacle(material);
      if (obstacle) throw new Error(describeObstacle(material, obstacle));
      const given = Object.entries(options).filter(([, value]) => value !== undefined);
      attachment.materials.set(material, { ...attachment.materials.get(material), ...Object.fromEntries(given) });
      engine.refresh(material);
    },
    setClouds(layer) {
      checkAlive('setClouds');
      clouds.set(layer);
    },
    setFrame(matrix) {
      const frame = engine.elements(matrix);
      setFrame(frame);
      const elements = 'elements' in frame ? frame.elements : frame;
      const up = [elements[1], elements[5], elements[9]];
      attachment.up = up.map((part) => part / Math.hypot(...up));
    },
  };

  return Object.assign(shade, more, {
    write(tile: Tile) {
      write(tile);
      readsEngine ||= isOnGpu(tile.heights) || isOnGpu(tile.canopies);
    },
    upload(encoder?: GPUCommandEncoder) {
      if (signal.aborted) return upload(encoder);
      // The engine may have encoded the pass that fills a GPU source, and not yet submitted it.
      if (readsEngine) engine.submit();
      readsEngine = false;
      const cloudMap = clouds.current();
      const worked = upload(encoder);
      // A listener may have disposed of this far shade.
      if (!signal.aborted) engine.send(catchUp(sent, bindings.values) ? sent : undefined, cloudMap);
      return worked;
    },
    dispose() {
      if (disposed) return;
      dispose();
      disposed = true;
      engine.release();
    },
  });
}

export function describeObstacle(material: object, obstacle: string): string {
  return `far-shade: the material "${(material as { name?: string }).name}" cannot be shaded: ${obstacle}.`;
}

export function refuseWebGl(remedy: string): never {
  throw new Error(`far-shade needs WebGPU, and this engine is not running on it. ${remedy}`);
}

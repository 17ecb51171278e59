// What must hold in every engine that src/adapters/ serves. `open` builds the shared scene in one of them.
//
// The sun is red, a second light from the same direction is green and the ambient light is blue, so that one picture
// shows all three. `stage.render()` gives them as linear values, top row first.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { settle } from '../support/gpu.js';
import * as scene from '../support/scene.js';

const { PIXELS, SIZE, expectRatio, probePixels } = scene;
const ones = new Float32Array(PIXELS ** 2).fill(1);

/** A box in the air for the near map. Its shadow lies over the edge of the hill's. */
export const caster = { size: [90, 2, 70], position: [270, 90, 150] };
/** One whose shadow covers the middle of the wood. */
const roof = { size: [60, 2, 60], position: [180, 40, 220] };

/** Trees with no gap between them, over all of the scene. */
const WOOD = { heights: new Float32Array(4).fill(16), cells: 1 };

/** The shared ground, perhaps with another normal; or a level square of two triangles. */
export function groundMesh({ flatAt, normal = [0, 1, 0] } = {}) {
  const square = {
    positions: [0, flatAt, 0, SIZE, flatAt, 0, 0, flatAt, SIZE, SIZE, flatAt, SIZE],
    indices: [0, 2, 1, 1, 2, 3],
  };
  const { positions, indices } = flatAt === undefined ? scene.mesh : square;
  return { positions, indices, normals: Float32Array.from(positions, (_, i) => normal[i % 3]) };
}

/** Splits RGBA floats into channels. */
export function channels(rgba, bottomFirst) {
  const side = Math.sqrt(rgba.length / 4);
  const channel = (offset) =>
    Float32Array.from({ length: side ** 2 }, (_, i) => {
      const row = Math.floor(i / side);
      return rgba[4 * ((bottomFirst ? side - 1 - row : row) * side + (i % side)) + offset];
    });
  return { sun: channel(0), other: channel(1), ambient: channel(2) };
}

/** Counts the textures that are made on a device from now on and not destroyed, and far-shade's buffers. */
export function liveObjects(device) {
  const live = new Set();
  for (const method of ['createTexture', 'createBuffer']) {
    const create = device[method].bind(device);
    device[method] = (descriptor) => {
      const made = create(descriptor);
      if (method === 'createTexture' || descriptor.label?.includes('far-shade')) live.add(made);
      const destroy = made.destroy.bind(made);
      made.destroy = () => {
        live.delete(made);
        destroy();
      };
      return made;
    };
  }
  return live;
}

/** A far shade that holds the shared scene, with its sky settled. */
export function filled(stage, options = {}) {
  const shade = stage.create({ ...scene.options, ...options });
  onTestFinished(() => shade.dispose());
  shade.write(scene.tile);
  shade.setClouds({ ...scene.cloudLayer, texture: stage.cloudTexture() });
  shade.setCamera(scene.camera);
  settle(shade);
  return shade;
}

export async function expectShaded(shade, shaded, plain) {
  const { sunlight, sky } = await probePixels(shade);
  expectRatio(shaded.sun, plain.sun, sunlight, 0.01);
  expectRatio(shaded.other, plain.other, ones, 1);
  expectRatio(shaded.ambient, plain.ambient, sky, 0.95);
}

/** Lets `prepare` change a stage, and checks its picture with a far shade against the one without. */
export async function expectShadedOn(stage, prepare) {
  prepare(stage);
  const plain = await stage.render();
  const shade = filled(stage);
  shade.attach(stage.sun);
  await expectShaded(shade, await stage.render(), plain);
  return { stage, shade, plain };
}

export const pixelAt = (x, z) => Math.floor((z * PIXELS) / SIZE) * PIXELS + Math.floor((x * PIXELS) / SIZE);

/** The pixels well inside the scene where `test` holds, and holds next to them too. */
export const where = (test) =>
  [...ones.keys()].filter((i) => {
    const inside = [i % PIXELS, Math.floor(i / PIXELS)].every((at) => at > 0 && at < PIXELS - 1);
    return inside && [-PIXELS, 0, PIXELS].every((step) => test(i + step - 1) && test(i + step) && test(i + step + 1));
  });

export function expectAll(pixels, shaded, plain, expected) {
  expect(pixels.length).toBeGreaterThan(3);
  for (const i of pixels) expect(Math.abs(shaded.sun[i] / plain.sun[i] - expected(i)), `pixel ${i}`).toBeLessThan(0.02);
}

/** The tests whose result depends on a material's own shader. */
export function testLighting(open, mapKinds) {
  test('dims the sun as probe says, ambient light by sky, and no other light', async () => {
    const stage = await open();
    const plain = await stage.render();
    const shade = filled(stage);
    shade.attach(stage.sun);
    await expectShaded(shade, await stage.render(), plain);
    const { cloud, canopy } = await probePixels(shade);
    expect(Math.min(...cloud)).toBeCloseTo(0.5, 2);
    expect(Math.min(...canopy)).toBeLessThan(0.2);

    shade.configure(stage.material, { perPixel: true });
    await expectShaded(shade, await stage.render(), plain);
  });

  test.for(mapKinds)('takes the darker of hill and %s, and leaves trees to the map', async (kind) => {
    const stage = await open();
    const plain = await stage.render();
    stage.addNearMap({ kind, darkness: 0.4, caster });
    const mapped = await stage.render();
    const map = mapped.sun.map((value, i) => value / plain.sun[i]);
    const shade = filled(stage, { soft: 30 });
    shade.attach(stage.sun);
    const shaded = await stage.render();
    const { hill, cloud, canopy } = await probePixels(shade);
    const expected = hill.map((value, i) => Math.min(value, map[i]) * cloud[i]);
    expectRatio(shaded.sun, plain.sun, expected, 0.01);
    const both = where((i) => map[i] < 0.41 && hill[i] > 0.45 && hill[i] < 0.95);
    expectAll(both, shaded, plain, (i) => 0.4 * cloud[i]);
    expectAll(
      where((i) => canopy[i] < 0.3 && map[i] > 0.99 && hill[i] === 1),
      shaded,
      plain,
      (i) => cloud[i],
    );

    shade.knobs.kill.value = 0;
    expectRatio((await stage.render()).sun, plain.sun, map, 0.41);
  });
}

export function testAdapter(open) {
  async function attached(options) {
    const stage = await open(options);
    const plain = await stage.render();
    const shade = filled(stage);
    return { stage, plain, shade, detach: shade.attach(stage.sun) };
  }

  describe('attach', () => {
    test('shades materials, meshes and instances that are added later', async () => {
      const { stage, plain, shade } = await attached();
      await stage.render();
      stage.replaceGround({ instanced: true });
      await expectShaded(shade, await stage.render(), plain);
    });

    test('follows the light and the camera within the frame, and obeys the knobs', async () => {
      const { stage, shade } = await attached();
      await stage.render();
      stage.beforeEachFrame(() => {
        stage.aim(stage.sun, [0.3, 0.3, -0.9]);
        shade.knobs.canopy.value = 0.4;
      });
      const shaded = await stage.render();
      expect(shade.knobs.dir.value.y).toBeCloseTo(-0.9 / Math.hypot(0.3, 0.9), 5);
      shade.knobs.kill.value = 0;
      const plain = await stage.render();
      await expectShaded(shade, shaded, plain);

      stage.moveCamera([5000, 400, -3000]);
      await stage.render();
      const [{ originX, originZ, size }] = shade.stats.levels;
      expect(Math.hypot(originX + size / 2 - 5000, originZ + size / 2 + 3000)).toBeLessThan(100);
    });

    test('leaves the windows to setCamera when told to, and survives a light that points nowhere', async () => {
      const { stage, shade, detach } = await attached();
      detach();
      shade.attach(stage.sun, { camera: null });
      shade.setCamera([9000, 0, 0]);
      await stage.render();
      expect(shade.stats.levels[0].originX).toBeGreaterThan(8000);
      stage.aim(stage.sun, [Number.NaN, 0, 0]);
      await stage.render();
      expect(shade.knobs.dir.value.x).toBeCloseTo(0.936, 2);
    });

    test.each([{ sweep: false }, { taps: [3, 6, 9, 12] }])('builds other shaders for %o', async (options) => {
      const { stage, plain, shade } = await attached();
      await stage.render();
      shade.dispose();
      const other = filled(stage, options);
      other.attach(stage.sun);
      expectRatio((await stage.render()).sun, plain.sun, (await probePixels(other)).sunlight, 0.01);
    });

    test('sends nothing in a still frame', async () => {
      const { stage, shade } = await attached();
      await stage.render();
      const write = vi.spyOn(stage.device.queue, 'writeBuffer');
      onTestFinished(() => write.mockRestore());
      shade.upload();
      expect(write).not.toHaveBeenCalled();
      shade.knobs.kill.value = 0.5;
      shade.upload();
      expect(write).toHaveBeenCalledOnce();
    });

    test('lets a material opt out and in again', async () => {
      const { stage, plain, shade } = await attached();
      await stage.render();
      shade.configure(stage.material, { enabled: false });
      shade.configure(stage.material, { perPixel: true });
      expect(await stage.render()).toEqual(plain);
      shade.configure(stage.material, { enabled: true });
      await expectShaded(shade, await stage.render(), plain);
    });

    test('shades an aircraft at its own height, and a coarse mesh for each pixel', async () => {
      const { stage, plain, shade } = await attached();
      const shaded = (await stage.render()).sun;
      const behindHill = pixelAt(140, 70);
      expect(shaded[behindHill]).toBeLessThan(0.01 * plain.sun[behindHill]);
      stage.replaceGround({ flatAt: 120 });
      shade.configure(stage.material, { perPixel: true });
      expect((await stage.render()).sun[behindHill]).toBeCloseTo(plain.sun[behindHill], 2);

      // Four corners, under the ground: each pixel is shaded as the ground above it.
      stage.replaceGround({ flatAt: 19 });
      shade.configure(stage.material, { perPixel: true });
      expectRatio((await stage.render()).sun, plain.sun, (await probePixels(shade)).sunlight, 0.01);
    });

    test("shades at the host's own position", async () => {
      const { stage, plain, shade, detach } = await attached();
      const position = `${stage.worldPosition} - vec3f(0.0, 101.0, 0.0)`;
      stage.replaceGround({ flatAt: 120 });
      shade.configure(stage.material, { perPixel: true, position });
      expectRatio((await stage.render()).sun, plain.sun, (await probePixels(shade)).sunlight, 0.01);

      // All of the mesh is shaded as its origin is, which is in the sun.
      stage.replaceGround();
      shade.configure(stage.material, { position: stage.rootPosition });
      expectRatio((await stage.render()).sun, plain.sun, ones, 1);

      stage.replaceGround();
      expect(() => shade.attach(stage.second, { position })).toThrow(/position: expected the same/);
      detach();
      shade.attach(stage.sun, { position: `${stage.worldPosition} + vec3f(0.0, 300.0, 0.0)` });
      expectRatio((await stage.render()).sun, plain.sun, ones, 1);
    });

    test('lets sun and moon take turns with no new shader, and darkens the one that has set', async () => {
      const { stage, plain, shade, detach } = await attached();
      await stage.render();
      const compiled = vi.spyOn(stage.device, 'createShaderModule');
      const expectMoonShaded = async () => {
        const { sunlight } = await probePixels(shade);
        const shaded = await stage.render();
        expectRatio(shaded.other, plain.other, sunlight, 0.01);
        return shaded;
      };
      await probePixels(shade);
      compiled.mockClear();
      onTestFinished(() => compiled.mockRestore());
      detach();
      shade.attach(stage.second);
      expectRatio((await expectMoonShaded()).sun, plain.sun, ones, 1);

      shade.attach(stage.sun);
      stage.aim(stage.sun, [1, -0.05, 0]);
      await expectMoonShaded();
      expect(compiled).not.toHaveBeenCalled();

      stage.replaceGround({ normal: [1, 0, 0] });
      expect(Math.max(...(await stage.render()).sun)).toBe(0);
      shade.knobs.kill.value = 0;
      expect(Math.min(...(await stage.render()).sun)).toBeGreaterThan(0.1);
    });

    test('follows the main camera alone beside a second view, and after a resize', async () => {
      const { stage, plain, shade } = await attached();
      const secondView = stage.addView([SIZE / 2, 900, SIZE / 2]);
      stage.addView([7000, 400, 0]);
      await stage.render();
      const shaded = await secondView();
      shade.knobs.kill.value = 0;
      await stage.render();
      shade.knobs.kill.value = 1;
      await expectShaded(shade, shaded, await secondView());
      expect(shade.stats.lastUpload.pages).toBe(0);
      expect(shade.stats.levels[0].originX).toBe(-128);

      stage.resize(32);
      expect((await stage.render()).sun).toHaveLength(32 * 32);
      stage.resize(PIXELS);
      await expectShaded(shade, await stage.render(), plain);
    });

    test.for(['one map', 'cascades', 'fading map'])('hands over from %s to the canopy with no line', async (kind) => {
      const { stage, shade } = await attached();
      shade.write({ ...scene.tile, heights: scene.tile.heights.map(() => 20), canopies: WOOD });
      shade.setClouds(null);
      stage.usePerspective();
      const map = stage.addNearMap({ kind, darkness: 0.5, caster: roof });
      // Under the roof the map lets half of the light through, and so does the wood.
      shade.knobs.canopy.value = 0.5;
      const at = pixelAt(128, 200);
      const sweep = async () => {
        const lit = [];
        for (let reach = 0.9; reach < 1.35; reach += 0.03) {
          map.reachTo(reach);
          lit.push((await stage.render()).sun[at]);
        }
        return lit;
      };
      const both = await sweep();
      map.removeCaster();
      const woodAlone = await sweep();
      shade.knobs.kill.value = 0;
      const full = (await stage.render()).sun[at];

      for (const lit of both) expect(Math.abs(lit / full - 0.5)).toBeLessThan(0.02);
      expect(woodAlone[0] / full).toBeCloseTo(0.5, 1);
      expect(woodAlone.at(-1) / full).toBeGreaterThan(0.9);
      const steps = woodAlone.slice(1).map((lit, i) => (lit - woodAlone[i]) / full);
      // The light never falls, but for a float's rounding.
      expect(Math.min(...steps)).toBeGreaterThan(-1e-6);
      expect(Math.max(...steps)).toBeLessThan(0.2);
    });

    test('reads a GPU source that the engine has yet to submit', async () => {
      const { stage, plain, shade } = await attached();
      const { heights } = scene.tile;
      const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
      const [source, buffer] = [COPY_SRC, STORAGE].map((usage) =>
        stage.device.createBuffer({ size: heights.byteLength, usage: usage | COPY_DST }),
      );
      stage.device.queue.writeBuffer(source, 0, heights);
      stage.beforeEachFrame(() => {
        stage.encoder().copyBufferToBuffer(source, 0, buffer, 0, heights.byteLength);
        shade.write({ ...scene.tile, heights: { buffer } });
      });
      expectRatio((await stage.render()).sun, plain.sun, (await probePixels(shade)).sunlight, 0.01);
    });

    test("takes the engine's matrix as its frame", async () => {
      const { stage, plain, shade } = await attached();
      const before = await stage.render();
      const rows = scene.CELLS + 1;
      const heights = scene.tile.heights.map((_, i, all) => all[(rows - 1 - Math.floor(i / rows)) * rows + (i % rows)]);
      shade.erase();
      shade.setFrame(stage.scaling(1, 1, -1));
      shade.write({ ...scene.tile, originZ: -SIZE, heights, canopies: [] });
      const after = await stage.render();
      expectAll(
        where((i) => before.sun[i] === 0),
        after,
        plain,
        () => 0,
      );
      expectRatio(after.sun, plain.sun, (await probePixels(shade)).sunlight, 0.01);
    });
  });

  test("gives a host's own shader the terms one by one", async () => {
    const stage = await open();
    const shade = filled(stage);
    shade.setSun(scene.towardSun);
    shade.upload();
    const probed = await probePixels(shade);
    stage.useTerms(shade, 'vec4f(terms.hill * terms.cloud, terms.canopy, terms.sky, 1.0)');
    const { sun, other, ambient } = await stage.render();
    expectRatio(
      sun,
      ones,
      probed.hill.map((hill, i) => hill * probed.cloud[i]),
      0.01,
    );
    expectRatio(other, ones, probed.canopy, 0.3);
    expectRatio(ambient, ones, probed.sky, 0.95);
  });

  test('takes a float cloud map or a GPUTexture, and clears the sky when the host destroys its texture', async () => {
    const { stage, plain, shade } = await attached();
    await stage.render();
    const texture = stage.cloudTexture(Float32Array.of(0.25));
    shade.setClouds({ origin: [0, 0], extent: 100, height: 200, repeat: true, texture });
    const open = pixelAt(20, 240);
    expect((await stage.render()).sun[open] / plain.sun[open]).toBeCloseTo(0.25, 2);
    stage.destroyTexture(texture);
    expect((await stage.render()).sun[open] / plain.sun[open]).toBeCloseTo(1, 2);
    expect(Math.min(...(await probePixels(shade)).cloud)).toBe(1);

    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const raw = stage.device.createTexture({ size: [1, 1], format: 'r8unorm', usage });
    stage.device.queue.writeTexture({ texture: raw }, Uint8Array.of(191), {}, [1, 1]);
    shade.setClouds({ origin: [0, 0], extent: 100, height: 200, repeat: true, texture: raw });
    expect((await stage.render()).sun[open] / plain.sun[open]).toBeCloseTo(0.75, 2);
  });

  test('refuses bad input at the call, and changes nothing', async () => {
    const { stage, plain, shade } = await attached();
    const counts = await stage.counts();
    expect(() => stage.create({ cell: 128 })).toThrow(/options: expected only cells/);
    expect(() => stage.entry.createFarShade({})).toThrow(/far-shade: (scene|app): expected/);
    expect(await stage.counts()).toEqual(counts);
    expect(() => shade.attach(stage.pointLight())).toThrow(/sunLight: expected a directional/i);
    expect(() => shade.attach()).toThrow(/sunLight: expected/);
    expect(() => shade.attach(stage.sun, { camera: {} })).toThrow(/camera: expected a camera/);
    expect(() => filled(stage).attach(stage.sun)).toThrow(/another far shade is attached/);
    expect(() => shade.configure({}, {})).toThrow(/material: expected a material; got Object/);
    expect(() => shade.configure(stage.material, { perpixel: true })).toThrow(/expected only enabled.*"perpixel"/);
    expect(() => shade.configure(stage.material, { enabled: 0 })).toThrow(/enabled: expected .*boolean; got 0/);
    for (const [material, why] of stage.unshadable()) {
      expect(() => shade.configure(material, { perPixel: true })).toThrow(why);
      shade.configure(material, { enabled: false });
    }
    expect(() => shade.setClouds({ ...scene.cloudLayer, texture: {} })).toThrow(/clouds.texture: expected/);
    const texture = stage.cloudTexture();
    expect(() => shade.setClouds({ ...scene.cloudLayer, texture, extent: 0 })).toThrow(/clouds.extent: expected/);
    expect(() => shade.write({ ...scene.tile, cells: 3 })).toThrow(/heights/);
    expect(() => shade.setFrame([1, 2])).toThrow(/sceneToTerrain/);
    await expectShaded(shade, await stage.render(), plain);
    expect(Math.min(...(await probePixels(shade)).cloud)).toBeCloseTo(0.5, 2);

    shade.dispose();
    for (const call of ['attach', 'configure', 'setClouds', 'upload', 'write'])
      expect(() => shade[call](stage.sun)).toThrow(`${call} was called after dispose`);
  });

  test("after detach or dispose materials render as before, and the engine's counts are back", async () => {
    const stage = await open();
    const texture = stage.cloudTexture();
    const plain = await stage.render();
    const counts = await stage.counts();
    const live = liveObjects(stage.device);
    for (const end of ['detach', 'dispose', 'dispose in mid-frame']) {
      const shade = stage.create(scene.options);
      shade.write(scene.tile);
      shade.setClouds({ ...scene.cloudLayer, texture });
      const detach = shade.attach(stage.sun);
      expect((await stage.render()).sun).not.toEqual(plain.sun);
      expect(Math.min(...(await probePixels(shade)).cloud)).toBeCloseTo(0.5, 2);
      if (end === 'detach') detach();
      else if (end === 'dispose') shade.dispose();
      else await stage.render(() => shade.dispose());
      expect(await stage.render()).toEqual(plain);
      shade.dispose();
      expect(await stage.counts()).toEqual(counts);
      expect([...live].map(({ label }) => label)).toEqual([]);
    }
  });

  test('a mesh that was out of the scene at dispose comes back unshaded', async () => {
    const { stage, plain, shade } = await attached();
    await stage.render();
    const bringBack = stage.putGroundAway();
    await stage.render();
    shade.dispose();
    await stage.render();
    bringBack();
    expect(await stage.render()).toEqual(plain);
  });

  test('goes with its scene', async () => {
    const { stage, shade } = await attached();
    await stage.render();
    stage.close();
    expect(shade.signal.aborted).toBe(true);
  });

  test('on a lost device the frame loop goes on, and a new far shade works on the restored one', async () => {
    const { stage, plain, shade } = await attached();
    await stage.render();
    const restored = stage.loseDevice();
    await vi.waitUntil(() => shade.signal.aborted, 60_000);
    expect(shade.upload()).toBe(false);
    await expect(shade.probe([0, 0, 0])).rejects.toThrow(/device was lost/);
    await restored;
    expect(await stage.render()).toEqual(plain);

    const next = filled(stage);
    next.attach(stage.sun);
    shade.dispose();
    await expectShaded(next, await stage.render(), plain);
  });
}

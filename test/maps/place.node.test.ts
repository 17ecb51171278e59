import { createPlace, towardSun } from 'far-shade/maps';
import { describe, expect, test } from 'vitest';
import { ecef } from './world.ts';

const davos = { latitude: 46.8, longitude: 9.83 };
const places = [
  davos,
  { latitude: 0, longitude: 0 },
  { latitude: -43.6, longitude: 170.1 },
  { latitude: -16.8, longitude: 180 },
  { latitude: 78, longitude: -179.99 },
  { latitude: -90, longitude: 0 },
];

const apply = (m, [x, y, z], w = 1) => [0, 1, 2].map((i) => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i] * w);
const apart = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));

describe('terrain metres', () => {
  test('a degree has its tabulated length at 45°, with X east and −Z north', () => {
    const place = createPlace({ latitude: 45, longitude: 7 });
    const [north, south] = [45.005, 44.995].map((latitude) => place.toTerrain({ latitude, longitude: 7 }));
    expect((south.z - north.z) * 100).toBeCloseTo(111132, 0);
    expect(place.toTerrain({ latitude: 45, longitude: 7.01 }).x * 100).toBeCloseTo(78847, 0);
  });

  test.each(places)('degrees and metres go there and back around %o', (centre) => {
    const place = createPlace(centre);
    expect(Math.hypot(...Object.values(place.toTerrain(centre)))).toBeLessThan(1e-6);
    for (const distance of [1, 3e4, 5e6]) {
      for (let turn = 0; turn < 6; turn++) {
        const point = { x: distance * Math.cos(turn), z: distance * Math.sin(turn) };
        const degrees = place.toGeographic(point);
        expect(Math.abs(degrees.longitude)).toBeLessThanOrEqual(180);
        expect(apart(Object.values(place.toTerrain(degrees)), [point.x, point.z])).toBeLessThan(1e-4);
      }
    }
  });

  test.each(places)('a kilometre is still a kilometre 100 km from %o', (centre) => {
    const place = createPlace(centre);
    const at = (x, z) => ecef(place.toGeographic({ x, z }));
    for (let turn = 0; turn < 6; turn++) {
      const [x, z] = [1e5 * Math.cos(turn), 1e5 * Math.sin(turn)];
      expect(Math.abs(apart(at(x, z), at(x + 1000, z)) - 1000)).toBeLessThan(0.07);
      expect(Math.abs(apart(at(x, z), at(x, z + 1000)) - 1000)).toBeLessThan(0.07);
    }
  });

  test('ground across the antimeridian is next door', () => {
    const { x } = createPlace({ latitude: 0, longitude: 179.995 }).toTerrain({ latitude: 0, longitude: -179.995 });
    expect(x).toBeCloseTo(1113.19, 1);
  });
});

describe('an Earth-centred scene', () => {
  test.each(places)('the frame puts the ground around %o where the loader does', (centre) => {
    const place = createPlace({ ...centre, geoidHeight: 48 });
    expect(apart(apply(place.earthFrame(), ecef(centre, 1548)), [0, 1500, 0])).toBeLessThan(1e-6);
    const [x, y, z] = apply(place.earthFrame(), ecef(place.toGeographic({ x: 18000, z: -24000 }), 48));
    expect(apart([x, z], [18000, -24000])).toBeLessThan(0.2);
    expect(y).toBeCloseTo(-(30000 ** 2) / (2 * 6371000), -0.3);
  });

  test('a frame made near a camera 800 km away is right around that camera', () => {
    const place = createPlace(davos);
    const camera = { x: 640e3, z: -480e3 };
    const position = ecef(place.toGeographic(camera), 4000);
    const frame = place.earthFrame(position);
    expect(place.earthFrame({ x: position[0], y: position[1], z: position[2] })).toEqual(frame);
    expect(apart(apply(frame, position), [camera.x, 4000, camera.z])).toBeLessThan(0.01);
    const point = { x: camera.x + 1500, z: camera.z + 1000 };
    expect(apart(apply(frame, ecef(place.toGeographic(point), 1000)), [point.x, 1000, point.z])).toBeLessThan(0.5);
  });

  test('the sun is the same sun in both frames', () => {
    const place = createPlace(davos);
    expect(apart(apply(place.earthFrame(), place.earthSun(110, 20), 0), towardSun(110, 20))).toBeLessThan(1e-9);
    // The pole star stands due north, as high as the latitude.
    expect(apart(place.earthSun(0, davos.latitude), [0, 0, 1])).toBeLessThan(1e-9);
  });
});

test('azimuth runs clockwise from north, which is −Z', () => {
  expect(apart(towardSun(0, 0), [0, 0, -1])).toBeLessThan(1e-9);
  expect(apart(towardSun(90, 30), [Math.sqrt(3) / 2, 0.5, 0])).toBeLessThan(1e-9);
  expect(apart(towardSun(-180, -30), [0, -0.5, Math.sqrt(3) / 2])).toBeLessThan(1e-9);
});

test('bad input names the field, what was expected and what came', () => {
  expect(() => createPlace({ latitude: 138.7, longitude: 35.4 })).toThrow(/latitude.*-90.*90.*138.7/);
  expect(() => createPlace({ lat: 1, lng: 2 })).toThrow(/lat\b.*latitude|latitude.*"lat"/);
  expect(() => createPlace({ latitude: '46', longitude: 9 })).toThrow(/latitude.*"46"/);
  expect(() => createPlace(davos).toTerrain([9, 46])).toThrow(/latitude.*undefined/);
  expect(() => createPlace(davos).toGeographic({ x: 0, y: 0 })).toThrow(/z.*undefined/);
  expect(() => createPlace(davos).earthFrame([1, Number.NaN, 3])).toThrow(/near.*NaN/);
  expect(() => towardSun(20, 110)).toThrow(/elevation.*110/);
});

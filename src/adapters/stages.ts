import { wgsl } from '../index.js';

/** What differs between the engines' WGSL. Both bind by name, and both have a preprocessor. */
export interface Dialect {
  /** The cloud map's component type. */
  cloudTexel: string;
  /** Defines `farShadeInScene()`: the parameters, for positions as this engine's shaders have them. */
  inScene: string;
  /** Starts the declaration of a varying that multisampling does not extrapolate. */
  centroid: string;
  /** Prefixes of a varying, where it is written and where it is read. */
  output: string;
  input: string;
}

/**
 * The parameters are in a storage buffer: PlayCanvas would copy a uniform for each mesh, and Babylon.js gives all of its
 * uniform buffers to lights.
 */
const library = (): string => `
${wgsl}
var<storage, read> farShade: FarShadeParams;
`;

const terrainInputs = `
fn farShadeForMarch() -> FarShadeParams {
  var params = farShadeInScene();
#ifdef FAR_SHADE_ONE_TAP
  params.sweeps = 1.0;
  params.tapCount = 1.0;
#endif
  return params;
}
var farShadeAtlas: texture_2d_array<u32>;
var farShadeLight: texture_2d_array<u32>;
`;

const cloudTexture = ({ cloudTexel }: Dialect): string => `\nvar farShadeClouds: texture_2d<${cloudTexel}>;\n`;

const terrainAt = (position: string): string =>
  `farShadeTerrain(farShadeAtlas, farShadeLight, farShadeForMarch(), ${position})`;

const cloudAt = (position: string): string => `farShadeCloud(farShadeClouds, farShadeInScene(), ${position})`;

/**
 * A second varying is dear on a dense mesh, so clouds are read for each pixel unless only the vertex stage has the
 * position. Extrapolated past a thin triangle, the shadow's depth would put dark specks in lit ground.
 */
const bothStages = ({ centroid, inScene }: Dialect): string => `${library()}${inScene}
#ifndef FAR_SHADE_PER_PIXEL
${centroid} vFarShadeTerrain: vec4f;
#ifdef FAR_SHADE_OWN_POSITION
varying vFarShadeCloud: f32;
#endif
#elif defined(FAR_SHADE_OWN_POSITION)
varying vFarShadePosition: vec3f;
#endif
`;

/** For a host's own shader: the bindings, and `farShadeTerms(position)`. */
export const termsCode = (dialect: Dialect): string => `${library()}${dialect.inScene}
${terrainInputs}${cloudTexture(dialect)}
struct FarShadeTerms {
  hill: f32,
  canopy: f32,
  cloud: f32,
  sky: f32,
}

fn farShadeTerms(position: vec3f) -> FarShadeTerms {
  let terrain = ${terrainAt('position')};
  return FarShadeTerms(farShadeHill(farShade, terrain), terrain.z, ${cloudAt('position')}, terrain.w);
}
`;

export const vertexDeclarations = (dialect: Dialect): string => `${bothStages(dialect)}
#ifndef FAR_SHADE_PER_PIXEL
${terrainInputs}${cloudTexture(dialect)}
#endif
`;

export const vertexEnd = ({ output }: Dialect, position = `${output}vPositionW`): string => `
let farShadePosition: vec3f = ${position};
#ifndef FAR_SHADE_PER_PIXEL
${output}vFarShadeTerrain = ${terrainAt('farShadePosition')};
#ifdef FAR_SHADE_OWN_POSITION
${output}vFarShadeCloud = ${cloudAt('farShadePosition')};
#endif
#elif defined(FAR_SHADE_OWN_POSITION)
${output}vFarShadePosition = farShadePosition;
#endif
`;

export const fragmentDeclarations = (dialect: Dialect): string => `${bothStages(dialect)}${cloudTexture(dialect)}
#ifdef FAR_SHADE_PER_PIXEL
${terrainInputs}
#endif
var<private> farShadeTerrainHere: vec4f;
var<private> farShadeCloudHere: f32;

fn farShadeSkyHere() -> f32 {
  return farShadeAmbient(farShade, farShadeTerrainHere);
}

// The share of a near map at a place that lies 0..1 of the way to where the map ends.
fn farShadeMapShare(way: f32) -> f32 {
  return 1.0 - smoothstep(0.85, 1.0, way);
}

// The engine has already faded its map to the share "kept". That is undone, or the hand-over would be a light band.
fn farShadeSunHere(faded: f32, kept: f32, share: f32) -> f32 {
  let map = saturate(1.0 - (1.0 - faded) / max(kept, 0.001));
  let sunlight = farShadeSunlight(farShade, farShadeTerrainHere, farShadeCloudHere, map, share * kept);
  return sunlight + (1.0 - farShade.kill) * (faded - map);
}
`;

export const fragmentStart = ({ input }: Dialect): string => `
#ifndef FAR_SHADE_PER_PIXEL
farShadeTerrainHere = ${input}vFarShadeTerrain;
#elif defined(FAR_SHADE_OWN_POSITION)
farShadeTerrainHere = ${terrainAt(`${input}vFarShadePosition`)};
#else
farShadeTerrainHere = ${terrainAt(`${input}vPositionW`)};
#endif
#ifndef FAR_SHADE_OWN_POSITION
farShadeCloudHere = ${cloudAt(`${input}vPositionW`)};
#elif defined(FAR_SHADE_PER_PIXEL)
farShadeCloudHere = ${cloudAt(`${input}vFarShadePosition`)};
#else
farShadeCloudHere = ${input}vFarShadeCloud;
#endif
`;

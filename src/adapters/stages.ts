import { wgsl } from '../index.js';

/** What differs between the engines' WGSL. Both bind by name, and both have a preprocessor. */
export interface Dialect {
  /** The cloud map's component type. */
  cloudTexel: string;
  /** Defines `farShadeInScene()`: the parameters, for positions as this engine's shaders have them. */
  inScene: string;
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

const textures = ({ cloudTexel, inScene }: Dialect): string => `
var farShadeAtlas: texture_2d_array<u32>;
var farShadeLight: texture_2d_array<u32>;
var farShadeClouds: texture_2d<${cloudTexel}>;
${inScene}
`;

const march = (target: string, position: string): string => `
let farShadePosition: vec3f = ${position};
${target}farShadeTerrainHere = farShadeTerrain(farShadeAtlas, farShadeLight, farShadeInScene(), farShadePosition);
${target}farShadeCloudHere = farShadeCloud(farShadeClouds, farShadeInScene(), farShadePosition);
`;

const varyings = `
#ifndef FAR_SHADE_PER_PIXEL
varying v_farShadeTerrainHere: vec4f;
varying v_farShadeCloudHere: f32;
#elif defined(FAR_SHADE_OWN_POSITION)
varying v_farShadePosition: vec3f;
#endif
`;

/** For a host's own shader: the bindings, and `farShadeTerms(position)`. */
export const termsCode = (dialect: Dialect): string => `${library()}${textures(dialect)}
struct FarShadeTerms {
  hill: f32,
  canopy: f32,
  cloud: f32,
  sky: f32,
}

fn farShadeTerms(position: vec3f) -> FarShadeTerms {
  let params = farShadeInScene();
  let terrain = farShadeTerrain(farShadeAtlas, farShadeLight, params, position);
  return FarShadeTerms(farShadeHill(params, terrain), terrain.z, farShadeCloud(farShadeClouds, params, position), terrain.w);
}
`;

export const vertexDeclarations = (dialect: Dialect): string => `${varyings}${library()}
#ifndef FAR_SHADE_PER_PIXEL
${textures(dialect)}
#endif
`;

export const vertexEnd = ({ output }: Dialect, position = `${output}vPositionW`): string => `
#ifndef FAR_SHADE_PER_PIXEL
${march(`${output}v_`, position)}
#elif defined(FAR_SHADE_OWN_POSITION)
${output}v_farShadePosition = ${position};
#endif
`;

export const fragmentDeclarations = (dialect: Dialect): string => `${varyings}${library()}
#ifdef FAR_SHADE_PER_PIXEL
${textures(dialect)}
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
farShadeTerrainHere = ${input}v_farShadeTerrainHere;
farShadeCloudHere = ${input}v_farShadeCloudHere;
#elif defined(FAR_SHADE_OWN_POSITION)
${march('', `${input}v_farShadePosition`)}
#else
${march('', `${input}vPositionW`)}
#endif
`;

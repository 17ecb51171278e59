import * as stages from '../adapters/stages.js';

export const dialect: stages.Dialect = {
  cloudTexel: 'f32',
  centroid: 'perspective centroid varying',
  output: 'vertexOutputs.',
  input: 'fragmentInputs.',
  // In large-world mode positions count from an origin that moves with each pass. It comes as the sum of two floats.
  inScene: `
uniform farShadeOriginHigh: vec3f;
uniform farShadeOriginLow: vec3f;
fn farShadeInScene() -> FarShadeParams {
  var params = farShade;
  params.eye = (params.eye - uniforms.farShadeOriginHigh) - uniforms.farShadeOriginLow;
  return params;
}`,
};

/** One light's code, up to where its `shadow` is known and not yet used. `$1` is the light's number. */
const LIGHT = String.raw`!var diffuse(\d+): vec4f=light[\s\S]*?(?=aggShadow\+=shadow;)`;

const LIGHT_BUFFER = String.raw`!var<uniform> light(\d+) ?: ?Light\d+;`;
const STANDARD_AMBIENT = String.raw`!\+uniforms\.vAmbientColor`;

const dimLight = `
#ifdef HEMILIGHT$1
shadow *= farShadeSkyHere();
#elif defined(DIRLIGHT$1)
if (uniforms.farShadeTurn$1 >= 0.0) {
  shadow *= uniforms.farShadeTurn$1;
} else {
#ifdef SHADOWCSMUSESHADOWMAXZ$1
#ifdef SHADOWCSMUBO$1
  let reach = cascades$1.viewFrustumZ[SHADOWCSMNUM_CASCADES$1 - 1];
#else
  let reach = uniforms.viewFrustumZ$1[SHADOWCSMNUM_CASCADES$1 - 1];
#endif
  shadow = farShadeSunHere(shadow, 1.0, farShadeMapShare(abs(fragmentInputs.vPositionFromCamera$1.z) / reach));
#elif defined(SHADOWCSM$1)
  shadow = farShadeSunHere(shadow, 1.0, 1.0);
#elif defined(SHADOW$1)
  let inMap = fragmentInputs.vPositionFromLight$1.xy / fragmentInputs.vPositionFromLight$1.w;
  let across = farShadeMapShare(max(abs(inMap.x), abs(inMap.y)));
  let along = 1.0 - smoothstep(0.48, 0.5, abs(fragmentInputs.vDepthMetric$1 - 0.5));
  let kept = 1.0 - computeFallOff(0.0, inMap, light$1.shadowsInfo.w);
  // Most filters let a caster's shadow run on past the far plane, where the map holds no trees.
  shadow = min(farShadeSunHere(shadow, kept, across * along), mix(1.0, shadow, across));
#else
  shadow = farShadeSunHere(1.0, 1.0, 0.0);
#endif
}
#endif
`;

/** In the PBR shader. A mirror's picture is shaded already. */
const dimEnvironment = `
finalAmbient *= farShadeSkyHere();
#if defined(REFLECTION) && !defined(REFLECTIONMAP_PROJECTION) && !defined(REFLECTIONMAP_PLANAR)
finalIrradiance *= farShadeSkyHere();
finalRadianceScaled *= farShadeSkyHere();
#ifdef CLEARCOAT
clearcoatOut.finalClearCoatRadianceScaled *= farShadeSkyHere();
#endif
#if defined(SHEEN) && defined(ENVIRONMENTBRDF)
sheenOut.finalSheenRadianceScaled *= farShadeSkyHere();
#endif
#endif
`;

const whenShaded = (code: string): string => `\n#ifdef FAR_SHADE\n${code}\n#endif\n`;

/** Code by the place where Babylon.js puts it. A key that starts with `!` is a regular expression. */
export function customCode(stage: string, position: string | undefined): Record<string, string> {
  if (stage === 'vertex') {
    return {
      CUSTOM_VERTEX_DEFINITIONS: whenShaded(stages.vertexDeclarations(dialect)),
      CUSTOM_VERTEX_MAIN_END: whenShaded(stages.vertexEnd(dialect, position)),
    };
  }
  return {
    CUSTOM_FRAGMENT_DEFINITIONS: whenShaded(stages.fragmentDeclarations(dialect)),
    CUSTOM_FRAGMENT_BEFORE_LIGHTS: whenShaded(stages.fragmentStart(dialect)),
    [LIGHT_BUFFER]: `$0${whenShaded('#ifdef DIRLIGHT$1\nuniform farShadeTurn$1: f32;\n#endif')}`,
    [LIGHT]: `$0${whenShaded(dimLight)}`,
    [STANDARD_AMBIENT]: `$0${whenShaded('* farShadeSkyHere()')}`,
    CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: whenShaded(dimEnvironment),
  };
}

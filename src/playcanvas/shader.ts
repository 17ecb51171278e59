import type { ShaderOptions } from '../adapters/attachment.js';
import * as stages from '../adapters/stages.js';

export const dialect: stages.Dialect = {
  // Unfilterable, so that a 32-bit float map binds on any device.
  cloudTexel: 'uff',
  centroid: 'varying @interpolate(perspective, centroid)',
  output: 'output.',
  input: '',
  inScene: 'fn farShadeInScene() -> FarShadeParams {\n  return farShade;\n}',
};

/** A change to one of the engine's chunks: `$&` in `code` stands for what `at` matched. */
export interface Patch {
  chunk: string;
  at: RegExp;
  code: string;
}

const dimLight = `
#if LIGHT{i}TYPE == DIRECTIONAL
if (farShadeTurns[{i}] >= 0.0) {
  sunlight *= farShadeTurns[{i}];
} else {
  #ifdef LIGHT{i}CASTSHADOW
    // The engine's own depth, 1 / w, means nothing under an orthographic camera.
    let depth = -(uniform.matrix_view * vec4f(vPositionW, 1.0)).z;
    let share = farShadeMapShare(depth / uniform.light{i}_shadowCascadeDistances.w);
    #ifdef LIGHT{i}_SHADOW_CASCADE_BLEND
      sunlight = farShadeSunHere(shadow, 1.0 - shadowFade, share);
    #else
      sunlight = farShadeSunHere(shadow, 1.0, share);
    #endif
  #else
    sunlight = farShadeSunHere(1.0, 1.0, 0.0);
  #endif
}
#endif
`;

/** A mirror's picture is shaded already. */
const dimReflections = `
#if LIT_REFLECTION_SOURCE != PLANAR
  dReflection = vec4f(dReflection.rgb * farShadeSkyHere(), dReflection.a);
  ccReflection *= farShadeSkyHere();
  sReflection *= farShadeSkyHere();
#endif
`;

/** The `litUser` chunks are left to the host. */
export function patches({ perPixel, position, hasOneTap }: Partial<ShaderOptions>): Patch[] {
  const defines = Object.entries({ PER_PIXEL: perPixel, OWN_POSITION: position, ONE_TAP: hasOneTap })
    .map(([name, isSet]) => (isSet ? `#define FAR_SHADE_${name}\n` : ''))
    .join('');
  const fragmentHead = `${defines}${stages.fragmentDeclarations(dialect)}
var<storage, read> farShadeTurns: array<f32>;
#ifndef VIEWMATRIX
#define VIEWMATRIX
uniform matrix_view: mat4x4f;
#endif
`;
  return [
    { chunk: 'litMainVS', at: /#include "varyingsVS"/, code: `$&\n${defines}${stages.vertexDeclarations(dialect)}` },
    { chunk: 'litMainVS', at: /return output;/, code: `${stages.vertexEnd(dialect, position)}$&` },
    { chunk: 'litMainPS', at: /#include "varyingsPS"/, code: `$&\n${fragmentHead}` },
    { chunk: 'litForwardMainPS', at: /evaluateFrontend\(\);/, code: `${stages.fragmentStart(dialect)}$&` },
    {
      chunk: 'litForwardBackendPS',
      at: /dDiffuseLight = dDiffuseLight \* litArgs_ambient;/,
      code: 'litArgs_ambient *= farShadeSkyHere();\n$&',
    },
    { chunk: 'litForwardBackendPS', at: /addReflection\(dReflDirW, .*;/, code: `$&${dimReflections}` },
    // The map's shadow is held back, so that the darker of the two can win.
    { chunk: 'lightFunctionLightPS', at: /dAtten = dAtten \* shadow;/, code: 'sunlight = shadow;' },
    { chunk: 'lightFunctionLightPS', at: /attenTransmission = attenTransmission \* shadow;/, code: '' },
    { chunk: 'lightFunctionLightPS', at: /var lightColor: vec3f/, code: 'var sunlight = 1.0;\n$&' },
    {
      chunk: 'lightFunctionLightPS',
      at: /#if defined\(STD_PARALLAX_SELF_SHADOW\)/,
      code: `${dimLight}\nlightColor *= sunlight;\n$&`,
    },
  ];
}

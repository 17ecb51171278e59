/** Varyings that each define of a Standard or PBR shader can cost. */
const COSTS: [RegExp, number][] = [
  [/^(NORMAL|MAINUV\d|VERTEXCOLOR|INSTANCESCOLOR|FOG|CLIPPLANE\d?|LOGARITHMICDEPTH|USESPHERICALINVERTEX)$/, 1],
  [/^(DEBUGMODE|CLUSTLIGHT_BATCH|REFLECTIONMAP_(SKYBOX|\w+_FIXED))$/, 1],
  [/^PREPASS_(LOCAL_POSITION|DEPTH|NORMALIZED_VIEW_DEPTH)$/, 1],
  [/^(PREPASS_VELOCITY(_LINEAR)?|SHADOW\d+)$/, 2],
  [/^TANGENT$/, 3],
  [/^SHADOWCSM\d+$/, 7],
];

/**
 * At least as many varyings as Babylon.js itself uses with these defines. Cascades take nine of a default device's
 * sixteen, and a pipeline with too many would spoil every frame.
 */
export function countVaryings(defines: Record<string, unknown>): number {
  // The world position, and `front_facing`.
  let count = 2;
  for (const [name, value] of Object.entries(defines)) {
    if (!value) continue;
    count += COSTS.find(([pattern]) => pattern.test(name))?.[1] ?? 0;
    // A texture with a transform of its own.
    if (defines[`${name}DIRECTUV`] === 0) count++;
  }
  return count;
}

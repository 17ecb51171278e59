// Makes the land on the GPU: a ring of lakes between a massif and an outer range.

// A normal, then a height in metres.
@group(0) @binding(0) var<storage, read_write> samples: array<vec4f>;

fn heightAt(xz: vec2f) -> f32 {
  var at = xz / 1900.0 + 0.2 * vec2f(noise(xz / 1300.0 + 7.3), noise(xz / 1300.0 - 3.1));
  var ridges = 0.0;
  var weight = 1.0;
  for (var octave = 0; octave < 7; octave++) {
    let ridge = pow(max(1.0 - abs(noise(at + 11.4)), 0.001), 2.0);
    ridges += weight * ridge;
    // Detail gathers on ridges and leaves valleys smooth, as erosion would.
    weight *= mix(0.25, 0.52, ridge);
    at = mat2x2f(1.6, 1.2, -1.2, 1.6) * at;
  }
  let fromValley = (length(xz) - 1900.0 + 350.0 * noise(xz / 1500.0)) / 1150.0;
  // Water lies at 0.
  return max(0.0, (ridges + 0.35) * (75.0 + 480.0 * (1.0 - exp(-fromValley * fromValley))) - 95.0);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (max(id.x, id.y) <= CELLS) {
    let spacing = SIZE / f32(CELLS);
    let xz = vec2f(id.xy) * spacing - SIZE / 2.0;
    let height = heightAt(xz);
    let beside = vec2f(heightAt(xz + vec2f(spacing, 0)), heightAt(xz + vec2f(0, spacing)));
    samples[id.y * (CELLS + 1) + id.x] = vec4f(normalize(vec3f(height - beside, spacing).xzy), height);
  }
}

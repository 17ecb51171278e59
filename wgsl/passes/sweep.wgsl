// uses sweep-line.wgsl
// Finds, along each line, the caster whose shadow is highest at each step: a prefix scan. Where there are two layers
// of workgroups, the first sweeps the finest level's crowns, which take longer.
//
// A level's lines are dispatched in 2^level rows, so that all levels share one binding.
//
// Neighbouring threads load and store neighbouring steps, so that they share cache lines. In between, each scans a run
// of steps in workgroup memory.

const SWEEP_LINES = 2u;
const SEGMENTS = 64u;
// Steps for each thread: two `Four`s.
const RUN = 8u;
// Of 255. A crown shows through the shadow of a taller one if it is this much more opaque, or wholly opaque.
const OPACITY_STEP = 64u;

var<workgroup> casters: array<Caster, SWEEP_LINES * SEGMENTS * (RUN + 1u)>;
var<workgroup> leaders: array<Caster, 2u * SWEEP_LINES * SEGMENTS>;
var<workgroup> seeds: array<Caster, 2u * SWEEP_LINES>;
// The most light, of 255, that any of the highest crowns so far lets through.
var<workgroup> faintest: atomic<u32>;
var<workgroup> nextLeast: u32;

// A gap after each run keeps the threads out of one another's memory banks.
fn slotOf(line: Line, index: u32) -> u32 {
  return (index + index / RUN) * SWEEP_LINES + line.row % SWEEP_LINES;
}

fn storeStep(line: Line, step: f32, ground: f32, caster: Caster, least: u32) {
  let texel = vec2i(crossingAt(line, step).x, i32(line.row));
  let shadow = shadowOf(line, caster, step);
  if (!line.crowns) {
    let seed = seeds[2u * (line.row % SWEEP_LINES) + u32(step >= line.lap)];
    let best = select(vec2f(shadow, caster.step), vec2f(shadowOf(line, seed, step), seed.step), shadowOf(line, seed, step) > shadow);
    let root = sqrt(max(step - best.y, 0.0) * (line.metresPerStep / params.distanceUnit));
    textureStore(light, texel, line.level, vec4u((u32(clamp(2.0 * best.x, 0.0, 1048575.0)) << 12u) | u32(min(root + 0.5, 4095.0))));
    return;
  }
  // The shadow's height over the ground in 64ths of a metre, then the opacity of the densest crown that casts it.
  var word = 0u;
  if (ground > 0.0 && shadow > ground) {
    let opacity = u32(fract(caster.step) / OPACITY_UNIT);
    if (opacity < 255u) {
      atomicMax(&faintest, 255u - opacity);
    }
    word = u32(min((shadow - ground) * params.heightStep * 64.0, 16e6)) << 8u;
    if (least > 0u) {
      word = textureLoad(light, texel, i32(params.levels)).x;
    }
    word = max(word, (word & ~255u) | opacity);
  } else if (least > 0u) {
    return;
  }
  textureStore(light, texel, i32(params.levels), vec4u(word));
}

// Sweeps the casters that are at least this opaque.
fn sweep(line: Line, lane: vec2u, least: u32) {
  let mine = lane.y * SWEEP_LINES + lane.x;
  var carried = NO_CASTER;
  for (var chunk = 0.0; chunk < params.cells; chunk += f32(SEGMENTS * RUN)) {
    let steps = chunk + f32(lane.y) + f32(SEGMENTS) * vec4f(0.0, 1.0, 2.0, 3.0);
    let fours = array(fourAt(line, steps, least), fourAt(line, steps + f32(4u * SEGMENTS), least));
    for (var turn = 0u; turn < RUN; turn++) {
      casters[slotOf(line, lane.y + turn * SEGMENTS)] = Caster(fours[turn / 4u].codes[turn % 4u], fours[turn / 4u].steps[turn % 4u]);
    }
    workgroupBarrier();

    let first = chunk + f32(lane.y * RUN);
    let last = first + f32(RUN - 1u);
    var leader = NO_CASTER;
    for (var turn = 0u; turn < RUN; turn++) {
      let slot = slotOf(line, lane.y * RUN) + turn * SWEEP_LINES;
      leader = higher(line, leader, casters[slot], first + f32(turn));
      casters[slot] = leader;
    }
    // The two halves of `leaders` take turns, so that one barrier a round is enough.
    var half = 0u;
    for (var span = SWEEP_LINES; span < SWEEP_LINES * SEGMENTS; span *= 2u) {
      leaders[half + mine] = leader;
      workgroupBarrier();
      if (mine >= span) {
        leader = higher(line, leaders[half + mine - span], leader, last);
      }
      half ^= SWEEP_LINES * SEGMENTS;
    }
    leaders[half + mine] = higher(line, carried, leader, last);
    workgroupBarrier();

    for (var turn = 0u; turn < RUN; turn++) {
      let index = lane.y + turn * SEGMENTS;
      let step = chunk + f32(index);
      var before = carried;
      if (index >= RUN) {
        before = leaders[half + (index / RUN - 1u) * SWEEP_LINES + lane.x];
      }
      if (step < params.cells) {
        storeStep(line, step, fours[turn / 4u].grounds[turn % 4u], higher(line, before, casters[slotOf(line, index)], step), least);
      }
    }
    carried = leaders[half + (SEGMENTS - 1u) * SWEEP_LINES + lane.x];
    workgroupBarrier();
  }
}

@compute @workgroup_size(SWEEP_LINES, SEGMENTS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) size: vec3u, @builtin(local_invocation_id) lane: vec3u) {
  let crowns = group.z + 1u < size.z;
  let line = lineOf((group.y * size.x + group.x) * SWEEP_LINES + lane.x, i32(firstTrailingBit(size.y)), crowns);
  if (lane.y < 2u) {
    var seed = NO_CASTER;
    if (!line.crowns && line.level + 1 < i32(params.levels)) {
      seed = seedOf(line, f32(lane.y) * line.lap);
    }
    seeds[2u * lane.x + lane.y] = seed;
  }
  // A faint tall crown must not lighten a dense low one's shadow, so lines that have one are swept again without it.
  var least = 0u;
  loop {
    sweep(line, lane.xy, least);
    if (!crowns) {
      return;
    }
    if (all(lane == vec3u())) {
      let clear = atomicExchange(&faintest, 0u);
      nextLeast = select(0u, min(255u - clear + OPACITY_STEP, 255u), clear > 0u);
    }
    let next = workgroupUniformLoad(&nextLeast);
    if (next <= least) {
      return;
    }
    least = next;
  }
}

fn gradientAt(corner: vec2f) -> vec2f {
  let cell = bitcast<vec2u>(vec2i(corner));
  var bits = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u);
  bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
  return unpack2x16snorm(bits ^ (bits >> 13u));
}

// Gradient noise, within about ±1, with one hill to a unit.
fn noise(at: vec2f) -> f32 {
  let corner = floor(at);
  let within = at - corner;
  let share = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
  let west = vec2f(dot(gradientAt(corner), within), dot(gradientAt(corner + vec2f(0, 1)), within - vec2f(0, 1)));
  let east = vec2f(dot(gradientAt(corner + vec2f(1, 0)), within - vec2f(1, 0)), dot(gradientAt(corner + 1.0), within - 1.0));
  let rows = mix(west, east, share.x);
  return 1.8 * mix(rows.x, rows.y, share.y);
}

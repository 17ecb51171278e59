export function generateShaders() {}

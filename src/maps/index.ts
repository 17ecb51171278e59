export { type ElevationLoader, type ElevationTilesOptions, elevationTiles } from './elevation-tiles.js';
export { createPlace, type Geographic, type GroundPoint, type Place, type PlaceOptions, towardSun } from './place.js';
export type { QuadtreeOptions, Square, TileRequest } from './quadtree.js';
export {
  type LoadedTile,
  type LoadTile,
  type StreamOptions,
  type StreamProgress,
  streamTerrain,
  type TerrainStream,
} from './stream.js';

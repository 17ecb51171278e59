import { DEGREE, EQUATOR_RADIUS, SQUASH } from '../maps/wgs84.js';
import type { Raster } from './raster.js';

/** A grid in its file's own units. */
export interface Placement {
  stepX: number;
  stepY: number;
  centreX: number;
  centreY: number;
}

/** Metres east and north that a cell spans at this latitude. */
export function degreesToMetres(stepX: number, stepY: number, latitude: number): Raster['cellSize'] {
  if (!(Math.abs(latitude) < 90)) return `it says that it is in degrees, but its centre is at latitude ${latitude}`;
  const squeeze = 1 - (1 - SQUASH) * Math.sin(latitude * DEGREE) ** 2;
  const east = (EQUATOR_RADIUS * Math.cos(latitude * DEGREE)) / Math.sqrt(squeeze);
  const north = (EQUATOR_RADIUS * SQUASH) / squeeze ** 1.5;
  return [stepX * DEGREE * east, stepY * DEGREE * north];
}

/**
 * For a file that names no unit. Cells under 0.1 at coordinates that fit the globe are degrees, unless they are whole
 * thousandths: then they may as well be the millimetres of a small survey.
 */
export function unnamedUnitToMetres({ stepX, stepY, centreX, centreY }: Placement): Raster['cellSize'] {
  const fitsGlobe = centreX >= -180 && centreX <= 360 && Math.abs(centreY) < 90;
  if (!fitsGlobe || stepX >= 0.1) return [stepX, stepY];
  const metres = degreesToMetres(stepX, stepY, centreY) as [number, number];
  const thousandths = stepX * 1000;
  if (Math.abs(thousandths / Math.round(thousandths) - 1) < 1e-6) {
    return `its cells of ${stepX} may be metres, or degrees, which would be [${metres.map((m) => m.toFixed(2)).join(', ')}] m`;
  }
  return metres;
}

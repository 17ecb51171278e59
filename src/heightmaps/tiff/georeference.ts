import type { GeoTIFFImage } from 'geotiff';
import { EQUATOR_RADIUS } from '../../maps/wgs84.js';
import { degreesToMetres, type Placement, unnamedUnitToMetres } from '../cell-size.js';
import { MissingOptionError } from '../options.js';
import { METRES_PER, NO_CELL_SIZE, type Raster } from '../raster.js';
import { unitOfSystem } from './epsg-feet.js';

type GeoKeys = NonNullable<ReturnType<GeoTIFFImage['getGeoKeys']>>;

const USER_DEFINED = 32767;
const [PROJECTED, GEOGRAPHIC] = [1, 2];
/** Metres, by EPSG's unit codes. The last three are feet of old national grids. */
const LINEAR_UNITS: Record<number, number> = {
  9001: 1,
  9002: METRES_PER.ft,
  9003: METRES_PER['us-ft'],
  9036: 1000,
  9005: 0.3047972654,
  9041: 0.3047994715,
  9094: 0.3047997102,
};
/** Degrees, by EPSG's unit codes: the radian, the arc minute, the arc second and the grad. */
const ANGULAR_UNITS: Record<number, number> = { 9101: 180 / Math.PI, 9103: 1 / 60, 9104: 1 / 3600, 9105: 0.9 };
/** Metres, by the names that GDAL's band metadata gets. */
const UNIT_NAMES: [RegExp, number][] = [
  [/^(m|met(er|re)s?)$/i, 1],
  [/^(us.*f(oo|ee)?t|f(oo|ee)?t.*us)$/i, METRES_PER['us-ft']],
  [/^(international )?f(oo|ee)?t$/i, METRES_PER.ft],
  [/^(km|kilomet(er|re)s?)$/i, 1000],
  [/^(dm|decimet(er|re)s?)$/i, 0.1],
  [/^(cm|centimet(er|re)s?)$/i, 0.01],
  [/^(mm|millimet(er|re)s?)$/i, 0.001],
];
const WORLD_MERCATORS = [3395, 3785, 3857];
const PLATE_CARREES = [4087, 32662, 32663];

/** A TIFF's placement, with the signs and turn of its axes. */
export interface Georeference extends Placement {
  southFirst: boolean;
  eastFirst: boolean;
  rotated: boolean;
}

export function findGeoreference(image: GeoTIFFImage): Georeference | undefined {
  const scale = image.fileDirectory.getValue('ModelPixelScale');
  const [column = 0, row = 0, , x = Number.NaN, y = Number.NaN] = image.fileDirectory.getValue('ModelTiepoint') ?? [];
  const matrix = scale
    ? [scale[0], 0, 0, x - column * scale[0], 0, -scale[1], 0, y + row * scale[1]]
    : image.fileDirectory.getValue('ModelTransformation');
  if (!matrix) return undefined;
  const [xByColumn, xByRow, , left, yByColumn, yByRow, , top] = matrix;
  // Coordinates are of a pixel's corner, or of its centre under "pixel is point".
  const inset = image.getGeoKeys()?.GTRasterTypeGeoKey === 2 ? 1 : 0;
  const [columns, rows] = [(image.getWidth() - inset) / 2, (image.getHeight() - inset) / 2];
  return {
    stepX: Math.hypot(xByColumn, yByColumn),
    stepY: Math.hypot(xByRow, yByRow),
    centreX: left + columns * xByColumn + rows * xByRow,
    centreY: top + columns * yByColumn + rows * yByRow,
    southFirst: yByRow > 0,
    eastFirst: xByColumn < 0,
    rotated: Math.abs(xByRow) + Math.abs(yByColumn) > 0.001 * Math.abs(xByColumn),
  };
}

function isGeographic(keys: GeoKeys): boolean {
  const model = keys.GTModelTypeGeoKey;
  // ArcGIS calls the model of some projections user-defined, and names the geographic system beneath them.
  const projected = model === PROJECTED || keys.ProjectedCSTypeGeoKey || keys.PCSCitationGeoKey;
  return model === GEOGRAPHIC || (!projected && !!keys.GeographicTypeGeoKey);
}

/** Metres in a unit of a projected file's x and y. NaN for a unit that is not known here. */
function groundUnit(keys: GeoKeys): number | undefined {
  const [unit, system] = [keys.ProjLinearUnitsGeoKey, keys.ProjectedCSTypeGeoKey];
  if (isGeographic(keys)) return undefined;
  if (unit) return LINEAR_UNITS[unit] ?? keys.ProjLinearUnitSizeGeoKey ?? Number.NaN;
  return system ? unitOfSystem(system) : undefined;
}

/** Ground metres in a map metre, east and north. World maps stretch; local projections are true to a few in a thousand. */
function mapScale(keys: GeoKeys, northing: number): [number, number] {
  const system = keys.ProjectedCSTypeGeoKey;
  const method = keys.ProjCoordTransGeoKey;
  const citations = `${keys.GTCitationGeoKey} ${keys.PCSCitationGeoKey}`;
  const trueAt =
    Math.cos(((keys.ProjStdParallel1GeoKey ?? 0) * Math.PI) / 180) * (keys.ProjScaleAtNatOriginGeoKey ?? 1);
  const angle = (northing - (keys.ProjFalseNorthingGeoKey ?? 0)) / EQUATOR_RADIUS;
  if (WORLD_MERCATORS.includes(system) || method === 7 || /(pseudo|web|google.maps).mercator/i.test(citations)) {
    const scale = 1 / (trueAt * Math.cosh(angle / trueAt));
    return [scale, scale];
  }
  // Without an ellipsoid's size, the latitude of a plate carrée on another planet would be wrong.
  const radius = keys.GeogSemiMajorAxisGeoKey ?? EQUATOR_RADIUS;
  if (PLATE_CARREES.includes(system) || method === 17) return [Math.cos((angle * EQUATOR_RADIUS) / radius) / trueAt, 1];
  return [1, 1];
}

export function findCellSize(keys: GeoKeys, place: Georeference | undefined): Raster['cellSize'] {
  if (!place) return NO_CELL_SIZE;
  if (place.rotated)
    return 'its rows do not run west to east. Turn it north up with gdalwarp, or to take it as it lies';
  const { stepX, stepY, centreY } = place;
  const unit = groundUnit(keys);
  let metres: Raster['cellSize'];
  if (isGeographic(keys)) {
    const degrees = ANGULAR_UNITS[keys.GeogAngularUnitsGeoKey] ?? 1;
    const planet = (keys.GeogSemiMajorAxisGeoKey ?? EQUATOR_RADIUS) / EQUATOR_RADIUS;
    metres = degreesToMetres(stepX * degrees * planet, stepY * degrees * planet, centreY * degrees);
  } else if (unit === undefined) {
    metres = unnamedUnitToMetres(place);
  } else {
    const [east, north] = mapScale(keys, centreY * unit);
    metres = [stepX * unit * east, stepY * unit * north];
  }
  const usable = typeof metres === 'string' || metres.every((side) => side > 0 && Number.isFinite(side));
  return usable ? metres : `its cells of ${stepX} by ${stepY} are in no known unit or place`;
}

/** Metres in a unit of height. Where a file names none it is the ground's unit, as it is to GDAL's and Esri's tools. */
export function findHeightUnit(keys: GeoKeys, bandUnit = ''): number {
  const named = UNIT_NAMES.find(([pattern]) => pattern.test(bandUnit.trim()));
  if (named) return named[1];
  const [unit, system] = [keys.VerticalUnitsGeoKey, keys.VerticalCSTypeGeoKey];
  if (unit && unit !== USER_DEFINED) {
    if (unit in LINEAR_UNITS) return LINEAR_UNITS[unit];
    throw new MissingOptionError(['heightUnit'], `its heights are in the unknown unit ${unit}: give \`heightUnit\``);
  }
  if (system && system !== USER_DEFINED) return unitOfSystem(system);
  const ground = groundUnit(keys) ?? 1;
  return Math.abs(ground - METRES_PER.ft) < 0.001 ? ground : 1;
}

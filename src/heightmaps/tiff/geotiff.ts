import type { GeoTIFFImage } from 'geotiff';
import { decoding, loadGeotiff } from '../decoders.js';
import { readPixels } from '../pixels.js';
import { clearNoData, floatScale, METRES_PER, type Raster, truncated } from '../raster.js';
import type { ReadOptions } from '../types.js';
import { readBand } from './blocks.js';
import { findCellSize, findGeoreference, findHeightUnit, type Georeference } from './georeference.js';

/** Bits of NewSubfileType. */
const [OVERVIEW, MASK] = [1, 4];
const RGB = 2;
const [UNSIGNED, FLOAT] = [1, 3];
/** A damaged list of images can be a loop. A pyramid with masks has about 30. */
const MOST_IMAGES = 64;

/** The full-resolution image, and the mask in which GDAL may keep its no-data. */
async function findImages(file: Uint8Array): Promise<{ image: GeoTIFFImage; mask?: GeoTIFFImage }> {
  const { GeoTIFF } = await loadGeotiff();
  // Slices on demand, since `fromArrayBuffer` would need a copy of a file that is a view into a larger buffer.
  const source = {
    fetch: async ([{ offset, length }]: { offset: number; length: number }[]) => {
      // geotiff asks for a few kilobytes more than it needs, and allocates whatever a damaged tag claims.
      if (offset >= file.length || length > file.length + 4096) throw new Error('a tag lies past the end of the file');
      return [file.slice(offset, offset + length).buffer];
    },
  };
  const images = await decoding(async () => {
    const tiff = await GeoTIFF.fromSource(source as never);
    // Tags that geotiff defers are later read as little-endian, whatever the file is.
    tiff.parser.eager = true;
    const found = [await tiff.getImage(0)];
    while (found.length < MOST_IMAGES && found[found.length - 1].fileDirectory.nextIFDByteOffset) {
      found.push(await tiff.getImage(found.length));
    }
    return found;
  });
  const ofKind = (kind: number): GeoTIFFImage | undefined =>
    images.find((image) => ((image.fileDirectory.getValue('NewSubfileType') ?? 0) & (OVERVIEW | MASK)) === kind);
  const image = ofKind(0) ?? images[0];
  const mask = ofKind(MASK);
  return {
    image,
    mask: mask?.getWidth() === image.getWidth() && mask.getHeight() === image.getHeight() ? mask : undefined,
  };
}

async function readColours(image: GeoTIFFImage, file: Uint8Array, options: ReadOptions): Promise<Raster> {
  const [width, height] = [image.getWidth(), image.getHeight()];
  let data: Uint16Array | undefined;
  for (let band = 0; band < 3; band++) {
    const values = await readBand(image, file, band);
    data ??= new Uint16Array(3 * values.length);
    for (let i = 0; i < values.length; i++) data[3 * i + band] = values[i];
  }
  return readPixels({ width, height, channels: 3, max: 2 ** image.getBitsPerSample() - 1, data: data ?? [] }, options);
}

async function readHeights(
  image: GeoTIFFImage,
  file: Uint8Array,
  placed: boolean,
  options: ReadOptions,
): Promise<Omit<Raster, 'cellSize'>> {
  const values = await readBand(image, file, 0);
  const noData = image.fileDirectory.getValue('GDAL_NODATA');
  clearNoData(values, noData ? Number.parseFloat(noData) : undefined);

  const band = (await decoding(() => image.getGDALMetadata(0))) ?? {};
  const [scale, offset] = [Number(band.SCALE ?? 1), Number(band.OFFSET ?? 0)];
  if (!Number.isFinite(scale + offset)) throw truncated(`its scale and offset are ${band.SCALE} and ${band.OFFSET}`);
  const unit = options.heightUnit
    ? METRES_PER[options.heightUnit]
    : findHeightUnit(image.getGeoKeys() ?? {}, band.UNITTYPE as string | undefined);

  const format = image.getSampleFormat();
  const shares = format === FLOAT ? floatScale(values).fullScale : undefined;
  const fullScale = format === UNSIGNED ? 2 ** image.getBitsPerSample() - 1 : shares;
  // A paint program's TIFF is a grey picture like any PNG. One that is on a map, or has a scale, holds real heights.
  const stated = placed || !fullScale || band.SCALE !== undefined || options.heightUnit;
  const toMetres = stated ? { scale: scale * unit, base: offset * unit } : undefined;
  return { width: image.getWidth(), height: image.getHeight(), values, toMetres, fullScale };
}

function turnNorthUp({ values, width }: Omit<Raster, 'cellSize'>, { southFirst, eastFirst }: Georeference): void {
  // Reversing the whole grid mirrors it both ways.
  if (southFirst) values.reverse();
  if (southFirst !== eastFirst)
    for (let at = 0; at < values.length; at += width) values.subarray(at, at + width).reverse();
}

export async function readGeoTiff(file: Uint8Array, options: ReadOptions): Promise<Raster> {
  const { image, mask } = await findImages(file);
  const [keys, place] = await decoding(() => [image.getGeoKeys() ?? {}, findGeoreference(image)] as const);
  const coloured =
    image.fileDirectory.getValue('PhotometricInterpretation') === RGB &&
    image.getSamplesPerPixel() >= 3 &&
    image.getSampleFormat() === UNSIGNED &&
    image.getBitsPerSample() <= 16;
  const raster = await (coloured ? readColours(image, file, options) : readHeights(image, file, !!place, options));
  if (mask) {
    const valid = await readBand(mask, file, 0);
    for (let i = 0; i < valid.length; i++) if (!valid[i]) raster.values[i] = Number.NaN;
  }
  if (place && !place.rotated) turnNorthUp(raster, place);
  return { ...raster, cellSize: findCellSize(keys, place) };
}

// Vitest's global setup: a tile server on this machine that misbehaves as each address's query tells it to.
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { encode } from 'fast-png';
import { lands, latitudeOf, longitudeOf } from './world.ts';

function drawTile(z, x, y, { side = 256, encoding = 'terrarium', land = 'waves', alpha, fill, gamma }) {
  const width = Number(side);
  const channels = alpha ? 4 : 3;
  const data = new Uint8Array(width * width * channels);
  for (let row = 0, at = 0; row < width; row++) {
    const latitude = latitudeOf(z, y + (row + 0.5) / width);
    for (let column = 0; column < width; column++, at += channels) {
      const height = lands[land](latitude, longitudeOf(z, x + (column + 0.5) / width));
      const exact = encoding === 'terrarium' ? (height + 32768) * 256 : (height + 10000) * 10;
      const colour = fill ? Number(fill) : Math.round(exact);
      data[at] = colour >> 16;
      data[at + 1] = colour >> 8;
      data[at + 2] = colour;
      if (alpha) data[at + 3] = column + row;
    }
  }
  const png = Buffer.from(encode({ width, height: width, data, channels }, { zlib: { level: 0 } }));
  return gamma ? withLinearGamma(png) : png;
}

function withLinearGamma(png) {
  const chunk = Buffer.from('\0\0\0\x04gAMA\0\x01\x86\xa0\0\0\0\0', 'latin1');
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 12)), 12);
  const afterHeader = 33;
  return Buffer.concat([png.subarray(0, afterHeader), chunk, png.subarray(afterHeader)]);
}

/** `/NAME/z/x/y.png?…` is a tile, and `/NAME` tells what has been asked under that name. */
export default async function setup(project) {
  const logs = new Map();
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://localhost');
    const query = Object.fromEntries(url.searchParams);
    const [name, ...numbers] = url.pathname.slice(1).replace('.png', '').split('/');
    const log = logs.get(name) ?? { asked: [], open: 0, mostOpen: 0, aborted: 0 };
    logs.set(name, log);
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('cache-control', 'no-store');
    if (numbers.length === 0) return response.end(JSON.stringify(log));

    const [z, x, y] = numbers.map(Number);
    const tile = numbers.join('/');
    const fault = query.faults?.split(',')[log.asked.filter((other) => other === tile).length] ?? query.always;
    log.asked.push(tile);
    log.mostOpen = Math.max(log.mostOpen, ++log.open);
    response.on('close', () => {
      log.open--;
      if (!response.writableEnded) log.aborted++;
    });
    await sleep(Number(query.delay ?? 0));
    if (fault === 'hang') return;
    if (fault === 'page') return response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html>');
    if (Number(fault)) return response.writeHead(Number(fault)).end();
    if (x < 0 || y < 0 || Math.max(x, y) >= 2 ** z) return response.writeHead(400).end();
    if (longitudeOf(z, x) >= Number(query.endsAt)) return response.writeHead(404).end('no such tile');
    const png = drawTile(z, x, y, query);
    response.writeHead(200, { 'content-type': 'image/png', 'content-length': png.length });
    if (fault === 'cut') return response.write(png.subarray(0, png.length / 2), () => response.destroy());
    response.end(png);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  project.provide('tileServer', `http://127.0.0.1:${server.address().port}`);
  return () => {
    server.closeAllConnections();
    server.close();
  };
}

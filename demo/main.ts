import { generatedLand } from './land/generate.js';
import { generateInWorkers } from './land/workers.js';
import { Brush } from './page/brush.js';
import { Clock } from './page/clock.js';
import { byId, showMessage, showProgress, showStill } from './page/dom.js';
import { fromHash, toHash } from './page/link.js';
import { ModeSwitch } from './page/modes.js';
import { acceptFiles, openFile } from './page/open-file.js';
import { openServer } from './page/open-server.js';
import { createPanel } from './page/panel.js';
import { Steering } from './page/steering.js';
import { Viewer } from './page/viewer.js';
import { poseOf, type Visit } from './scene/viewpoints.js';
import { createCamera, type Settings } from './scene/world.js';

const canvas = byId<HTMLCanvasElement>('view');
const camera = createCamera();
const mountains = generatedLand(generateInWorkers());
const settings: Settings = { ...fromHash(location.hash), land: mountains };

const first = await openViewer('This browser offers no WebGPU, so here is a picture of the demo.');
if (first) run(first);

/** Where no viewer can be had, shows a picture and the reason. */
async function openViewer(withoutGpu: string): Promise<Viewer | undefined> {
  try {
    const viewer = await Viewer.open(canvas, camera, settings);
    if (viewer) return viewer;
    showStill(withoutGpu);
  } catch (error) {
    showStill(`WebGPU would not start: ${(error as Error).message}`);
  }
}

function run(viewer: Viewer): void {
  const steering = new Steering(camera, canvas, () => viewer.world.quadtree);
  const brush = new Brush(camera, canvas, () => viewer.world.quadtree);
  const clock = new Clock(settings, () => viewer.invalidate());
  const modes = new ModeSwitch(settings, changed);
  const refreshPanel = createPanel(settings, steering, brush, {
    onChange: changed,
    goTo: ({ pose, hours }) => arrive({ land: mountains, pose }, hours),
    openServer: (server) => visit(openServer(server)),
    canShare: () => settings.land === mountains,
    share,
  });
  acceptFiles((file) => visit(openFile(file)));
  addEventListener('resize', () => viewer.resize());
  addEventListener('hashchange', followLink);
  followLink();
  if (viewer.onSoftware) showMessage('No GPU was found, so the demo runs in software, at low detail.', 20);

  let lost = false;
  let then = performance.now();
  watchDevice();
  requestAnimationFrame(frame);

  async function frame(now: number): Promise<void> {
    requestAnimationFrame(frame);
    const seconds = Math.min(Math.max(now - then, 0) / 1000, 0.25);
    then = now;
    if (lost) return;
    if (steering.update(seconds)) viewer.invalidate();
    clock.update(seconds);
    brush.update(seconds);

    const { mode } = settings;
    const drawn = viewer.frame(now / 1000);
    const { missing } = viewer.world.quadtree;
    byId('tiles').hidden = missing === 0;
    byId('tiles').textContent = `Loading terrain: ${missing} to go`;
    canvas.ariaBusy = String(viewer.busy);
    const costs = await drawn;
    if (costs) modes.record(mode, costs);
  }

  function changed(): void {
    viewer.invalidate();
    modes.select(settings.mode);
    refreshPanel();
  }

  function arrive({ land, pose }: Visit, hours = settings.hours): void {
    settings.land = land;
    steering.jumpTo(pose);
    clock.set(hours);
    changed();
  }

  /** Until the visitor's terrain has been read whole, the world stays as it is. */
  function visit(opening: Promise<Visit | undefined>): void {
    showMessage('');
    opening.then(
      (opened) => opened && arrive(opened),
      (error: Error) => showMessage(error.message),
    );
  }

  function followLink(): void {
    const { pose, hours, mode, view } = fromHash(location.hash);
    Object.assign(settings, { mode, view });
    arrive({ land: mountains, pose }, hours);
  }

  async function share(): Promise<void> {
    history.replaceState(null, '', toHash({ ...settings, pose: poseOf(camera) }));
    await navigator.clipboard.writeText(location.href).then(
      () => showMessage('The link is copied.', 5),
      () => showMessage('The link is in the address bar.', 5),
    );
  }

  /** A lost device takes far-shade's atlas with it. A new viewer streams the same land into a new one. */
  async function watchDevice(): Promise<void> {
    await viewer.device.lost;
    lost = true;
    canvas.ariaBusy = 'true';
    showProgress('The GPU was reset. Starting again…');
    viewer.dispose();
    const next = await openViewer('The GPU stopped and did not come back. Reload the page to try again.');
    showProgress('');
    if (!next) return;
    viewer = next;
    lost = false;
    watchDevice();
  }
}

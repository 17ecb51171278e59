import { GUI } from 'three/addons/libs/lil-gui.module.min.js';
import { VIEWPOINTS, type Viewpoint } from '../scene/viewpoints.js';
import type { Settings } from '../scene/world.js';
import type { Brush } from './brush.js';
import { byId } from './dom.js';
import type { Server } from './open-server.js';
import type { Steering } from './steering.js';

const VIEW_NAMES: Record<string, Settings['view']> = {
  'The picture': 'picture',
  'Atlas: heights': 'heights',
  'Atlas: canopy': 'cover',
  'Atlas: written': 'written',
  'Atlas: levels': 'levels',
  'Term: hills': 'hill',
  'Term: trees': 'canopy',
  'Term: clouds': 'cloud',
  'Term: sky': 'sky',
};

export interface PanelActions {
  onChange(): void;
  goTo(viewpoint: Viewpoint): void;
  openServer(server: Server): void;
  canShare(): boolean;
  share(): void;
}

/** Everything but the clock and the shadow switch. Returns a function that brings it into line with the settings. */
export function createPanel(settings: Settings, steering: Steering, brush: Brush, actions: PanelActions): () => void {
  const gui = new GUI({ title: 'Explore' }).onChange(actions.onChange);
  if (innerWidth < 720) gui.close();
  const button = (folder: GUI, name: string, action: () => void) => folder.add({ action }, 'action').name(name);

  const trip = { to: null as Viewpoint | null };
  const places = gui.add(trip, 'to', { 'Choose a place': null, ...VIEWPOINTS }).name('Go to');
  places.onChange((viewpoint) => {
    if (viewpoint) actions.goTo(viewpoint);
    trip.to = null;
  });
  gui.add(steering, 'style', { Orbit: 'orbit', Fly: 'fly' } as const).name('Camera');
  gui
    .add(brush, 'tool', { Off: 'off', 'Raise a hill': 'raise', 'Fell trees': 'fell' } as const)
    .name('Brush')
    .onChange((tool) => {
      steering.leaveDrags(tool !== 'off');
      byId('view').classList.toggle('brushing', tool !== 'off');
    });
  const view = gui.add(settings, 'view', VIEW_NAMES).name('Show');
  const share = button(gui, 'Copy a link to this view', actions.share);

  const own = gui.addFolder('Your own terrain').close();
  button(own, 'Open a heightmap…', () => byId('file').click());
  const server: Server = { url: '', encoding: 'terrarium', maxZoom: 12, place: '45.98, 7.66' };
  const address = own.add(server, 'url').name('Tile server');
  address.domElement.querySelector('input')?.setAttribute('placeholder', '…/{z}/{x}/{y}.png');
  own.add(server, 'encoding', { Terrarium: 'terrarium', 'Terrain-RGB': 'terrain-rgb' } as const).name('Encoding');
  own.add(server, 'maxZoom', 8, 16, 1).name('Finest zoom');
  own.add(server, 'place').name('Lat, lon');
  button(own, 'Load from the server', () => actions.openServer(server));

  return () => {
    view.enable(settings.mode === 'far-shade' || settings.mode === 'baseline').updateDisplay();
    // A link cannot carry the visitor's file, nor should it carry their server's key.
    share.enable(actions.canShare());
  };
}

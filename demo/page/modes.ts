import type { ShadowMode } from '../scene/shadows.js';
import type { Settings } from '../scene/world.js';
import { byId } from './dom.js';

/** What one frame took: milliseconds, where the browser tells them, and the bytes that its shadows hold. */
export interface Costs {
  gpu?: number;
  mainThread: number;
  memory: number;
}

const NAMES: Record<ShadowMode, string> = {
  'far-shade': 'far-shade',
  baseline: 'Eight taps',
  cascades: 'three.js cascades',
  none: 'No shadows',
};
/** Frames of which the median is shown. It leaves out the ones that compile shaders. */
const FRAMES = 41;

/** The switch between the ways of casting shadows, with what each cost when it was last on. */
export class ModeSwitch {
  private readonly cards = new Map<ShadowMode, { card: Element; frames: Costs[]; shownAt: number }>();

  constructor(settings: Settings, onChange: () => void) {
    for (const [mode, name] of Object.entries(NAMES) as [ShadowMode, string][]) {
      const card = document.importNode(byId<HTMLTemplateElement>('mode').content, true).children[0];
      const [radio, title] = card.children as unknown as [HTMLInputElement, HTMLElement];
      title.textContent = name;
      radio.value = mode;
      radio.addEventListener('change', () => {
        settings.mode = mode;
        onChange();
      });
      byId('modes').append(card);
      this.cards.set(mode, { card, frames: [], shownAt: -Infinity });
    }
  }

  select(mode: ShadowMode): void {
    for (const radio of byId('modes').querySelectorAll('input')) radio.checked = radio.value === mode;
  }

  record(mode: ShadowMode, costs: Costs): void {
    const entry = this.cards.get(mode);
    if (!entry) return;
    entry.frames = [...entry.frames.slice(1 - FRAMES), costs];
    if (performance.now() < entry.shownAt + 300) return;
    entry.shownAt = performance.now();

    const median = (cost: 'gpu' | 'mainThread'): string => {
      const times = entry.frames.flatMap((frame) => frame[cost] ?? []).sort((a, b) => a - b);
      const time = times[(times.length - 1) >> 1];
      return time === undefined ? 'unknown' : `${time.toFixed(time < 100 ? 1 : 0)} ms`;
    };
    const texts = [median('gpu'), median('mainThread'), `${Math.round(costs.memory / 2 ** 20)} MiB`];
    for (const [at, figure] of entry.card.querySelectorAll('b').entries()) figure.textContent = texts[at];
  }
}

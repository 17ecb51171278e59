import type { Settings } from '../scene/world.js';
import { byId } from './dom.js';

/** The slider for the time of day, and the button that plays it. */
export class Clock {
  private playing = false;
  private readonly slider = byId<HTMLInputElement>('hours');

  constructor(
    private readonly settings: Settings,
    private readonly onChange: () => void,
  ) {
    this.slider.addEventListener('input', () => this.set(this.slider.valueAsNumber));
    byId('play').addEventListener('click', () => {
      this.playing = !this.playing;
      byId('play').ariaPressed = String(this.playing);
    });
  }

  set(hours: number): void {
    this.settings.hours = this.slider.valueAsNumber = hours;
    const time = new Date(Math.round(hours * 60) * 60_000).toISOString().slice(11, 16);
    byId('time').textContent = this.slider.ariaValueText = time;
    this.onChange();
  }

  update(seconds: number): void {
    if (!this.playing) return;
    const { hours } = this.settings;
    // Time lingers at dawn and dusk, when shadows are long, and hurries through noon and midnight.
    const hoursPerSecond = 0.1 + 0.9 * Math.cos((hours * Math.PI) / 12) ** 2;
    this.set((hours + hoursPerSecond * seconds) % 24);
  }
}

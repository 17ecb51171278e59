import { type Heightmap, MissingOptionError, type ReadOptions, readHeightmap } from 'far-shade/heightmaps';
import { heightmapLand } from '../land/surveyed-land.js';
import { overlooking, type Visit } from '../scene/viewpoints.js';
import { byId, showProgress } from './dom.js';

/** Calls `onFile` with a file that is dropped on the page, or chosen in its file input. */
export function acceptFiles(onFile: (file: File) => void): void {
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      const [file] = event.dataTransfer.files;
      if (type === 'drop' && file && !byId<HTMLDialogElement>('ask').open) onFile(file);
    });
  }
  const input = byId<HTMLInputElement>('file');
  input.addEventListener('change', () => {
    if (input.files?.[0]) onFile(input.files[0]);
    input.value = '';
  });
}

/** A heightmap file as land, with a view of it. `undefined` if the visitor would not say what the file leaves out. */
export async function openFile(file: File): Promise<Visit | undefined> {
  const map = await read(file, { name: file.name });
  if (!map) return;
  const extent = Math.max(map.width * map.cellSizeX, map.height * map.cellSizeZ);
  return { land: heightmapLand(map), pose: overlooking(map.heights, extent) };
}

async function read(file: File, options: ReadOptions): Promise<Heightmap | undefined> {
  showProgress(`Reading ${file.name}…`);
  try {
    return await readHeightmap(await file.arrayBuffer(), options);
  } catch (error) {
    const { elements } = byId('ask').children[0] as HTMLFormElement;
    const askable = (option: keyof ReadOptions): boolean => !(option in options) && elements.namedItem(option) !== null;
    if (!(error instanceof MissingOptionError && error.options.every(askable))) throw error;
    showProgress('');
    const answers = await ask(file.name, error.options);
    return answers && (await read(file, { ...options, ...answers }));
  } finally {
    showProgress('');
  }
}

async function ask(fileName: string, missing: readonly string[]): Promise<ReadOptions | undefined> {
  const dialog = byId<HTMLDialogElement>('ask');
  const form = dialog.children[0] as HTMLFormElement;
  form.children[0].textContent = fileName;
  for (const question of form.querySelectorAll('fieldset')) question.disabled = !missing.includes(question.name);
  dialog.returnValue = '';
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener('close', closed, { once: true }));
  if (!dialog.returnValue) return;

  const answer = (name: string): number => form[name].valueAsNumber;
  const answers = {
    cellSize: answer('metres'),
    heightRange: [answer('low'), answer('high')],
    width: answer('samples'),
  };
  return Object.fromEntries(Object.entries(answers).filter(([option]) => missing.includes(option)));
}

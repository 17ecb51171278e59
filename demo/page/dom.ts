/** An element of index.html. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

function show(id: string, text: string): void {
  const line = byId(id);
  line.hidden = text === '';
  if (line.textContent !== text) line.textContent = text;
}

let expiry: ReturnType<typeof setTimeout> | undefined;

/** Stays until it is clicked or replaced, or for so many seconds. An empty text takes it away. */
export function showMessage(text: string, seconds?: number): void {
  show('message', text);
  byId('message').onclick = () => showMessage('');
  clearTimeout(expiry);
  if (seconds) expiry = setTimeout(() => showMessage(''), 1000 * seconds);
}

/** What is being waited for. An empty text takes it away. */
export function showProgress(text: string): void {
  show('progress', text);
}

/** Puts a picture in place of the scene, and says why. */
export function showStill(reason: string): void {
  const still = byId('still');
  still.hidden = false;
  (still.lastElementChild as HTMLElement).textContent = reason;
}

import { spawnSync } from 'node:child_process';

/** Runs a shell command and returns what it printed. If it fails, that is the error's message. */
export function run(command, cwd) {
  const { status, stdout, stderr } = spawnSync(command, { cwd, shell: true, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${command}\n${stdout}${stderr}`);
  return stdout;
}

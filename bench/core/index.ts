import type { Suite } from '../harness/index.js';
import { changes } from './changes.js';
import { intake } from './intake.js';
import { soak } from './soak.js';
import { sources } from './sources.js';
import { wide } from './wide.js';

export const suites: Record<string, Suite> = { intake, changes, wide, sources, soak };

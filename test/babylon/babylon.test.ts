import { describe } from 'vitest';
import { testAdapter, testLighting } from '../adapters/suite.js';
import { openStage } from './stage.js';

describe('Standard', () => testLighting(openStage, ['one map', 'cascades']));
describe('PBR', () => testLighting(() => openStage({ pbr: true }), ['one map', 'cascades']));
testAdapter(openStage);

import { testAdapter, testLighting } from '../adapters/suite.js';
import { openStage } from './stage.js';

// PlayCanvas has no cascades under an orthographic camera.
testLighting(openStage, ['one map']);
testAdapter(openStage);

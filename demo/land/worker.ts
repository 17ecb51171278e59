import { expose } from 'comlink';
import { generatePlot } from './generate.js';

expose(generatePlot);

// Each expected error shows that an engine's types were found.
import { createFarShade as forBabylon } from 'far-shade/babylon';
import { createFarShade as forPlayCanvas } from 'far-shade/playcanvas';
import { createFarShade as forThree } from 'far-shade/three';

// @ts-expect-error
forThree(1);
// @ts-expect-error
forBabylon(1);
// @ts-expect-error
forPlayCanvas(1);

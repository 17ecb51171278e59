import { viewsCode } from '../shaders.generated.js';

/** Defines `farShadeView`. It goes in a module together with `wgsl` from `far-shade`. */
export const viewsWgsl: string = viewsCode;

/** The debug views, in the order that `farShadeView` numbers them. */
export const views = ['heights', 'cover', 'written', 'levels', 'hill', 'canopy', 'cloud', 'sky'] as const;
export type View = (typeof views)[number];

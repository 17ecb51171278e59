import { wgsl as include } from 'three/tsl';
import { Node, type NodeBuilder } from 'three/webgpu';
import { wgsl } from '../index.js';
import { viewsWgsl } from '../views/index.js';

type Builder = NodeBuilder & { format(snippet: string, from: string, to: string | null): string };

/** The parameters for positions that are given relative to `origin`. */
const ABOUT = `
fn farShadeAbout(params: FarShadeParams, origin: vec3f) -> FarShadeParams {
  var moved = params;
  moved.eye -= origin;
  return moved;
}
`;

const library = /* @__PURE__ */ include(wgsl + ABOUT);
const withViews = /* @__PURE__ */ include(viewsWgsl, [library]);

/** A call into the WGSL library. A type of `null` is one that TSL has no name for, and is never put in a variable. */
export class LibraryCall extends Node {
  constructor(
    private readonly callee: string,
    type: string | null,
    readonly inputs: Node[],
    readonly code = library,
  ) {
    super(type);
  }

  isCacheable(): boolean {
    return this.nodeType !== null;
  }

  generate(builder: Builder, output?: string | null): string {
    this.code.build(builder);
    const inputs = this.inputs.map((input) => input.build(builder, 'isTextureNode' in input ? 'texture' : null));
    const snippet = `${this.callee}( ${inputs.join(', ')} )`;
    return this.nodeType === null ? snippet : builder.format(snippet, this.nodeType, output ?? null);
  }
}

export function call<Type extends 'float' | 'vec3' | 'vec4'>(name: string, type: Type, ...inputs: Node[]): Node<Type> {
  return new LibraryCall(name, type, inputs) as unknown as Node<Type>;
}

export const callView = (...inputs: Node[]): Node<'vec3'> =>
  new LibraryCall('farShadeView', 'vec3', inputs, withViews) as unknown as Node<'vec3'>;

/** As much of a canvas as an engine needs under Node. It draws into one texture, which `pixels` reads. */
export class TextureCanvas extends EventTarget {
  readonly style = {};
  private device!: GPUDevice;
  private texture!: GPUTexture;

  constructor(
    public width: number,
    public height: number,
  ) {
    super();
  }

  getContext() {
    return {
      configure: ({ device, format, viewFormats = [] }: GPUCanvasConfiguration) => {
        const { RENDER_ATTACHMENT, COPY_SRC, COPY_DST, TEXTURE_BINDING } = GPUTextureUsage;
        const usage = RENDER_ATTACHMENT | COPY_SRC | COPY_DST | TEXTURE_BINDING;
        this.device = device;
        this.texture = device.createTexture({ size: [this.width, this.height], format, viewFormats, usage });
      },
      unconfigure() {},
      getCurrentTexture: () => this.texture,
    };
  }

  /** Four bytes a pixel, in the canvas's format, top row first. The width must be a multiple of 64. */
  async pixels(): Promise<Uint8Array> {
    const { device, texture, width, height } = this;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const buffer = device.createBuffer({ size: 4 * width * height, usage });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * width }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const bytes = new Uint8Array(buffer.getMappedRange().slice(0));
    buffer.destroy();
    return bytes;
  }
}

// Engines start a frame loop of their own. It never fires: the benchmarks call each frame.
Object.assign(globalThis, { self: globalThis, requestAnimationFrame: () => 0, cancelAnimationFrame() {} });

import { useFrame, useThree } from '@react-three/fiber';
import type { Options, Tile } from 'far-shade';
import { createFarShade, type ThreeFarShade } from 'far-shade/three';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import type { DirectionalLight, WebGPURenderer } from 'three/webgpu';

/** Made in an effect, since StrictMode runs each twice and only an effect can dispose of the first. */
function useFarShade(options?: Options): ThreeFarShade | undefined {
  const renderer = useThree(({ gl }) => gl as unknown as WebGPURenderer);
  const [shade, setShade] = useState<ThreeFarShade>();
  useEffect(() => {
    const made = createFarShade(renderer, options);
    setShade(made);
    return () => made.dispose();
  }, [renderer, options]);
  return shade;
}

interface Props {
  tile: Tile;
  towardSunAt(seconds: number): [number, number, number];
  /** A new object makes a new far shade. */
  options?: Options;
}

/** A sun that the tile's hills and trees shade. */
export function ShadedSun({ tile, towardSunAt, options }: Props): ReactElement {
  const light = useRef<DirectionalLight>(null);
  const shade = useFarShade(options);
  useEffect(() => {
    // The state may still hold a far shade that the effect above has just disposed of.
    if (!shade || shade.signal.aborted || !light.current) return;
    shade.write(tile);
    const detach = shade.attach(light.current);
    return () => {
      detach();
      if (!shade.signal.aborted) shade.remove(tile);
    };
  }, [shade, tile]);
  useFrame(({ clock }) => light.current?.position.set(...towardSunAt(clock.elapsedTime)));
  return <directionalLight ref={light} color={0xffe2b8} intensity={4} />;
}

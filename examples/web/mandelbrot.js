// Draws mandelbrot.wgsl's counts, and compares them with the CPU's.

export const SIDE = 400;
const MOST_ROUNDS = 1000;

// `view` is the centre's x and y, and the width.
function cornerAndStep({ x, y, width }) {
  return [x - width / 2, y - width / 2, width / SIDE];
}

export async function countOnGpu(run, view) {
  const input = new ArrayBuffer(32);
  new Float64Array(input).set(cornerAndStep(view));
  new Uint32Array(input, 24).set([SIDE, MOST_ROUNDS]);
  return new Uint32Array(await run(input, 4 * SIDE * SIDE, [SIDE / 8, SIDE / 8]));
}

export function countOnCpu(view) {
  const [left, top, step] = cornerAndStep(view);
  return Uint32Array.from({ length: SIDE * SIDE }, (_, pixel) => {
    const cx = left + (pixel % SIDE) * step;
    const cy = top + Math.floor(pixel / SIDE) * step;
    let count = 0;
    for (let x = cx, y = cy; count < MOST_ROUNDS && x * x + y * y < 4; count++) {
      const next = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = next;
    }
    return count;
  });
}

export function paint(canvas, counts) {
  const image = new ImageData(SIDE, SIDE);
  counts.forEach((count, pixel) => {
    const shade = (phase) => (count < MOST_ROUNDS ? 128 + 127 * Math.cos(count / 14 + phase) : 0);
    image.data.set([shade(3.0), shade(3.6), shade(4.2), 255], 4 * pixel);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
}

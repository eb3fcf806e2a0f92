// Runs kepler.wgsl, and the same formulas on the CPU.

import { loadKernel } from "./gpu.js";

const COUNT = 4096;

function body(index) {
  const [a, b, c, d] = [0.618, 0.414, 0.732, 0.236].map((step) => (index * step) % 1);
  return [1 + 4 * a, 0.9 * b, 100 * c, 0.2 * d];
}

function sighting([axis, e, years, dust]) {
  const mean = 2 * Math.PI * ((years / axis ** 1.5) % 1);
  let anomaly = Math.PI;
  for (let i = 0; i < 50; i++) {
    anomaly -= (anomaly - e * Math.sin(anomaly) - mean) / (1 - e * Math.cos(anomaly));
  }
  const x = axis * (Math.cos(anomaly) - e);
  const y = axis * Math.sqrt(1 - e * e) * Math.sin(anomaly);
  const distance = Math.hypot(x, y);
  return [x, y, distance, -2.5 * Math.log10(Math.exp(-dust * distance) / distance ** 2)];
}

export async function checkKepler(device) {
  const run = await loadKernel(device, "plain-kepler.wgsl", "main");
  const bodies = Array.from({ length: COUNT }, (_, index) => body(index));
  const found = new Float64Array(await run(new Float64Array(bodies.flat()), 32 * COUNT, [COUNT / 64]));
  const worst = Math.max(...bodies.flatMap(sighting).map((cpu, i) => Math.abs(cpu - found[i])));
  return `Kepler's equation, with exp, log, sin and pow: ${COUNT} orbits, at most ${worst.toExponential(1)} from the CPU's.`;
}

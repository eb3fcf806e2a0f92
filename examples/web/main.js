import { loadKernel, openDevice } from "./gpu.js";
import { checkKepler } from "./kepler.js";
import { countOnCpu, countOnGpu, paint } from "./mandelbrot.js";

const element = (id) => document.getElementById(id);
const say = (text) => (element("status").textContent = text);

let view = { x: -0.562202621523037, y: 0.642817149072775, width: 1e-6 };

async function draw(kernels, shown) {
  say("Drawing…");
  const truth = countOnCpu(shown);
  for (const [name, run] of kernels) {
    const counts = await countOnGpu(run, shown);
    paint(element(name), counts);
    const wrong = counts.filter((count, pixel) => count !== truth[pixel]).length;
    element(`${name}-result`).textContent = `${wrong.toLocaleString("en")} pixels differ from the CPU's`;
  }
  say(`The view is ${shown.width.toExponential(1)} wide.`);
}

function zoom({ offsetX, offsetY, shiftKey, target }) {
  const moved = (offset) => (offset / target.clientWidth - 0.5) * view.width;
  const width = view.width * (shiftKey ? 8 : 1 / 8);
  view = { x: view.x + moved(offsetX), y: view.y + moved(offsetY), width };
  return view;
}

async function start() {
  const device = await openDevice();
  element("kepler").textContent = await checkKepler(device);
  const kernels = new Map();
  let drawing = Promise.resolve();
  const show = (shown) => (drawing = drawing.then(() => draw(kernels, shown)).catch(say));
  for (const name of ["floats", "doubles"]) {
    kernels.set(name, await loadKernel(device, "plain-mandelbrot.wgsl", name));
  }
  for (const name of kernels.keys()) element(name).onclick = (event) => show(zoom(event));
  show(view);
}

start().catch(say);

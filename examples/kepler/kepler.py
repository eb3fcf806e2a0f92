"""Runs kepler.wgsl in wgpu-py under the layer, and checks it against the CPU."""

import math
import sys
from array import array
from pathlib import Path

import spirv_fix_f64
import wgpu

COUNT = 4096
TOLERANCE = 1e-11  # kepler.rs gives the reason.


def body(index: int) -> tuple[float, float, float, float]:
    a, b, c, d = (index * step % 1 for step in (0.618, 0.414, 0.732, 0.236))
    return 1 + 4 * a, 0.9 * b, 100 * c, 0.2 * d


def sighting(axis: float, e: float, years: float, dust: float) -> tuple[float, ...]:
    mean = math.tau * (years / axis**1.5 % 1)
    anomaly = math.pi
    for _ in range(50):
        anomaly -= (anomaly - e * math.sin(anomaly) - mean) / (1 - e * math.cos(anomaly))
    x, y = axis * (math.cos(anomaly) - e), axis * math.sqrt(1 - e * e) * math.sin(anomaly)
    distance = math.hypot(x, y)
    return x, y, distance, -2.5 * math.log10(math.exp(-dust * distance) / distance**2)


def main() -> int:
    spirv_fix_f64.enable()

    adapters = wgpu.gpu.enumerate_adapters_sync()
    adapter = next((each for each in adapters if each.info["backend_type"] == "Vulkan"), None)
    if adapter is None:
        sys.exit("no Vulkan device")
    device = adapter.request_device_sync(required_features=["shader-f64"])
    shader = device.create_shader_module(code=Path(__file__).with_suffix(".wgsl").read_text())
    pipeline = device.create_compute_pipeline(layout="auto", compute={"module": shader})

    bodies = [body(index) for index in range(COUNT)]
    data = array("d", (value for each in bodies for value in each))
    buffers = [
        device.create_buffer_with_data(data=data, usage="STORAGE"),
        device.create_buffer(size=32 * COUNT, usage="STORAGE|COPY_SRC"),
    ]
    bindings = device.create_bind_group(
        layout=pipeline.get_bind_group_layout(0),
        entries=[{"binding": i, "resource": buffer} for i, buffer in enumerate(buffers)],
    )
    encoder = device.create_command_encoder()
    compute = encoder.begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(0, bindings)
    compute.dispatch_workgroups(math.ceil(COUNT / 64))
    compute.end()
    device.queue.submit([encoder.finish()])
    found = device.queue.read_buffer(buffers[1]).cast("d")

    expected = (value for each in bodies for value in sighting(*each))
    errors = [abs(cpu - gpu) for cpu, gpu in zip(expected, found, strict=True)]
    worst = math.nan if any(map(math.isnan, errors)) else max(errors)
    print(f"{adapter.info['device']}: {COUNT} orbits, at most {worst:.1e} from the CPU's")
    return 0 if worst <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())

// Ordinary WebGPU. A Float64Array goes to the GPU, and comes back, as it is.

export async function openDevice() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("This browser has no WebGPU.");
  return adapter.requestDevice();
}

// Gives a function that runs the entry point with `input` at binding 0, and returns binding 1.
export async function loadKernel(device, file, entryPoint) {
  const module = device.createShaderModule({ code: await (await fetch(file)).text() });
  const pipeline = await device.createComputePipelineAsync({
    layout: "auto",
    compute: { module, entryPoint },
  });
  return async (input, size, groups) => {
    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const buffers = [
      device.createBuffer({ size: input.byteLength, usage: STORAGE | UNIFORM | COPY_DST }),
      device.createBuffer({ size, usage: STORAGE | COPY_SRC }),
    ];
    const copy = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
    device.queue.writeBuffer(buffers[0], 0, input);

    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(...groups);
    pass.end();
    encoder.copyBufferToBuffer(buffers[1], 0, copy, 0, size);
    device.queue.submit([encoder.finish()]);

    await copy.mapAsync(GPUMapMode.READ);
    const output = copy.getMappedRange().slice(0);
    for (const buffer of [...buffers, copy]) buffer.destroy();
    return output;
  };
}

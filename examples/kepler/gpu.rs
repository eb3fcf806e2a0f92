//! Runs a compute shader with wgpu, on Vulkan.

use pollster::block_on;
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

pub struct Gpu {
    pub name: String,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn open(required_features: wgpu::Features) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = block_on(instance.request_adapter(&Default::default())).expect("no GPU");
        let wanted = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = block_on(adapter.request_device(&wanted)).expect("no device");
        Self { name: adapter.get_info().name, device, queue }
    }

    pub fn shader(&self, wgsl: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    pub fn buffer(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    /// Binds `buffers` in order, runs the entry point, and gives what the last buffer then holds.
    pub fn compute<T: bytemuck::Pod>(
        &self,
        wgsl: &str,
        entry_point: &str,
        constants: &[(&str, f64)],
        buffers: &[&[u8]],
        workgroups: usize,
    ) -> Vec<T> {
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.shader(wgsl),
            entry_point: Some(entry_point),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                ..Default::default()
            },
            cache: None,
        });
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
        let buffers: Vec<_> = buffers.iter().map(|bytes| self.buffer(bytes, usage)).collect();
        let entry = |(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::Buffer::as_entire_binding(buffer),
        };
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &(0..).zip(&buffers).map(entry).collect::<Vec<_>>(),
        });

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(workgroups as u32, 1, 1);
        drop(pass);
        self.finish_and_read(encoder, buffers.last().expect("no buffer"))
    }

    pub fn finish_and_read<T: bytemuck::Pod>(
        &self,
        mut encoder: wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
    ) -> Vec<T> {
        let zeros = vec![0; buffer.size() as usize];
        let copy = self.buffer(&zeros, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        self.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("cannot read the results"));
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the GPU failed");
        bytemuck::cast_slice(&copy.get_mapped_range(..)).to_vec()
    }
}

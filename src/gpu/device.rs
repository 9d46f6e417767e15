//! Opens the adapter, reads what it can do once, and gathers its errors.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wgpu::Features;

#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no graphics adapter was found. Install your GPU's Vulkan, Metal or Direct3D 12 driver; \
         on Debian and Ubuntu `apt install mesa-vulkan-drivers libvulkan1` also gives a software one"
    )]
    NoAdapter,
    #[error("the graphics adapter {adapter} could not be opened: {cause}")]
    NoDevice { adapter: String, cause: String },
    #[error("the graphics device was lost: {0}")]
    Lost(String),
    #[error("the GPU is out of memory. Try fewer views, a smaller picture or a lower shadow-size")]
    OutOfMemory,
    #[error("{0} is more than this graphics adapter can hold")]
    TooLarge(String),
    #[error("drawing failed: {0}")]
    Failed(String),
}

/// How much of an adapter to use.
#[derive(Clone, Debug, Default)]
pub enum Abilities {
    #[default]
    All,
    /// These limits, and at most these optional features.
    Only(Box<wgpu::Limits>, Features),
}

#[derive(Debug)]
pub struct Device {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    pub(super) limits: wgpu::Limits,
    pub(super) features: Features,
    /// The first error since the last check. Those after it mostly follow from it.
    error: Arc<Mutex<Option<GpuError>>>,
    submitting: Mutex<()>,
}

impl Device {
    /// An instance for the backends that Drawscope runs on; `WGPU_BACKEND` can narrow them.
    pub fn instance() -> wgpu::Instance {
        // A debug build would otherwise ask for validation layers and shader debug data, which make it crawl.
        let flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        let descriptor = wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            flags,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        wgpu::Instance::new(descriptor.with_env())
    }

    pub fn headless() -> Result<Arc<Self>, GpuError> {
        Self::open(&Self::instance(), None, Abilities::All)
    }

    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        abilities: Abilities,
    ) -> Result<Arc<Self>, GpuError> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| GpuError::NoAdapter)?;
        let info = adapter.get_info();

        let mut wanted = Features::INDIRECT_FIRST_INSTANCE | Features::TIMESTAMP_QUERY | Features::POLYGON_MODE_LINE;
        // A software rasteriser would decode a block for every texel that it reads.
        if info.device_type != wgpu::DeviceType::Cpu {
            wanted |= Features::TEXTURE_COMPRESSION_BC | Features::TEXTURE_COMPRESSION_ASTC;
        }
        // Direct3D 12 has it too, but gives such draws no first instance.
        if info.backend == wgpu::Backend::Vulkan {
            wanted |= Features::MULTI_DRAW_INDIRECT_COUNT;
        }
        let (features, limits) = match abilities {
            Abilities::All => (wanted & adapter.features(), adapter.limits()),
            Abilities::Only(limits, features) => (wanted & adapter.features() & features, *limits),
        };
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("drawscope"),
            required_features: features,
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: (16 << 20)..(128 << 20) },
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| GpuError::NoDevice { adapter: info.name.clone(), cause: cause.to_string() })?;

        let error = Arc::new(Mutex::new(None));
        let (on_error, on_loss) = (error.clone(), error.clone());
        device.on_uncaptured_error(Arc::new(move |cause| {
            lock(&on_error).get_or_insert_with(|| match cause {
                wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
                cause => GpuError::Failed(cause.to_string()),
            });
        }));
        device.set_device_lost_callback(move |_, message| {
            *lock(&on_loss) = Some(GpuError::Lost(if message.is_empty() { "it was destroyed".into() } else { message }))
        });
        Ok(Arc::new(Self { adapter, device, queue, info, limits, features, error, submitting: Mutex::default() }))
    }

    /// Takes the error, if there was one since the last call. A lost device stays lost.
    pub fn check(&self) -> Result<(), GpuError> {
        let mut error = lock(&self.error);
        let found = if matches!(*error, Some(GpuError::Lost(_))) { error.clone() } else { error.take() };
        found.map_or(Ok(()), Err)
    }

    /// Hold this while configuring a surface, which fails if another thread submits meanwhile.
    pub fn pause_submissions(&self) -> MutexGuard<'_, ()> {
        lock(&self.submitting)
    }

    pub fn submit(&self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> wgpu::SubmissionIndex {
        let _alone = self.pause_submissions();
        self.queue.submit(commands)
    }

    /// Waits for a submission, or for all of them.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), GpuError> {
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.check()?;
        waited.map(drop).map_err(|cause| GpuError::Failed(cause.to_string()))
    }

    /// Waits, because a loss is told only to one who does. It would explain any other error.
    pub fn loss(&self) -> Option<GpuError> {
        self.wait(None).err().filter(|cause| matches!(cause, GpuError::Lost(_)))
    }

    pub(super) fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    pub(super) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub(super) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Binds `resources` at 0, 1, 2…
    pub(super) fn bind_group<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries = Vec::from_iter(
            resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }),
        );
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

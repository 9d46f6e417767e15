//! All that needs a device: the GPU scene, pipelines, passes, submission and timers.

mod describe;
mod device;
mod foresight;
mod frame_buffers;
mod groups;
mod layouts;
mod light;
mod meter;
mod occlusion;
mod overlays;
mod pipelines;
mod read_back;
mod record;
mod render_state;
mod renderer;
mod request;
mod resident;
mod schedule;

pub mod shader;
mod store;
mod style;
mod submit;
mod targets;
mod view_uniform;

pub use describe::{Described, Describer, Description};
pub use device::{Abilities, Device, GpuError};
pub use occlusion::Task as OcclusionTask;
pub use renderer::Renderer;
pub use request::{DrawRef, Picture, PictureRequest};
pub use shader::{ShaderError, Shaders};
pub use submit::DrawRecord;
pub use view_uniform::{CascadeUniform, ViewUniform};

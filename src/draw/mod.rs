//! From a mesh batch to a draw command: vertex factories, pass processors, sort keys and state buckets.

mod batch;
mod buckets;
mod command;
mod material;
mod pass;
mod path;
mod processor;
pub mod sort_key;
mod state_filter;
mod vertex_factory;

pub use batch::{DrawGeometry, GeometryRange, MeshBatch};
pub use buckets::{Bucket, Buckets, RankedBucket};
pub use command::{DrawCommand, MaterialBinding, PipelineFlags, PipelineId};
pub use material::{DrawMaterial, Features, MaterialState, Slots};
pub use pass::{Pass, Passes, PerPass};
pub use path::{REASONS, Reason, Reasons};
pub use processor::DrawContext;
pub use state_filter::{StateChanges, StateFilter};
pub use vertex_factory::{Attributes, FrameData, VertexFactory};

crate::base::define_id! {
    /// A state bucket.
    BucketId;
    /// A geometry that has its place in the shared buffers.
    GeometryId;
    /// A material's values and images. Equal materials share one.
    BindingId;
    /// The images and samplers of a binding. Bindings that differ only in factors share one.
    TextureSetId;
    /// A set of shared vertex buffers, all for one set of attributes.
    VertexPageId;
    /// A shared index buffer.
    IndexPageId;
    /// A sky light. Each that is set has a new id.
    SkyId;
    /// A 16-byte word of the GPU scene's data.
    Address;
}

impl BucketId {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

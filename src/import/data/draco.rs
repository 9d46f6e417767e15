//! Decompresses a primitive of `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointIndex};

use super::{Elements, Source};
use crate::import::{
    error::{Cause, Result},
    file::json::ComponentType,
    job::{Job, guarded},
    warnings::Part,
};

/// Exporters often count vertices before Draco has split or merged them.
const UNDECLARED_POINTS: usize = 1 << 16;
const MOST_BYTES_A_POINT: u64 = 256;

pub struct DracoMesh(Mesh);

impl DracoMesh {
    /// `declared` is the primitive's number of vertices or of indices, whichever is greater.
    pub fn decode(source: &Source, part: Part, view: u32, declared: usize) -> Result<Self> {
        let bytes = source.view(part, view as usize)?;
        // A few bytes can rightly hold millions of points, so only the accessors can show that a header is damaged.
        let most = declared.saturating_mul(2).saturating_add(UNDECLARED_POINTS) as u64;
        let (believed, room) = (most.saturating_mul(MOST_BYTES_A_POINT), source.job.remaining_bytes());
        // While it works, the decoder keeps some tens of bytes of connectivity for each face and point.
        let limits = DecodeLimits::default()
            .with_max_decoded_bytes(believed.min(room))
            .with_max_faces(most.min(room / 64))
            .with_max_points(most.min(room / 32));
        let mut mesh = Mesh::new();
        match guarded(|| MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)) {
            Some(Ok(())) => Ok(Self(mesh)),
            Some(Err(error)) if error.kind() == ErrorKind::LimitExceeded && believed > room => {
                Err(source.job.over_budget())
            }
            _ => Err(damaged(part)),
        }
    }

    /// Empty for a point cloud.
    pub fn indices(&self, job: &Job) -> Result<Vec<u32>> {
        job.reserve::<[u32; 3]>(self.0.num_faces())?;
        Ok(self.0.faces().iter().flat_map(|face| face.map(|point| point.0)).collect())
    }

    /// One element a point. The stream knows the type, and the accessor whether it is normalized.
    pub fn attribute(&self, part: Part, id: u32, normalized: bool, job: &Job) -> Result<Elements<'static>> {
        let attribute =
            self.0.attribute_by_unique_id(id).ok_or_else(|| Cause::dangling(part, "Draco attribute", id))?;
        let component = match attribute.data_type() {
            DataType::Int8 => ComponentType::I8,
            DataType::Uint8 => ComponentType::U8,
            DataType::Int16 => ComponentType::I16,
            DataType::Uint16 => ComponentType::U16,
            DataType::Int32 | DataType::Uint32 => ComponentType::U32,
            DataType::Float32 => ComponentType::F32,
            _ => return Err(damaged(part)),
        };
        let (width, count) = (usize::from(attribute.num_components()), self.0.num_points());
        let size = component.size() * width;
        job.check_fits(count.saturating_mul(size))?;
        let mut bytes = Vec::with_capacity(attribute.buffer().data().len());
        for point in 0..count as u32 {
            let start =
                (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(attribute.byte_stride() as usize);
            let value = attribute.buffer().data().get(start..start.saturating_add(size));
            bytes.extend_from_slice(value.ok_or_else(|| damaged(part))?);
        }
        Ok(Elements { bytes: bytes.into(), stride: size, component, normalized, width, count })
    }
}

fn damaged(part: Part) -> Cause {
    Cause::malformed(part, "its Draco data is damaged")
}

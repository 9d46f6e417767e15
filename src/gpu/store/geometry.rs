//! The shared vertex and index buffers, filled where the scene says.

use wgpu::BufferUsages;

use super::GrowingBuffer;
use crate::{
    base::IdVec,
    draw::{Attributes, IndexPageId, VertexPageId},
    gpu::{Device, GpuError},
    scene::Upload,
};

/// Bytes a vertex, in the order of [`Attributes::streams`]. A stream's place in it is its vertex buffer slot.
pub const STREAM_STRIDES: [u64; 8] = [12, 12, 16, 8, 8, 16, 24, 24];

#[derive(Debug, Default)]
pub struct GeometryPages {
    vertices: IdVec<VertexPageId, [Option<GrowingBuffer>; 8]>,
    indices: IdVec<IndexPageId, Option<GrowingBuffer>>,
}

impl GeometryPages {
    pub fn upload(&mut self, gpu: &Device, uploads: &[Upload]) -> Result<(), GpuError> {
        let is_drop = |upload: &Upload| matches!(upload, Upload::DropVertexPage(_) | Upload::DropIndexPage(_));
        for stretch in uploads.split_inclusive(is_drop) {
            let (mut vertices, mut indices) = (Vec::new(), Vec::new());
            for upload in stretch {
                match upload {
                    Upload::Vertices { page, first, vertices: data } => {
                        let streams =
                            Attributes::streams(data).into_iter().enumerate().filter(|(_, bytes)| !bytes.is_empty());
                        vertices.extend(
                            streams
                                .map(|(slot, bytes)| ((*page, slot), u64::from(*first) * STREAM_STRIDES[slot], bytes)),
                        );
                    }
                    Upload::Indices { page, first, geometry } => {
                        indices.push((*page, u64::from(*first) * 4, bytemuck::cast_slice(&geometry.indices)))
                    }
                    _ => {}
                }
            }
            vertices.sort_by_key(|(buffer, ..)| *buffer);
            indices.sort_by_key(|(buffer, ..)| *buffer);
            for parts in vertices.chunk_by(|a, b| a.0 == b.0) {
                let (page, slot) = parts[0].0;
                write(
                    gpu,
                    self.vertices.entry(page)[slot]
                        .get_or_insert_with(|| GrowingBuffer::new(gpu, "vertices", BufferUsages::VERTEX)),
                    parts,
                )?;
            }
            for parts in indices.chunk_by(|a, b| a.0 == b.0) {
                write(
                    gpu,
                    self.indices
                        .entry(parts[0].0)
                        .get_or_insert_with(|| GrowingBuffer::new(gpu, "indices", BufferUsages::INDEX)),
                    parts,
                )?;
            }
            match stretch.last() {
                Some(Upload::DropVertexPage(page)) => self.vertices[*page] = Default::default(),
                Some(Upload::DropIndexPage(page)) => self.indices[*page] = None,
                _ => {}
            }
        }
        Ok(())
    }

    pub fn set_vertices(&self, pass: &mut wgpu::RenderPass, page: VertexPageId, attributes: Attributes) {
        for (buffer, slot) in
            self.vertices[page].iter().zip(0..).filter(|(_, slot)| attributes.has_stream(*slot as usize))
        {
            pass.set_vertex_buffer(
                slot,
                buffer.as_ref().expect("the page has its geometry's streams").buffer.slice(..),
            );
        }
    }

    pub fn set_indices(&self, pass: &mut wgpu::RenderPass, page: IndexPageId) {
        let indices = self.indices[page].as_ref().expect("the page holds the command's indices");
        pass.set_index_buffer(indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
    }
}

/// Neighbouring parts go in one write: ten thousand small meshes would otherwise take as many staging buffers.
fn write<K>(gpu: &Device, buffer: &mut GrowingBuffer, parts: &[(K, u64, &[u8])]) -> Result<(), GpuError> {
    let end = |(_, offset, bytes): &(K, u64, &[u8])| offset + bytes.len() as u64;
    buffer.grow(gpu, parts.iter().map(end).max().unwrap_or(0))?;
    for run in parts.chunk_by(|a, b| end(a) == b.1) {
        buffer.write(gpu, run[0].1, run.iter().map(|(.., bytes)| *bytes));
    }
    Ok(())
}

//! Copies a texture to the CPU.

use super::{Device, GpuError};

/// Waits for the GPU, and returns the rows of a texture of four bytes a texel.
pub(super) fn read_back(gpu: &Device, texture: &wgpu::Texture) -> Result<Vec<u8>, GpuError> {
    let (row_bytes, mut rows) = (texture.width() * 4, Vec::new());
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    // In bands, so that the largest picture fits the smallest buffer limit.
    let band = ((64 << 20) / stride).min(texture.height());
    let buffer =
        gpu.buffer("read back", u64::from(stride * band), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    for y in (0..texture.height()).step_by(band as usize) {
        let (mut encoder, height) = (gpu.encoder("read back"), band.min(texture.height() - y));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let source = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() };
        encoder.copy_texture_to_buffer(
            source,
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height, ..texture.size() },
        );
        let (sender, mapped) = std::sync::mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| _ = sender.send(()));
        gpu.wait(Some(gpu.submit([encoder.finish()])))?;
        // Another thread's poll may be the one that runs the callback.
        let _ = mapped.recv();
        let bytes = buffer.get_mapped_range(..).map_err(|cause| GpuError::Failed(cause.to_string()))?;
        bytes
            .chunks(stride as usize)
            .take(height as usize)
            .for_each(|row| rows.extend_from_slice(&row[..row_bytes as usize]));
        drop(bytes);
        buffer.unmap();
    }
    Ok(rows)
}

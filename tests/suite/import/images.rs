//! Image formats, and the placeholders for images that fail.

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, LumaA, Rgb, Rgba};
use serde_json::json;

use super::*;
use crate::gltf::{encode, png};

fn with_image(bytes: &[u8]) -> Gltf {
    let mut file = textured_cube();
    file.json["textures"][0]["source"] = json!(file.image(bytes));
    file
}

#[track_caller]
fn first_pixel(file: &Gltf) -> [u8; 4] {
    *base_color_image(&open(file)).rgba8().unwrap().first_chunk().unwrap()
}

/// A PNG of these chunks, with their checksums.
fn png_of(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let step =
        |crc: u32, &byte: &u8| (0..8).fold(crc ^ u32::from(byte), |crc, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1)));
    let chunk = |&(kind, data): &(&[u8; 4], &[u8])| {
        let crc = !kind.iter().chain(data).fold(u32::MAX, step);
        [&(data.len() as u32).to_be_bytes(), kind, data, &crc.to_be_bytes()].concat()
    };
    b"\x89PNG\r\n\x1a\n".iter().copied().chain(chunks.iter().flat_map(chunk)).collect()
}

fn palette_png(side: u32) -> Vec<u8> {
    let header = [&side.to_be_bytes()[..], &side.to_be_bytes(), &[8, 3, 0, 0, 0]].concat();
    // One stored block: a row of no filter and palette entry 0.
    let data = [0x78, 1, 1, 2, 0, 0xfd, 0xff, 0, 0, 0, 2, 0, 1];
    png_of(&[(b"IHDR", &header), (b"PLTE", &[10, 20, 30]), (b"tRNS", &[40]), (b"IDAT", &data), (b"IEND", &[])])
}

/// A KTX2 file of one 4×4 UASTC block of one colour.
pub fn ktx2(rgba: [u8; 4]) -> Vec<u8> {
    let header: [u32; 17] = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
    let level: [u64; 3] = [160, 16, 16];
    let format: [u32; 14] =
        [44, 0, 2 | 40 << 16, 166 | 1 << 8 | 2 << 16, 3 | 3 << 8, 16, 0, 127 << 16 | 3 << 24, 0, 0, u32::MAX, 0, 0, 0];
    let block = 0x17 | u128::from(u32::from_le_bytes(rgba)) << 5;
    use bytemuck::cast_slice;
    [b"\xabKTX 20\xbb\r\n\x1a\n", cast_slice(&header), cast_slice(&level), cast_slice(&format), &block.to_le_bytes()]
        .concat()
}

#[test]
fn every_kind_of_png() {
    let kinds: [(DynamicImage, _); 5] = [
        (ImageBuffer::from_pixel(3, 5, Luma([7_u8])).into(), [7, 7, 7, 255]),
        (ImageBuffer::from_pixel(3, 5, LumaA([7_u8, 9])).into(), [7, 7, 7, 9]),
        (ImageBuffer::from_pixel(3, 5, Rgb([1_u8, 2, 3])).into(), [1, 2, 3, 255]),
        (ImageBuffer::from_pixel(3, 5, Luma([0x8080_u16])).into(), [128, 128, 128, 255]),
        (ImageBuffer::from_pixel(3, 5, Rgba([0x0101_u16, 0x0202, 0xffff, 0x4040])).into(), [1, 2, 255, 64]),
    ];
    for (image, expected) in kinds {
        assert_eq!(first_pixel(&with_image(&encode(image, ImageFormat::Png))), expected);
    }
    assert_eq!(first_pixel(&with_image(&palette_png(1))), [10, 20, 30, 40]);
    assert_eq!(base_color_image(&open(&with_image(&png(32_768, &vec![[0; 4]; 32_768])))).width, 32_768);
}

#[test]
fn content_decides_the_format_not_the_mime_type() {
    let grey = ImageBuffer::from_pixel(8, 8, Rgb([128_u8; 3]));
    for bytes in [encode(grey.clone(), ImageFormat::Jpeg), encode(grey, ImageFormat::WebP), ktx2([128, 128, 128, 255])]
    {
        let mut file = with_image(&bytes);
        assert_eq!(first_pixel(&file), [128, 128, 128, 255]);
        file.json["images"][1].as_object_mut().unwrap().remove("mimeType");
        assert_eq!(first_pixel(&file), [128, 128, 128, 255]);
    }
}

#[test]
fn an_extensions_image_comes_first_and_the_plain_one_is_its_fallback() {
    let webp = encode(ImageBuffer::from_pixel(1, 1, Rgba([1_u8, 2, 3, 4])), ImageFormat::WebP);
    for (extension, bytes) in [("EXT_texture_webp", webp), ("KHR_texture_basisu", ktx2([1, 2, 3, 4]))] {
        let mut file = textured_cube();
        file.json["textures"][0]["extensions"][extension] = json!({ "source": file.image(&bytes) });
        assert_eq!(first_pixel(&file), [1, 2, 3, 4]);
        let is_kept = matches!(&base_color_image(&open(&file)).pixels, Pixels::Basis(kept) if *kept == bytes);
        assert_eq!(is_kept, extension == "KHR_texture_basisu");
        file.json["textures"][0]["extensions"][extension] = json!({ "source": file.image(&bytes[..24]) });
        assert_eq!(base_color_image(&open_warning(&file, &["image 2: it cannot be decoded"])).width, 2);
    }
}

#[test]
fn images_are_equal_by_content() {
    let image = |width, pixel| open(&with_image(&png(width, &[pixel; 2]))).materials[MaterialIndex(0)].clone();
    assert!(
        image(1, [9; 4]) == image(1, [9; 4])
            && image(1, [9; 4]) != image(2, [9; 4])
            && image(1, [9; 4]) != image(1, [8; 4])
    );
}

#[test]
fn a_failed_image_is_named_and_neutral_in_every_slot() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("text.png"), "no image").unwrap();
    std::fs::write(folder.path().join("half.png"), &png(1, &[[0; 4]])[..45]).unwrap();
    for (uri, why) in [
        ("gone.png", "is missing"),
        ("text.png", "is not in a supported image format"),
        ("half.png", "cannot be decoded"),
        ("https://example.invalid/a.png", "is on a network"),
    ] {
        let mut file = textured_cube();
        file.json["materials"][0] = materials::with_every_extension();
        file.json["images"][0] = json!({ "uri": uri });
        let asset = open_path(file.write(folder.path().join("cube.gltf"))).unwrap();
        assert_warnings(&asset, &[&format!("image 0: \"{uri}\" {why}")]);
        assert_eq!(asset.dependencies.contains(&folder.path().join(uri)), !uri.starts_with("https"));
        for Texture { slot, image, .. } in &asset.materials[MaterialIndex(0)].textures {
            let neutral = match slot {
                Slot::Normal | Slot::ClearcoatNormal => [128, 128, 255, 255],
                Slot::Anisotropy => [255, 128, 255, 255],
                Slot::Emissive => [0, 0, 0, 255],
                _ => [255; 4],
            };
            assert_eq!(*image.rgba8().unwrap(), neutral);
        }
    }
}

#[test]
fn a_size_without_the_data_for_it_is_not_believed() {
    let mut inflated = ktx2([0; 4]);
    inflated[96..104].copy_from_slice(&(1_u64 << 40).to_le_bytes());
    for (bytes, warning) in
        [(palette_png(30_000), "cannot hold 30000×30000 pixels"), (inflated, "larger than its pixels")]
    {
        let file = with_image(&bytes);
        assert!(allocations::measure(|| open_warning(&file, &[warning])).1 < 1 << 20);
    }
}

//! The importer, on files that the tests build.

mod accessors;
pub mod allocations;
mod animations;
mod compression;
mod docs;
mod extras;
mod files;
mod geometry;
mod images;
pub mod invariants;
mod limits;
mod lods;
mod materials;
pub mod mutations;
mod nodes;
mod refusals;
mod skins;

use std::path::Path;

use drawscope::import::*;

use crate::gltf::Gltf;

fn open_bytes(bytes: &[u8]) -> Result<Asset, ImportError> {
    import_bytes(bytes, "test.glb", Limits::default(), &Progress::default()).inspect(invariants::check)
}

fn open_path(path: impl AsRef<Path>) -> Result<Asset, ImportError> {
    import(path.as_ref(), Limits::default(), &Progress::default()).inspect(invariants::check)
}

/// Opens a file whose warnings are exactly these, each given by a part of its text, in any order.
#[track_caller]
fn open_warning(file: &Gltf, expected: &[&str]) -> Asset {
    let asset = open_bytes(&file.glb()).unwrap();
    assert_warnings(&asset, expected);
    asset
}

#[track_caller]
fn assert_warnings(asset: &Asset, expected: &[&str]) {
    let are_all_there = expected.iter().all(|text| asset.warnings.iter().any(|warning| warning.contains(text)));
    assert!(are_all_there && asset.warnings.len() == expected.len(), "{:#?} are not {expected:?}", asset.warnings);
}

#[track_caller]
fn open(file: &Gltf) -> Asset {
    open_warning(file, &[])
}

/// The message must name the file and hold `text`.
#[track_caller]
fn assert_refused(result: Result<Asset, ImportError>, text: &str) -> Cause {
    let error = result.map(drop).unwrap_err();
    let message = error.to_string();
    assert!(message.contains(&*error.path.to_string_lossy()) && message.contains(text), "{message} lacks {text}");
    error.cause
}

#[track_caller]
fn assert_same(asset: &Asset, clean: &Asset) {
    let content = |a: &Asset| format!("{:?}", (&a.nodes, &a.scenes, &a.meshes, &a.skins, &a.animations, &a.warnings));
    assert_eq!(content(asset), content(clean));
    assert_eq!(asset.materials, clean.materials);
}

fn first_geometry(asset: &Asset) -> &Geometry {
    &asset.meshes[MeshIndex(0)].primitives[0].geometry
}

fn details(asset: &Asset, node: usize) -> NodeDetails {
    asset.nodes[NodeIndex(node as u32)].details.as_deref().cloned().unwrap_or_default()
}

/// A cube with a two-pixel base colour texture.
fn textured_cube() -> Gltf {
    let mut file = Gltf::default();
    let texture = file.texture(2, &[[255, 0, 0, 255], [0, 0, 255, 128]]);
    let material = serde_json::json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture } } });
    let (material, cube) = (file.material(material), file.cube());
    file.show(cube, Some(material));
    file
}

fn base_color_image(asset: &Asset) -> &Image {
    &asset.materials[MaterialIndex(0)].texture(Slot::BaseColor).unwrap().image
}

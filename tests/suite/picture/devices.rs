//! The GPU scene and images, on devices with few abilities too.

use std::sync::Arc;

use drawscope::{
    app::RenderThread,
    config::Mode,
    gpu::{Abilities, Device, GpuError},
    import::Transform,
    world::{Edit, ObjectState},
};
use glam::{DVec3, dvec3};
use serde_json::json;

use super::{DEVICE, Studio, tile_x};
use crate::gltf::Gltf;

fn device_with(limits: wgpu::Limits) -> Arc<Device> {
    Device::open(&Device::instance(), None, Abilities::Only(limits.into(), wgpu::Features::empty())).unwrap()
}

#[test]
fn a_lost_device_is_reported_and_a_new_one_draws_the_same_edited_world() {
    let device = Device::headless().unwrap();
    let mut studio = Studio::on(&device, Gltf::cubes(9).import());
    let unedited = studio.shot();
    let adjustment = Transform { translation: DVec3::Y, ..Transform::default() };
    studio.stage.world.edit(Edit::Object(studio.object(4), ObjectState { adjustment, ..ObjectState::default() }));
    let edited = studio.shot();
    assert!(edited.differences(&unedited) > 0);

    device.device.destroy();
    studio.thread.send(studio.stage.request_at(0.0));
    let error = studio.thread.receive().unwrap_err();
    assert!(matches!(error, GpuError::Lost(_)), "{error}");

    studio.thread = RenderThread::spawn(|| Ok(DEVICE.clone()), false, || {});
    studio.stage.world.start_over();
    assert_eq!(studio.shot().differences(&edited), 0);
}

/// Cubes, and above them instances of one.
fn crowd() -> Gltf {
    let mut file = Gltf::cubes(1200);
    file.instances(0, &Vec::from_iter((0..900).map(|i| [(i % 30 * 2) as f32, 4.0, (i / 30) as f32 * 1.5])));
    file
}

#[test]
fn scattered_moves_land_whatever_the_device_can_do() {
    let (moved, lift) = ((0..1200).step_by(7), dvec3(0.0, 7.0, 0.0));
    let mut after = crowd();
    for node in moved.clone() {
        let translation = &mut after.json["nodes"][node]["translation"];
        *translation = json!(serde_json::from_value::<DVec3>(translation.take()).unwrap() + lift);
    }
    // The objects take 75 KiB and the instances 42 KiB, so both are spread over pages.
    let paged = wgpu::Limits { max_storage_buffer_binding_size: 32 << 10, ..wgpu::Limits::default() };
    let mut studios = [DEVICE.clone(), device_with(wgpu::Limits::default()), device_with(paged)]
        .map(|device| Studio::on(&device, crowd().import()));
    let mut fresh = Studio::orbit(&after);
    fresh.stage.views.clone_from(&studios[0].stage.views);
    // The shadow maps are fitted to bounds that moves may leave loose.
    studios.iter_mut().chain([&mut fresh]).for_each(|studio| studio.stage.switches.shadows = false);
    let (before, after) = (studios[0].shot(), fresh.shot());
    assert!(before.differences(&after) > 300);

    for (device, studio) in studios.iter_mut().enumerate() {
        assert_eq!(studio.shot().differences(&before), 0, "device {device}");
        for node in moved.clone() {
            let adjustment = Transform { translation: lift, ..Transform::default() };
            studio
                .stage
                .world
                .edit(Edit::Object(studio.object(node), ObjectState { adjustment, ..Default::default() }));
        }
        let shot = studio.shot();
        assert_eq!(shot.frame.uploaded_bytes, 64 * moved.len() as u64);
        assert_eq!(shot.differences(&after), 0, "device {device}");
    }
}

#[test]
fn an_image_past_the_limit_is_scaled_down_with_a_note() {
    let (limits, mut file) = (wgpu::Limits::default(), Gltf::default());
    let width = limits.max_texture_dimension_2d + 809;
    let row = Vec::from_iter((0..width).map(|x| if x < width / 2 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }));
    let texture = file.texture(width, &row.repeat(3));
    file.tiles([json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture } } })]);
    let shot = Studio::on(&device_with(limits), file.import()).facing(Mode::BaseColor).shot();
    assert_eq!([-0.25, 0.25].map(|x| shot.at(tile_x(0) + x, 0.0)), [[255, 0, 0], [0, 255, 0]]);
    assert!(matches!(&shot.picture.notes[..], [note] if note.contains("scaled down")), "{:?}", shot.picture.notes);
}

#[test]
fn textures_past_the_limit_are_left_out_from_the_least_important_with_a_note() {
    let mut file = Gltf::default();
    let [red, white] = [[255, 0, 0, 255], [255; 4]].map(|color| json!({ "index": file.texture(1, &[color]) }));
    file.tiles([json!({
        "pbrMetallicRoughness": { "baseColorTexture": red, "metallicRoughnessTexture": white },
        "normalTexture": white, "emissiveTexture": white, "occlusionTexture": white,
        "extensions": {
            "KHR_materials_clearcoat": {
                "clearcoatFactor": 1, "clearcoatTexture": white, "clearcoatRoughnessTexture": white, "clearcoatNormalTexture": white,
            },
            "KHR_materials_sheen": { "sheenColorFactor": [1, 1, 1], "sheenColorTexture": white, "sheenRoughnessTexture": white },
            "KHR_materials_specular": { "specularTexture": white, "specularColorTexture": white },
        },
    })]);
    let mut studio = Studio::on(&device_with(wgpu::Limits::default()), file.import()).facing(Mode::BaseColor);
    let shot = studio.shot();
    shot.assert_tiles(&[[255, 0, 0]]);
    let is_right = |note: &str| note.contains("specular_color") && note.contains("left out");
    assert!(matches!(&shot.picture.notes[..], [note] if is_right(note)), "{:?}", shot.picture.notes);
    studio.stage.look.mode = Mode::Lit;
    assert_eq!(studio.shot().picture.notes, [""; 0]);
}

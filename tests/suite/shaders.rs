//! The shaders, without a device.

use std::mem::offset_of;

use drawscope::gpu::{CascadeUniform, DrawRecord, OcclusionTask, Shaders, ViewUniform, shader::Variant};
use naga::back::{hlsl, msl};

#[test]
fn every_variant_compiles_and_translates_for_direct3d_and_metal() {
    let shaders = Shaders::default();
    for variant in Variant::covering_set() {
        let (module, info) = shaders.compile(&variant).unwrap_or_else(|error| panic!("{error}\nin {variant:?}"));
        let options = hlsl::Options::default();
        let written = hlsl::Writer::new(&mut String::new(), &options, &Default::default()).write(&module, &info, None);
        let for_direct3d = written.unwrap_or_else(|error| panic!("{error}\nin {variant:?}")).entry_point_names;
        let options = msl::Options { lang_version: (2, 2), ..Default::default() };
        let written = msl::write_string(&module, &info, &options, &Default::default());
        let for_metal = written.unwrap_or_else(|error| panic!("{error}\nin {variant:?}")).1.entry_point_names;
        assert!(!for_metal.is_empty() && for_metal.iter().all(Result::is_ok), "{for_metal:?} in {variant:?}");
        assert!(!for_direct3d.is_empty() && for_direct3d.iter().all(Result::is_ok), "{for_direct3d:?} in {variant:?}");
    }
}

#[test]
fn the_covering_set_takes_in_every_line() {
    let shaders = Shaders::default();
    let sources = Vec::from_iter(Variant::covering_set().iter().map(|variant| shaders.source(variant)));
    let covered = std::collections::HashSet::<&str>::from_iter(sources.iter().flat_map(|source| source.lines()));
    let list = |folder: std::path::PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut missed = Vec::new();
    for file in list(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders").into()).flat_map(list) {
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.starts_with('#') && !covered.contains(line));
        missed.extend(lines.map(|(_, number)| format!("{}:{number}", file.display())));
    }
    assert_eq!(missed, [""; 0]);
}

/// The size of a struct of the shaders, and the offset of each member.
fn layout_of(name: &str) -> (usize, Vec<(String, usize)>) {
    let shaders = Shaders::default();
    let declares = |variant: &Variant| shaders.source(variant).contains(&format!("struct {name} {{"));
    let (module, _) = shaders.compile(&Variant::covering_set().into_iter().find(declares).unwrap()).unwrap();
    let (_, found) = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
    (*span as usize, members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect())
}

macro_rules! layout {
    ($type:ty: $($field:ident)+) => {
        (size_of::<$type>(), vec![$((stringify!($field).to_owned(), offset_of!($type, $field))),+])
    };
}

#[test]
fn shared_structs_have_one_layout() {
    assert_eq!(layout_of("DrawRecord"), layout!(DrawRecord: first material object look layers factory));
    assert_eq!(
        layout_of("View"),
        layout!(ViewUniform:
            clip_from_relative cell exposure offset fog_density right lamps up lamp_groups back perspective viewport
            toward_sun last_sky_level sun_power per_shadow_distance sun_right slope sun_up shadow_texel_uv depth_plane
            cascade_far cascades lamp_slicing occlusion_tasks occlusion_bits
        )
    );
    assert_eq!(
        layout_of("Task"),
        layout!(OcclusionTask: center first half_size count arguments draw_first triangles first_bit object instances)
    );
    assert_eq!(layout_of("Cascade"), layout!(CascadeUniform: scale texel_metres shift layer));
    assert_eq!(
        layout_of("Arguments"),
        layout!(wgpu::util::DrawIndexedIndirectArgs: index_count instance_count first_index base_vertex first_instance)
    );
    // It is written as eight words.
    let finish = [("background", 0), ("selection", 16), ("ramp", 32)].map(|(name, offset)| (name.into(), offset));
    assert_eq!(layout_of("Finish"), (8 * 16, finish.into()));
}

#[test]
fn a_broken_file_is_named_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("factory")).unwrap();
    let good = include_str!("../../shaders/factory/local.wgsl");
    // Lines that are switched off still count.
    let place = format!("factory/local.wgsl:{}: ", good.lines().count() + 4);
    for (line, complaint) in [("fn broken( {}", "expected"), ("fn broken() -> f32 { return nothing; }", "nothing")] {
        let text = format!("{good}#if NEVER\nnonsense\n#endif\n{line}\n");
        std::fs::write(folder.path().join("factory/local.wgsl"), text).unwrap();
        let error = Shaders::from_folder(folder.path()).unwrap_err().to_string();
        assert!(error.starts_with(&place) && error.contains(complaint), "{error}");
    }
}

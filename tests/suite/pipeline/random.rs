//! After seeded random edits, switch flips and level loads, a scene equals one built afresh.

use std::collections::BTreeMap;

use drawscope::{
    config::{Path, SWITCHES},
    draw::{DrawCommand, VertexFactory},
    import::{AlphaMode, Asset, Factor},
    scene::{FACTOR_WORDS, Holdings, WORDS_PER_OBJECT, Word, Writes},
    visibility::{Draw, DrawList, Source},
    world::Sky,
};
use fastrand::Rng;

use super::*;

/// Every vertex factory, LODs, textures, a variant, and an animation of all that can be animated.
fn medley(cube_count: usize) -> Arc<Asset> {
    let mut file = cubes(cube_count);
    let joint = add_skinned(&mut file);
    add_landscape(&mut file, cube_count.is_multiple_of(2));
    add_lod_chain(&mut file);
    add_cube(
        &mut file,
        json!({ "alphaMode": "BLEND" }),
        json!({ "drawscope_emitter": "sprites", "drawscope_emitter_count": 5 }),
    );
    let texture = json!({ "baseColorTexture": { "index": file.texture(1, &[[cube_count as u8; 4]]) } });
    let leaves = file.material(json!({ "alphaMode": "MASK", "pbrMetallicRoughness": texture }));
    let (mut cube, quad) = (file.cube(), file.quad());
    cube["extensions"] = json!({ "KHR_materials_variants": { "mappings": [{ "material": leaves, "variants": [0] }] } });
    file.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Leafy" }] } });
    let pair = file.add("meshes", json!({ "primitives": [cube, quad] }));
    file.instances(pair, &Vec::from_iter((0..20).map(|i| [i as f32 * 3.1 - 30.0, 1.3, 0.0])));
    file.root(json!({ "mesh": pair }));
    let morphed = file.morphed(quad, [0.0, 3.0, 0.0]);
    let morphed = file.show(morphed, Some(leaves));

    file.animate(joint, "translation", &[(0.0, [0.0; 3]), (2.0, [40.0, 0.0, 0.0])]);
    file.animate(0, "scale", &[(0.0, [1.0; 3]), (2.0, [-1.0, 1.0, 1.0])]);
    file.animate(morphed, "weights", &[(0.0, [0.0]), (2.0, [1.0])]);
    file.animate_pointer(
        "/nodes/1/extensions/KHR_node_visibility/visible",
        &[(0.0, [0.0]), (1.0, [0.0]), (1.1, [1.0])],
    );
    file.animate_pointer(&format!("/materials/{leaves}/emissiveFactor"), &[(1.0, [0.0; 3]), (2.0, [1.0; 3])]);
    Arc::new(file.import())
}

fn point(random: &mut Rng, reach: f64) -> [f64; 3] {
    [(); 3].map(|()| (random.f64() * 2.0 - 1.0) * reach)
}

fn change_something(rig: &mut Rig, assets: &[Arc<Asset>], random: &mut Rng) {
    let (world, asset) = (&mut rig.stage.world, random.choice(assets).unwrap().clone());
    let levels = Vec::from_iter(world.levels());
    let Some(level) = random.choice(&levels) else {
        world.add_level(asset);
        return;
    };
    let (id, object, is_full) = (level.id, random.choice(&level.objects).unwrap().id, levels.len() > 3);
    let material = level.material_id(random.choice(level.materials.ids()).unwrap());
    match random.u8(..60) {
        0 if !is_full => _ = world.add_level(asset),
        1 if random.bool() => drop(world.remove_level(id)),
        1 => world.replace_level(id, asset, 0),
        2 => world.set_level_hidden(id, random.u8(..4) == 0),
        3 | 4 => world.set_animation(id, (random.u8(..4) > 0).then_some(0)),
        5 => world.set_variant(id, random.bool().then_some(0)),
        6 => world.edit(Edit::Sky(Sky::Procedural)),
        7..10 => _ = world.duplicate(object, point(random, 9.0).into()),
        10..15 => world.undo(),
        15..18 => world.redo(),
        18..20 => rig.seconds = random.f64() * 5.0,
        20 => _ = rig.look(&Vec::from_iter((0..random.usize(1..4)).map(|_| (point(random, 25.0), point(random, 5.0))))),
        21..28 => {
            // A fresh scene has no fade in progress.
            let switch = random.choice(SWITCHES).unwrap();
            let value = random.choice(switch.choices).unwrap();
            rig.set(&format!("{}={value} validate-cache=on lod-fade=off", switch.name));
        }
        // Most frames should be on the cached path.
        28 => _ = rig.set("cache=on force-dynamic=off sort=on pipeline=commands"),
        29..38 => _ = rig.edit_material(material.0, |material| change_material(material, random)),
        _ => _ = rig.edit(object.0, |state| change_object(state, material, random)),
    }
}

fn change_material(material: &mut Material, random: &mut Rng) {
    let factors = [Factor::Metallic, Factor::Roughness, Factor::Clearcoat, Factor::Emissive, Factor::Transmission];
    match random.u8(..4) {
        0 => {
            material.alpha_mode =
                random.choice([AlphaMode::Opaque, AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend]).unwrap()
        }
        1 => material.double_sided ^= true,
        // Few values, so that materials often become equal.
        _ => material.factors[random.choice(factors).unwrap()].fill(f32::from(random.u8(..3) / 2)),
    }
}

fn change_object(state: &mut ObjectState, material: MaterialId, random: &mut Rng) {
    match random.u8(..10) {
        0 => state.hidden ^= true,
        1 => state.deleted ^= true,
        2 => state.adjustment.scale.x *= -1.0,
        3 => state.materials = vec![(random.u32(..2), material)],
        4 => state.overrides.path = random.choice([Path::Cached, Path::PerView, Path::Dynamic]).unwrap(),
        5 => state.overrides.cast_shadow ^= true,
        6 => state.overrides.volumetric_shadow ^= true,
        7 => state.overrides.cull_distance = random.bool().then(|| random.f32() * 40.0),
        _ => state.adjustment.translation = point(random, 30.0).into(),
    }
}

/// What a GPU would hold after every frame's uploads.
#[derive(Default)]
struct Memory {
    objects: BTreeMap<u32, Word>,
    data: BTreeMap<u32, Word>,
}

impl Memory {
    fn upload(&mut self, counter: &FrameCounter) {
        let uploads = &counter.scene.uploads;
        for (buffer, Writes { spans, words }) in
            [(&mut self.objects, &uploads.objects), (&mut self.data, &uploads.data)]
        {
            // A move from 0 to -0 is no move, and is not uploaded.
            let unsigned = |word: &Word| word.map(|bits| if bits == (-0f32).to_bits() { 0 } else { bits });
            buffer.extend(spans.iter().cloned().flatten().zip(words.iter().map(unsigned)));
        }
    }

    /// A line for each visible command, with what it reads in place of the ids and addresses that depend on history.
    fn describe(&self, frame: &Frame, list: &DrawList, draw: &Draw) -> Vec<String> {
        let read =
            |buffer: &BTreeMap<u32, Word>, start: u32, len| Vec::from_iter((start..start + len).map(|at| buffer[&at]));
        let DrawCommand { pipeline, material, factory_words, .. } = *list.command(draw, &frame.tables.buckets);
        let (geometry, is_cached) = match draw.source {
            Source::Cached(bucket) => (frame.tables.buckets[bucket].geometry, true),
            Source::Rebuilt(index) => (list.rebuilt[index as usize].geometry, false),
        };
        let geometry = &frame.tables.geometries[geometry].source.name;
        let material = material.map(|material| read(&self.data, material.address.0, FACTOR_WORDS));
        let bound = read(&self.data, factory_words[0], u32::from(pipeline.factory != VertexFactory::Local));
        let copies = draw.object.map_or(1, |_| draw.instances);
        let line = |object: &ObjectId| {
            let record = read(&self.objects, object.0 * WORDS_PER_OBJECT, WORDS_PER_OBJECT);
            format!("{object} {record:?} ×{copies} {is_cached} {pipeline} {geometry} {material:?} {bound:?}")
        };
        list.objects(draw).iter().map(line).collect()
    }

    /// Each list's draws, as their visible commands. Only translucent ones keep their order.
    fn lists(&self, frame: &Frame) -> Vec<Vec<Vec<String>>> {
        let describe = |list: &DrawList| {
            let mut draws = Vec::from_iter(list.draws.iter().map(|draw| self.describe(frame, list, draw)));
            if !frame.tables.switches.sort {
                draws = draws.into_iter().flatten().map(|line| vec![line]).collect();
            }
            if list.pass != Pass::Translucent {
                draws.iter_mut().for_each(|lines| lines.sort());
                draws.sort();
            }
            draws
        };
        frame.views.iter().flat_map(|view| &view.lists).map(describe).collect()
    }
}

/// Leaves out the second copy of each pose, which a scene has only once the pose has changed.
fn lasting_holdings(counter: &FrameCounter) -> Holdings {
    Holdings { data_words: 0, ..counter.scene.holdings() }
}

fn run(seed: u64) {
    let (assets, mut random) = ([medley(2), medley(7), medley(40)], Rng::with_seed(seed));
    let (mut rig, mut memory, mut commands) = (Rig::of(Stage::of(assets.clone())), Memory::default(), [0; 2]);
    rig.set("shadows=on");
    for round in 0..200 {
        let mut frame = Frame::default();
        for _ in 0..3 {
            (0..random.usize(1..6)).for_each(|_| change_something(&mut rig, &assets, &mut random));
            frame = rig.frame();
            memory.upload(&rig.counter);
        }
        rig.stage.world.start_over();
        let (mut counter, mut fresh_memory) = (FrameCounter::default(), Memory::default());
        let fresh = counter.run(rig.stage.input_at(rig.seconds));
        fresh_memory.upload(&counter);
        for (kept, fresh) in memory.lists(&frame).iter().zip(fresh_memory.lists(&fresh)) {
            let odd = kept.iter().zip(&fresh).find(|(kept, fresh)| kept != fresh);
            assert!(odd.is_none() && kept.len() == fresh.len(), "seed {seed}, round {round}: {odd:#?}");
        }
        let summary = |frame: &Frame| (visible(frame), frame.tables.totals, frame.tables.buckets.len());
        assert_eq!(summary(&frame), summary(&fresh), "seed {seed}, round {round}");
        assert_eq!(summary(&frame), summary(&rig.stage.snapshot().frame()), "a snapshot; seed {seed}, round {round}");
        assert_eq!(lasting_holdings(&rig.counter), lasting_holdings(&counter), "seed {seed}, round {round}");
        assert_eq!(rig.counter.scene.lights, counter.scene.lights, "seed {seed}, round {round}");
        commands = [commands[0] + frame.total().reused, commands[1] + frame.total().rebuilt];
    }
    assert!(commands.iter().all(|count| *count > 1000), "too few commands were compared: {commands:?}");
    Vec::from_iter(rig.stage.world.levels().map(|level| level.id))
        .into_iter()
        .for_each(|id| drop(rig.stage.world.remove_level(id)));
    rig.frame();
    assert_eq!(rig.counter.scene.holdings(), Holdings::default());
}

#[test]
fn thousands_of_random_changes_leave_nothing_stale_and_nothing_leaked() {
    (1..=3).for_each(run);
}

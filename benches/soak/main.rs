//! Loads and unloads 500 levels over 20,000 frames of seeded random edits: `cargo bench --bench soak`.
//!
//! It fails on any wgpu error, on a stale command, and if memory grows. The second half repeats the first, so it needs
//! no larger GPU buffers. Resident memory must be flat sooner, or a cache that only grows would pass.

mod changes;
#[allow(dead_code)]
#[path = "../../tests/suite/gltf.rs"]
mod gltf;
mod memory;
#[allow(dead_code)]
#[path = "../rig/mod.rs"]
mod rig;

use std::path::{Path, PathBuf};

use drawscope::{
    app::{
        Source,
        examples::EXAMPLES,
        window::{Launch, Settings},
    },
    ui::{Command, Intent, Layout, Purpose, Tab},
    world::LevelId,
};
use fastrand::Rng;
use memory::Memory;
use rig::{Outcome, Rig};
use serde_json::json;

const ROUNDS: u64 = 20;
const LOADS_A_ROUND: usize = 25;
const FRAMES_A_LOAD: usize = 40;
const MOST_STREAMED: usize = 3;
/// The allocator's free lists, and which pipelines are kept, move resident memory by about this share.
const RESIDENT_SLACK: f64 = 0.1;
const SLACK: f64 = 0.05;

/// The lessons, which have every vertex factory, and files with textures of several sizes.
fn write_levels(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for example in &EXAMPLES[1..] {
        paths.push(folder.join(example.file_name));
        std::fs::write(folder.join(example.file_name), example.bytes)?;
    }
    for side in [16, 100, 256] {
        let mut file = gltf::Gltf::default();
        for shade in 0..6 {
            let texture = file.texture(side, &vec![[40 * shade, side as u8, 90, 255]; (side * side) as usize]);
            let material =
                file.material(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture } } }));
            let quad = file.quad();
            let mesh = file.mesh(quad, Some(material));
            file.root(json!({ "mesh": mesh, "translation": [2 * shade, 2, 0] }));
        }
        paths.push(file.write(folder.join(format!("posters-{side}.glb"))));
    }
    Ok(paths)
}

fn streamed(rig: &Rig) -> Vec<LevelId> {
    rig.session.stage.world.levels().map(|level| level.id).skip(1).collect()
}

/// It ends as it began, with the persistent level alone and unedited. Returns the draws that it made.
fn round(rig: &mut Rig, levels: &[PathBuf], sky: &drawscope::world::Sky, random: &mut Rng) -> Outcome<u64> {
    let (look, switches, mut draws) = (rig.session.stage.look, rig.session.stage.switches, 0);
    for _ in 0..LOADS_A_ROUND {
        if streamed(rig).len() == MOST_STREAMED {
            rig.act(Intent::UnloadLevel(streamed(rig)[random.usize(..MOST_STREAMED)]));
        }
        rig.act(Intent::UsePath(Purpose::AddLevel, levels[random.usize(..levels.len())].clone()));
        rig.finish_loading()?;
        for _ in 0..FRAMES_A_LOAD {
            for _ in 0..random.usize(1..4) {
                changes::any(&rig.session, sky, switches, random).into_iter().for_each(|intent| rig.act(intent));
            }
            rig.frame()?;
            let frame = &rig.session.now.frame;
            frame.stale.first().map_or(Ok(()), |stale| Err(stale.clone()))?;
            draws += u64::from(frame.total().draws);
        }
    }
    streamed(rig).into_iter().for_each(|level| rig.act(Intent::UnloadLevel(level)));
    while rig.session.stage.world.can_undo() {
        rig.act(Intent::Run(Command::Undo));
    }
    let placing = Intent::PlaceViews(Default::default());
    let (deselect, unpin) = (Intent::Run(Command::Deselect), Intent::Run(Command::Unpin));
    let views = [Intent::SetViewCount(1), placing, deselect, unpin, Intent::ShowTab(Tab::Meshes), Intent::Seek(0.0)];
    views.into_iter().chain([Intent::SetLook(look), Intent::SetSwitches(switches)]).for_each(|intent| rig.act(intent));
    (0..4).try_for_each(|_| rig.frame().map(drop)).map(|()| draws)
}

fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    let (levels, sky) = (write_levels(folder.path())?, folder.path().join("sky.hdr"));
    image::Rgb32FImage::from_pixel(32, 16, image::Rgb([1.0, 0.8, 0.6])).save(&sky)?;
    let sky = drawscope::world::Sky::load(&sky)?;
    let launch = Launch { sources: vec![Source::File(levels[1].clone())], ..Launch::default() };
    let layout = Layout { outliner_width: Some(150), details_width: Some(300), ..Layout::default() };
    let rig = &mut Rig::open(launch, Settings { layout, ..Settings::default() }, [610.0, 320.0])?;
    rig.session.is_playing = false;
    rig.session.stage.switches.set("validate-cache", "on").and(rig.session.stage.switches.set("shadow-size", "128"))?;
    rig.frame()?;
    let size = rig.session.stage.size;
    println!("{}x{} on {}", size.width, size.height, rig.gpu.info.name);
    println!("loads  frames      draws  resident MiB  heap MiB  GPU MiB  reserved  allocations");

    let mut samples = Vec::new();
    for number in 0..ROUNDS {
        let draws = round(rig, &levels, &sky, &mut Rng::with_seed(number % (ROUNDS / 2)))?;
        rig.gpu.wait(None)?;
        let (memory, loads) = (Memory::now(&rig.gpu), (number as usize + 1) * LOADS_A_ROUND);
        let Memory { resident_mib, heap_mib, gpu_allocated_mib, gpu_reserved_mib, gpu_allocations } = memory;
        let frames = loads * FRAMES_A_LOAD;
        println!(
            "{loads:5}{frames:8}{draws:11}{resident_mib:14.1}{heap_mib:10.1}{gpu_allocated_mib:9.1}{gpu_reserved_mib:10.1}{gpu_allocations:13}"
        );
        samples.push(memory);
    }

    let check = |name: &str, figure: fn(&Memory) -> f64, warm_up: u64, slack: f64| -> Outcome {
        let (first, rest) = samples.split_at(warm_up as usize);
        let [before, after] = [first, rest].map(|part| part.iter().map(figure).fold(0.0, f64::max));
        println!("{name}: at most {before:.1} in the first {warm_up} rounds, and {after:.1} after them");
        if after > before * (1.0 + slack) { Err(format!("{name} grew").into()) } else { Ok(()) }
    };
    let resident = check("resident MiB", |memory| memory.resident_mib, ROUNDS / 4, RESIDENT_SLACK);
    let heap = check("heap MiB", |memory| memory.heap_mib, ROUNDS / 2, SLACK);
    let allocated = check("GPU MiB", |memory| memory.gpu_allocated_mib, ROUNDS / 2, SLACK);
    resident.and(heap).and(allocated).and(check(
        "GPU allocations",
        |memory| memory.gpu_allocations as f64,
        ROUNDS / 2,
        SLACK,
    ))
}

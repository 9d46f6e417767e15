//! Times the worst frames around big changes: `cargo bench --bench hitches -- FILE [STREAMED]`.
//!
//! FILE is the persistent level, in four views of a 1920×1080 window. STREAMED, or else FILE again, is added and
//! unloaded. A frame is one pass of the interface and then one picture, until the GPU has finished it.

mod rig;

use std::{path::PathBuf, time::Duration};

use drawscope::{
    app::{
        Source,
        window::{Launch, Settings},
    },
    config::Placing,
    ui::{Command, Intent, Purpose, Selection},
    world::{Edit, LevelId, ObjectId, Sky},
};
use rig::{Outcome, Rig};

/// Those timed once a change has taken effect.
const FRAMES_AFTER: usize = 20;

/// Prints the frames from an intent until a while after `has_come`.
fn measure(rig: &mut Rig, name: &str, intent: Intent, has_come: impl Fn(&Rig) -> bool) -> Outcome {
    rig.longest_pass = Duration::ZERO;
    rig.act(intent);
    let (acting, mut times) = (rig.longest_pass, Vec::new());
    while rig.session.is_loading() || !has_come(rig) {
        times.push(rig.frame()?);
    }
    for _ in 0..FRAMES_AFTER {
        times.push(rig.frame()?);
    }
    times[0] += acting;
    times.sort_unstable_by(|a, b| b.cmp(a));
    let columns = [times[0], times[1], times[times.len() / 2], rig.longest_pass];
    println!("{name:<18}{}", columns.map(|time| format!("{:12.1}", time.as_secs_f64() * 1e3)).concat());
    Ok(())
}

fn main() -> Outcome {
    let files = Vec::from_iter(rig::arguments().map(PathBuf::from));
    let (file, streamed) =
        files.first().zip(files.last()).ok_or("usage: cargo bench --bench hitches -- FILE [STREAMED]")?;
    let folder = tempfile::tempdir()?;
    let sky = folder.path().join("sky.hdr");
    image::Rgb32FImage::from_fn(2048, 1024, |_, y| image::Rgb([1.0, 1.2, 2.0 - y as f32 / 1024.0])).save(&sky)?;

    let sources = vec![Source::File(file.clone())];
    let launch = Launch { sources, views: Some(4), placing: Some(Placing::Players), ..Launch::default() };
    let rig = &mut Rig::open(launch, Settings::default(), [1920.0, 1080.0])?;
    rig.session.is_playing = false;
    (0..FRAMES_AFTER).try_for_each(|_| rig.frame().map(drop))?;
    println!("{} objects on {}", rig.session.now.frame.tables.totals.objects, rig.gpu.info.name);
    println!("{:<18}{:>12}{:>12}{:>12}{:>12}", "ms", "worst frame", "next worst", "median", "interface");

    let at_once = |_: &Rig| true;
    measure(rig, "nothing", Intent::Run(Command::Deselect), at_once)?;
    measure(rig, "add level", Intent::UsePath(Purpose::AddLevel, streamed.clone()), at_once)?;
    measure(rig, "unload level", Intent::UnloadLevel(LevelId(1)), at_once)?;
    measure(rig, "new sky light", Intent::UsePath(Purpose::Sky, sky), |rig| {
        rig.session.stage.world.sky().path().is_some()
    })?;
    measure(rig, "built-in sky", Intent::Edit(Edit::Sky(Sky::Procedural)), at_once)?;
    measure(rig, "reload", Intent::Run(Command::Reload), at_once)?;
    measure(rig, "select", Intent::Select(Selection::of_objects([ObjectId(0)])), at_once)?;
    measure(rig, "isolate", Intent::Run(Command::Isolate), at_once)?;
    measure(rig, "show all", Intent::Run(Command::ShowAll), at_once)
}

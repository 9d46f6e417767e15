//! Draws a glTF scene offscreen with Bevy under the conditions in `docs/performance.md`
//! and prints one line of JSON.
//!
//!     bevy-peer SCENE [--views 1|2|4] [--size WxH] [--frames N] [--no-shadows]
//!                     [--gpu-culling] [--occlusion] [--shot OUT.png]

use std::{
    collections::VecDeque,
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy::{
    app::PluginsState,
    camera::{Exposure, RenderTarget, Viewport, visibility::NoCpuCulling},
    core_pipeline::prepass::DepthPrepass,
    light::{
        CascadeShadowConfigBuilder, DirectionalLightShadowMap, ShadowFilteringMethod,
        cluster::ClusterConfig,
    },
    log::{Level, LogPlugin},
    prelude::*,
    render::{
        Render, RenderApp, RenderPlugin, RenderSystems,
        occlusion_culling::OcclusionCulling,
        render_resource::{PollType, TextureFormat},
        renderer::{RenderAdapterInfo, RenderDevice, RenderQueue},
        view::screenshot::{Screenshot, save_to_disk},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    world_serialization::WorldInstanceReady,
};

const WARM_UP_FRAMES: usize = 20;
const FRAMES_IN_FLIGHT: usize = 2;
/// Frames between spawning the scene and its first complete image.
const PIPELINE_DEPTH: usize = 3;
const LOAD_LIMIT: Duration = Duration::from_secs(240);

#[derive(Resource, Clone)]
struct Options {
    scene: PathBuf,
    views: u32,
    size: UVec2,
    frames: usize,
    shadows: bool,
    gpu_culling: bool,
    occlusion: bool,
    shot: Option<String>,
}

#[derive(Resource)]
struct Target(Handle<Image>);

#[derive(Resource)]
struct Spawned;

fn options() -> Options {
    let args: Vec<String> = std::env::args().collect();
    let has = |flag: &str| args.iter().any(|a| a == flag);
    let value = |flag: &str| args.iter().skip_while(|a| *a != flag).nth(1).cloned();
    let size = value("--size").unwrap_or("1920x1080".into());
    let (width, height) = size.split_once('x').expect("--size WxH");
    Options {
        scene: std::fs::canonicalize(args.get(1).expect("a scene")).expect("the scene's path"),
        views: value("--views").map_or(1, |v| v.parse().expect("--views N")),
        size: UVec2::new(
            width.parse().expect("width"),
            height.parse().expect("height"),
        ),
        frames: value("--frames").map_or(200, |v| v.parse().expect("--frames N")),
        shadows: !has("--no-shadows"),
        gpu_culling: has("--gpu-culling"),
        occlusion: has("--occlusion"),
        shot: value("--shot"),
    }
}

fn viewport(view: u32, options: &Options) -> Viewport {
    let grid = UVec2::new(options.views.min(2), options.views.div_ceil(2));
    let cell = options.size / grid;
    Viewport {
        physical_position: UVec2::new(view % 2, view / 2) * cell,
        physical_size: cell,
        ..default()
    }
}

fn scene_file(options: &Options) -> String {
    options
        .scene
        .file_name()
        .unwrap()
        .to_string_lossy()
        .into_owned()
}

fn load(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut images: ResMut<Assets<Image>>,
    options: Res<Options>,
) {
    let image = Image::new_target_texture(
        options.size.x,
        options.size.y,
        TextureFormat::Rgba8UnormSrgb,
        None,
    );
    commands.insert_resource(Target(images.add(image)));
    commands.insert_resource(Loading(assets.load(scene_file(&options))));
}

#[derive(Resource)]
struct Loading(Handle<Gltf>);

/// Takes the scene and the clip from one parse of the file, and lets the rest go.
fn spawn(mut commands: Commands, loading: Res<Loading>, files: Res<Assets<Gltf>>) {
    if let Some(file) = files.get(&loading.0) {
        commands.insert_resource(Clip(file.animations[0].clone()));
        commands
            .spawn(WorldAssetRoot(file.scenes[0].clone()))
            .observe(set_up);
        commands.remove_resource::<Loading>();
    }
}

#[derive(Resource)]
struct Clip(Handle<AnimationClip>);

#[allow(clippy::too_many_arguments)]
fn set_up(
    _: On<WorldInstanceReady>,
    mut commands: Commands,
    options: Res<Options>,
    target: Res<Target>,
    clip: Res<Clip>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut cameras: Query<(Entity, &Name, &mut Camera)>,
    mut suns: Query<(Entity, &mut DirectionalLight)>,
    mut players: Query<(Entity, &mut AnimationPlayer)>,
    meshes: Query<Entity, With<Mesh3d>>,
) {
    let mut cameras: Vec<_> = cameras.iter_mut().collect();
    cameras.sort_by_key(|(_, name, _)| name.to_string());
    for (view, (entity, _, mut camera)) in (0..).zip(cameras) {
        if view >= options.views {
            commands.entity(entity).despawn();
            continue;
        }
        camera.is_active = true;
        camera.order = view as isize;
        camera.viewport = Some(viewport(view, &options));
        let exposure = Exposure { ev100: 0.0 };
        commands
            .entity(entity)
            .insert((
                RenderTarget::from(target.0.clone()),
                Msaa::Off,
                ShadowFilteringMethod::Hardware2x2,
                ClusterConfig::Single,
                exposure,
            ))
            .insert_if(NoCpuCulling, || options.gpu_culling)
            .insert_if((DepthPrepass, OcclusionCulling), || options.occlusion);
    }
    for (entity, mut sun) in &mut suns {
        sun.shadow_maps_enabled = options.shadows;
        let cascades = CascadeShadowConfigBuilder {
            num_cascades: 2,
            first_cascade_far_bound: 30.0,
            maximum_distance: 150.0,
            ..default()
        };
        commands.entity(entity).insert(cascades.build());
    }
    if options.gpu_culling {
        for entity in &meshes {
            commands.entity(entity).insert(NoCpuCulling);
        }
    }
    let (graph, index) = AnimationGraph::from_clip(clip.0.clone());
    let graph = graphs.add(graph);
    for (entity, mut player) in &mut players {
        player.play(index).repeat();
        commands
            .entity(entity)
            .insert(AnimationGraphHandle(graph.clone()));
    }
    commands.insert_resource(Spawned);
}

/// Stands in for a swapchain: the CPU may run only so far ahead of the GPU.
fn limit_frames_in_flight(
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut waits: Local<VecDeque<PollType>>,
) {
    waits.push_back(PollType::Wait {
        submission_index: Some(queue.submit([])),
        timeout: None,
    });
    if waits.len() >= FRAMES_IN_FLIGHT {
        device
            .poll(waits.pop_front().unwrap())
            .expect("the device is alive");
    }
}

/// CPU time of all threads in milliseconds, and peak resident memory in MiB.
fn usage() -> (f64, f64) {
    // SAFETY: `rusage` is plain data, and `getrusage` fills it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    let ms = |t: libc::timeval| t.tv_sec as f64 * 1e3 + t.tv_usec as f64 / 1e3;
    (
        ms(usage.ru_utime) + ms(usage.ru_stime),
        usage.ru_maxrss as f64 / 1024.0,
    )
}

fn run_frames(app: &mut App, count: usize) -> Vec<f64> {
    let frame = |_| {
        let start = Instant::now();
        app.update();
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..count).map(frame).collect()
}

fn main() {
    let start = Instant::now();
    let options = options();
    let folder = options
        .scene
        .parent()
        .unwrap()
        .to_string_lossy()
        .into_owned();
    let plugins = DefaultPlugins
        .set(AssetPlugin {
            file_path: folder,
            ..default()
        })
        .set(LogPlugin {
            level: Level::WARN,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        });
    let mut app = App::new();
    app.add_plugins(plugins)
        .insert_resource(options.clone())
        .insert_resource(DirectionalLightShadowMap { size: 1024 })
        .insert_resource(GlobalAmbientLight {
            brightness: 0.3,
            ..default()
        })
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
            1.0 / 60.0,
        )))
        .add_systems(Startup, load)
        .add_systems(Update, spawn.run_if(resource_exists::<Loading>));
    app.sub_app_mut(RenderApp).add_systems(
        Render,
        limit_frames_in_flight.in_set(RenderSystems::Cleanup),
    );
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();

    while !app.world().contains_resource::<Spawned>() {
        assert!(start.elapsed() < LOAD_LIMIT, "the scene did not load");
        app.update();
        std::thread::sleep(Duration::from_millis(2));
    }
    run_frames(&mut app, PIPELINE_DEPTH);
    let first_frame_ms = start.elapsed().as_secs_f64() * 1e3;

    run_frames(&mut app, WARM_UP_FRAMES);
    let (cpu_before, _) = usage();
    let mut times = run_frames(&mut app, options.frames);
    let (cpu_after, peak_rss_mib) = usage();
    let frame_ms = times.iter().sum::<f64>() / times.len() as f64;
    times.sort_by(f64::total_cmp);
    println!(
        r#"{{"adapter":{:?},"views":{},"frames":{},"first_frame_ms":{first_frame_ms:.0},"frame_ms":{frame_ms:.3},"frame_p99_ms":{:.3},"cpu_ms":{:.3},"peak_rss_mib":{peak_rss_mib:.0}}}"#,
        app.world().resource::<RenderAdapterInfo>().name,
        options.views,
        options.frames,
        times[(times.len() - 1) * 99 / 100],
        (cpu_after - cpu_before) / options.frames as f64,
    );

    if let Some(path) = options.shot {
        let image = app.world().resource::<Target>().0.clone();
        app.world_mut()
            .spawn(Screenshot::image(image))
            .observe(save_to_disk(path));
        run_frames(&mut app, 8);
    }
    // SAFETY: the output is flushed. Exit handlers are skipped because the render thread still runs.
    unsafe { libc::_exit(0) }
}

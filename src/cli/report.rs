//! `drawscope report`: the inspector's numbers, with no GPU and no display.

use std::path::PathBuf;

use super::{Failure, Options, WhatIf, output::print_result};
use crate::{
    app::{Clock, Stage},
    config::CameraSource,
    report::{
        Cost, Report,
        budget::{Budget, Spot, Watch},
        why::Why,
        words::{counted, listed},
    },
    world::{ObjectId, World},
};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A .gltf or .glb file; any more are streamed levels
    #[arg(value_name = "FILE", required_unless_present = "setup")]
    files: Vec<PathBuf>,
    /// Prints JSON, with every row, in place of tables
    #[arg(long)]
    json: bool,
    /// Says why two nodes, each given by number or name, are not one draw
    #[arg(long, value_name = "NODE", num_args = 2, action = clap::ArgAction::Set)]
    why: Vec<String>,
    /// Checks every frame against a file of limits, or the rule of thumb `phone`, `console` or `desktop`
    #[arg(long, value_name = "FILE.toml", help_heading = "Budget")]
    budget: Option<PathBuf>,
    /// Moves the first view to where, at eye height, it costs most
    #[arg(long, help_heading = "Budget")]
    worst_spot: bool,
    /// Leaves out the advice, each piece of which runs the pipeline again
    #[arg(long, help_heading = "Advice")]
    no_advice: bool,
    #[command(flatten)]
    what_if: WhatIf,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { files, json, why, budget, worst_spot, no_advice, what_if, options } = arguments;
    let budget = budget.as_deref().map(Budget::load).transpose()?;
    let stage = options.stage(&files)?;
    let clock = options.clock(&stage, 1);
    let mut stage = what_if.applied_to(stage)?;
    let compared = objects_named(&stage.world, &why)?;
    let spot = if worst_spot { move_to_worst_spot(&mut stage, clock, budget.as_ref()) } else { None };

    let (mut warnings, mut watch) = (stage.world.warnings(), budget.as_ref().map(Watch::new));
    let frames = stage.count(clock).inspect(|frame| {
        warnings.extend_from_slice(&frame.stale);
        watch.iter_mut().for_each(|watch| watch.add(frame));
    });
    let frame = frames.last().expect("there is at least one frame");
    let verdict = watch.and_then(Watch::verdict);
    let why = Vec::from_iter(
        compared.iter().flat_map(|objects| (0..frame.views.len()).map(|view| Why::new(&frame, view, *objects))),
    );
    let advice = (!no_advice && (json || why.is_empty())).then(|| {
        let snapshot = stage.snapshot().after((0..clock.frames).map(|frame| clock.seconds_at(frame)));
        snapshot.advise(&what_if.exclusions(), Cost::of(&frame))
    });

    let report = Report {
        frame: &frame,
        warnings: &warnings,
        advice: advice.as_deref(),
        verdict: verdict.as_ref(),
        spot,
        why: &why,
    };
    print_result(&report, json)?;
    verdict.filter(|verdict| verdict.over).map_or(Ok(()), |verdict| Err(Failure::over_budget(verdict.text)))
}

fn move_to_worst_spot(stage: &mut Stage, clock: Clock, budget: Option<&Budget>) -> Option<Spot> {
    let snapshot = stage.snapshot().after([clock.start_seconds].into_iter());
    let spot = snapshot.worst_spot(0, budget.unwrap_or(&Budget::default()))?;
    (stage.views[0].camera, stage.views[0].name) = (CameraSource::Free(spot.camera), "Worst spot".into());
    Some(spot)
}

/// `None` if there are no names. A name that exactly two objects have stands for both when it is given twice.
fn objects_named(world: &World, names: &[String]) -> Result<Option<[ObjectId; 2]>, Failure> {
    let [first, second] = names else { return Ok(None) };
    let find = |name: &String, place: usize| {
        let mut found = Vec::new();
        for level in world.levels() {
            // A node that only holds others stands for the objects under it.
            let mut stack = level.asset.nodes_named(name);
            while let Some(node) = stack.pop() {
                match level.objects_of(node).first() {
                    Some(object) => found.push((object.id, node)),
                    None => stack.extend(&level.asset.nodes[node].children),
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        found.sort_unstable();
        found.dedup();
        match found[..] {
            [] => Err(format!("--why: no node that is drawn has the name or number {name:?}")),
            [(object, _)] => Ok(object),
            [_, _] if first == second => Ok(found[place].0),
            _ => {
                let numbers = Vec::from_iter(found.iter().take(5).map(|(_, node)| node.to_string()));
                let meshes = counted(found.len() as u64, "mesh");
                Err(format!("--why: {name:?} stands for {meshes}; give a node's number, such as {}", listed(&numbers)))
            }
        }
    };
    Ok(Some([find(first, 0).map_err(Failure::bad_input)?, find(second, 1).map_err(Failure::bad_input)?]))
}

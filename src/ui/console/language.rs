//! What can be typed at the console: switches, and Unreal's names for them and for parts of the inspector.

use crate::{
    config::{SWITCHES, Switches},
    ui::{Command, Intent, Tab},
};

/// An Unreal console variable, the switch that it stands for, and the switch's value for each of its own.
struct Variable(&'static str, &'static str, &'static [(&'static str, &'static str)]);

const BOOLEAN: &[(&str, &str)] = &[("0", "off"), ("1", "on")];

const VARIABLES: &[Variable] = &[
    Variable("r.MeshDrawCommands.UseCachedCommands", "cache", BOOLEAN),
    Variable("r.MeshDrawCommands.DynamicInstancing", "instancing", BOOLEAN),
    Variable("r.MeshDrawCommands.ParallelPassSetup", "parallel", BOOLEAN),
    Variable("r.AllowOcclusionQueries", "occlusion-culling", BOOLEAN),
    Variable("r.EarlyZPass", "depth-prepass", &[("0", "off"), ("1", "on"), ("2", "on")]),
    Variable("r.ForceLOD", "lod", &[("-1", "auto")]),
    Variable("r.Shadow.CSM.MaxCascades", "shadow-cascades", &[]),
    Variable("r.Shadow.MaxCSMResolution", "shadow-size", &[]),
    Variable("ShowFlag.DynamicShadows", "shadows", BOOLEAN),
];

const ORDERS: [(&str, &str, Intent); 5] = [
    (
        "FreezeRendering",
        "Freeze the active view's culling, or let it follow the camera again.",
        Intent::Run(Command::Freeze),
    ),
    ("stat unit", "Show the time of each stage, frame by frame.", Intent::ShowTab(Tab::Timeline)),
    ("stat initviews", "Show what each view culled, reused and rebuilt.", Intent::ShowTab(Tab::Views)),
    ("stat scenerendering", "Show the draws of each view and pass.", Intent::ShowTab(Tab::Draws)),
    ("profilegpu", "Show each pass with its time on the GPU.", Intent::ShowTab(Tab::Passes)),
];

pub struct Completion {
    pub text: String,
    pub help: String,
}

/// The names that hold what has been typed; after a switch's name, its values.
pub fn completions(typed: &str) -> Vec<Completion> {
    let typed = typed.trim_start().to_lowercase();
    let completion = |text: &str, help: &str| Completion { text: text.into(), help: help.into() };
    let valued = SWITCHES.iter().find(|info| typed.split_once([' ', '=']).is_some_and(|(name, _)| name == info.name));
    let mut all = match valued {
        Some(info) => {
            info.choices.iter().map(|value| completion(&format!("{} {value}", info.name), info.help)).collect()
        }
        None => {
            let switches = SWITCHES.iter().map(|info| completion(info.name, info.help));
            let variables = VARIABLES
                .iter()
                .map(|Variable(name, switch, _)| completion(name, &format!("Unreal's name for {switch}.")));
            let orders = ORDERS.into_iter().map(|(name, help, _)| completion(name, help));
            Vec::from_iter(switches.chain(variables).chain(orders))
        }
    };
    all.retain(|completion| completion.text.to_lowercase().contains(&typed.replace('=', " ")));
    all.sort_by_key(|completion| !completion.text.to_lowercase().starts_with(&typed));
    all
}

/// The reply to a line, and what it asks for.
pub fn run(line: &str, mut switches: Switches) -> Result<(String, Option<Intent>), String> {
    let words = Vec::from_iter(line.split([' ', '=']).filter(|word| !word.is_empty()));
    if let Some((_, help, intent)) = ORDERS.into_iter().find(|(name, ..)| name.eq_ignore_ascii_case(&words.join(" "))) {
        return Ok((help.into(), Some(intent)));
    }
    let (name, value) = match words[..] {
        ["help"] | [] => {
            return Ok((
                "Type a switch and a value, such as: cache off. A name alone gives its help. Tab completes.".into(),
                None,
            ));
        }
        ["help", name] | [name] => (name, None),
        [name, value] => (name, Some(value)),
        _ => return Err("Expected a switch and at most one value.".into()),
    };
    let variable = VARIABLES.iter().find(|Variable(unreal, ..)| unreal.eq_ignore_ascii_case(name));
    let (name, values) = variable.map_or((name, &[][..]), |Variable(_, switch, values)| (switch, values));
    let info = SWITCHES.iter().find(|info| info.name == name);
    if let (None, Some(info), Some(now)) = (value, info, switches.get(name)) {
        return Ok((format!("{name} is {now}. {} It takes: {}.", info.help, info.values()), None));
    }
    let value = value.unwrap_or_default();
    let value = values.iter().find(|(unreal, _)| *unreal == value).map_or(value, |(_, ours)| ours);
    switches.set(name, value).map_err(|error| crate::ui::kit::text::sentence(&error.to_string()))?;
    Ok((format!("{name} = {value}"), Some(Intent::SetSwitches(switches))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_unreals_variables_sets_a_switch() {
        for Variable(unreal, switch, values) in VARIABLES {
            let choices = SWITCHES.iter().find(|info| info.name == *switch).unwrap().choices;
            let (typed, meant) = values.first().copied().unwrap_or((choices[0], choices[0]));
            let (_, intent) = run(&format!("{} {typed}", unreal.to_lowercase()), Switches::default()).unwrap();
            assert!(matches!(intent, Some(Intent::SetSwitches(set)) if set.get(switch).as_deref() == Some(meant)));
        }
    }

    #[test]
    fn names_complete_and_then_values() {
        let texts = |typed| Vec::from_iter(completions(typed).into_iter().map(|completion| completion.text));
        assert_eq!(texts("cach"), ["cache", "validate-cache", "r.MeshDrawCommands.UseCachedCommands"]);
        assert_eq!(texts("cache=of"), ["cache off"]);
    }
}

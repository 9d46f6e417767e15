//! Picks something that a user might do.

use std::sync::Arc;

use drawscope::{
    app::window::Session,
    config::{Look, Mode, Msaa, Path, Placing, SWITCHES, Switches},
    import::{AlphaMode, Factor, Material},
    ui::{Command, Intent, Selection, Tab},
    world::{Edit, LevelId, MaterialId, ObjectState, Sky},
};
use fastrand::Rng;
use strum::VariantArray;

/// `usual` are the switches that most frames should have.
pub fn any(session: &Session, sky: &Sky, usual: Switches, random: &mut Rng) -> Option<Intent> {
    let (stage, world) = (&session.stage, &session.stage.world);
    let level = random.choice(Vec::from_iter(world.levels()))?;
    let (object, index) = (random.choice(&level.objects)?, random.choice(level.materials.ids())?);
    // A copy lasts as long as its level does, so that undo can bring it back.
    let is_streamed = |id: &_| world.object(*id).is_some_and(|(level, _)| level.id != LevelId::PERSISTENT);
    Some(match random.u8(..100) {
        0 => Intent::Edit(Edit::Sky(if random.bool() { sky.clone() } else { Sky::Procedural })),
        1 => Intent::SetViewCount(random.usize(1..=4)),
        2 => Intent::PlaceViews(random.choice([Placing::Orbit, Placing::File, Placing::Players])?),
        // Each new look compiles every pipeline again, which takes a software driver seconds.
        3 if random.u8(..3) == 0 => {
            let (mode, msaa) = (*random.choice(Mode::VARIANTS)?, random.choice([Msaa::Off, Msaa::Four])?);
            Intent::SetLook(if random.u8(..4) == 0 { Look { mode, msaa, ..stage.look } } else { Look::default() })
        }
        4 if random.bool() => {
            let (switch, mut switches) = (random.choice(SWITCHES)?, stage.switches);
            switches.set(switch.name, random.choice(switch.choices)?).ok()?;
            Intent::SetSwitches(Switches { validate_cache: true, shadow_size: usual.shadow_size, ..switches })
        }
        5 => Intent::SetSwitches(usual),
        6 => Intent::ShowTab(*random.choice(Tab::VARIANTS).filter(|tab| **tab != Tab::Advice)?),
        7 if level.id != LevelId::PERSISTENT => Intent::HideLevel(level.id, random.u8(..4) == 0),
        8 => Intent::Run(random.choice([Command::Pin, Command::Unpin, Command::Freeze, Command::FrameSelection])?),
        9 => Intent::Run(random.choice([Command::Isolate, Command::ShowAll, Command::ShowAll, Command::ShowAll])?),
        10..12 if session.selection.objects.iter().all(is_streamed) => Intent::Run(Command::Duplicate),
        12..14 => {
            Intent::Pick { pixel: [random.u32(..stage.size.width), random.u32(..stage.size.height)], is_added: false }
        }
        14..18 => Intent::Select(Selection::of_objects(random.bool().then_some(object.id))),
        18..28 => Intent::Run(random.choice([Command::Undo, Command::Undo, Command::Redo])?),
        28..48 => Intent::Seek(random.f64() * 10.0),
        48..60 => {
            let mut material = Material::clone(&level.materials[index]);
            change_material(&mut material, random)?;
            Intent::Edit(Edit::Material(level.material_id(index), Arc::new(material)))
        }
        _ => {
            let mut state = level.state_of(object);
            change_object(&mut state, level.material_id(index), random)?;
            Intent::Edit(Edit::Object(object.id, state))
        }
    })
}

fn change_material(material: &mut Material, random: &mut Rng) -> Option<()> {
    let factors = [Factor::BaseColor, Factor::Metallic, Factor::Roughness, Factor::Emissive];
    match random.u8(..12) {
        0 => material.alpha_mode = *random.choice(AlphaMode::VARIANTS)?,
        1 => material.double_sided ^= true,
        2 => material.factors[Factor::Transmission].fill(f32::from(random.u8(..4) == 0)),
        // Few values, so that materials often become equal.
        _ => material.factors[random.choice(factors)?].fill(random.choice([0.5, 1.0])?),
    }
    Some(())
}

fn change_object(state: &mut ObjectState, material: MaterialId, random: &mut Rng) -> Option<()> {
    match random.u8(..12) {
        0 => state.hidden ^= true,
        1 => state.deleted ^= true,
        2 => state.adjustment.scale.x *= -1.0,
        3 => state.materials = vec![(0, material)],
        4 => state.overrides.path = *random.choice(Path::VARIANTS)?,
        5 => state.overrides.cast_shadow ^= true,
        6 => state.overrides.volumetric_shadow ^= true,
        _ => state.adjustment.translation = [(); 3].map(|()| random.f64() * 10.0 - 5.0).into(),
    }
    Some(())
}

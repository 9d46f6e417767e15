//! The one table of the kinds of advice.

use super::{draft::Draft, fixes};
use crate::{report::Savings, visibility::Counters};

#[derive(Debug)]
pub struct Rule {
    /// What `--apply` takes.
    pub name: &'static str,
    pub title: &'static str,
    pub mend: &'static str,
    /// How the picture changes; `None` if it is kept.
    pub picture: Option<&'static str>,
    /// Mends the draft, and says what was wrong.
    pub(super) fix: fn(&mut Draft) -> Option<String>,
    /// Whether a saving, on a frame of the given cost, is worth the user's attention.
    pub(super) is_worthwhile: fn(&Savings, &Counters) -> bool,
}

/// One in a thousand is the least that is worth an artist's time.
fn saves_draws(saves: &Savings, frame: &Counters) -> bool {
    saves.draws > i64::from(frame.draws / 1000)
}

fn saves_rebuilds(saves: &Savings, _: &Counters) -> bool {
    saves.rebuilt > 0
}

/// Of two that save as much, the earlier ranks first.
pub static RULES: &[Rule] = &[
    Rule {
        name: "share-geometry",
        title: "Share equal geometry",
        mend: "Run `gltf-transform dedup in.glb out.glb`. In Blender, select the copies and choose \
               Object > Link/Transfer Data > Link Object Data; make further copies with Alt+D.",
        picture: None,
        fix: fixes::sharing::share,
        is_worthwhile: saves_draws,
    },
    Rule {
        name: "share-baked-geometry",
        title: "Share geometry whose transform was baked in",
        mend: "In Blender, replace the copies with linked duplicates (Alt+D) of one, and do not apply their \
               transforms. In another exporter, turn off baking or freezing of transforms.",
        picture: None,
        fix: fixes::baked::share,
        is_worthwhile: saves_draws,
    },
    Rule {
        name: "remove-override",
        title: "Remove path overrides",
        mend: "In Blender, delete drawscope_path under Object Properties > Custom Properties.",
        picture: None,
        fix: fixes::nodes::remove_overrides,
        is_worthwhile: saves_rebuilds,
    },
    Rule {
        name: "bake-pose",
        title: "Bake poses that never change",
        mend: "Unless the game animates them, apply the Armature modifier in Blender, and choose \
               Apply All Shape Keys in the shape keys' menu.",
        picture: None,
        fix: fixes::pose::bake,
        is_worthwhile: saves_rebuilds,
    },
    Rule {
        name: "palette",
        title: "Put plain colours in one palette",
        mend: "Run `gltf-transform palette in.glb out.glb`, then `gltf-transform join` on the result. In Blender, \
               give the meshes one material with a small colour texture, and move each part's UVs onto its colour.",
        picture: None,
        fix: fixes::colors::palette,
        is_worthwhile: |saves, _| saves.draws > 0 || saves.draws == 0 && saves.state_changes >= 16,
    },
    Rule {
        name: "join",
        title: "Join small still meshes",
        mend: "In Blender, select each subtree's meshes and choose Object > Join (Ctrl+J). \
               `gltfpack -i in.glb -o out.glb` joins across the whole file, which leaves less to cull. \
               Exclude whatever the game moves.",
        picture: None,
        fix: fixes::join::join,
        is_worthwhile: saves_draws,
    },
    Rule {
        name: "per-object-tint",
        title: "Make tints per-object data",
        mend: "In Blender, give the copies one material. Set the tint in the engine, as data of each object \
               (in Unreal, Custom Primitive Data).",
        picture: Some("glTF has no per-object tint, so here all copies take the first one's. An engine keeps each."),
        fix: fixes::colors::tint,
        is_worthwhile: saves_draws,
    },
    Rule {
        name: "blend-to-opaque",
        title: "Make opaque materials OPAQUE",
        mend: "In Blender, unplug the Principled BSDF's Alpha and set it to 1. In the file, remove the alphaMode.",
        picture: Some("They cast shadows, and hide what is behind them whatever the order of drawing."),
        fix: fixes::blending::to_opaque,
        is_worthwhile: saves_rebuilds,
    },
    Rule {
        name: "blend-to-mask",
        title: "Make cut-outs MASK",
        mend: "In Blender, put a Math node set to Round before the Principled BSDF's Alpha. \
               In the file, set the alphaMode to MASK.",
        picture: Some("Their edges become hard, and they cast shadows."),
        fix: fixes::blending::to_mask,
        is_worthwhile: saves_rebuilds,
    },
    Rule {
        name: "match-sidedness",
        title: "Give copies the same sidedness",
        mend: "In Blender, set Backface Culling alike on these materials, or use one of them for all.",
        picture: Some("The single-sided copies show their back faces, if any can be seen."),
        fix: fixes::winding::match_sidedness,
        is_worthwhile: saves_draws,
    },
    Rule {
        name: "unmirror",
        title: "Turn mirrored copies instead",
        mend: "In Blender, make the negative scale positive, and rotate the object into place.",
        picture: Some("Whatever is not symmetrical, in shape or in texture, changes hands."),
        fix: fixes::winding::unmirror,
        is_worthwhile: saves_draws,
    },
    Rule {
        name: "small-shadows",
        title: "Stop small objects casting shadows",
        mend: "Turn off their shadows in the engine. For Drawscope, add the custom property \
               drawscope_cast_shadow = false in Blender, and export with Custom Properties on.",
        picture: Some("Their shadows go."),
        fix: fixes::nodes::drop_small_shadows,
        is_worthwhile: saves_draws,
    },
    Rule {
        name: "hide-colliders",
        title: "Do not draw colliders",
        mend: "Have the engine import them as collision alone, or leave them out of Blender's export.",
        picture: Some("They go, with their shadows."),
        fix: fixes::nodes::hide_colliders,
        is_worthwhile: |saves, _| saves.draws > 0 || saves.triangles > 0,
    },
    Rule {
        name: "fewer-sections",
        title: "Use fewer landscape sections",
        mend: "Halve drawscope_landscape_sections and double drawscope_landscape_quads. Keep the mobile path: \
               where a vertex shader cannot fetch heights cheaply, the rebuild is the right trade.",
        picture: Some("The terrain is the same up close; its LODs change at other distances."),
        fix: fixes::nodes::halve_sections,
        is_worthwhile: saves_rebuilds,
    },
    Rule {
        name: "add-lods",
        title: "Give dense meshes LODs",
        mend: "In Blender, add copies with a Decimate modifier as siblings named X_LOD0, X_LOD1 and so on. \
               `gltf-transform simplify in.glb out.glb` thins the meshes themselves.",
        picture: Some("Far away, they are drawn with fewer triangles."),
        fix: fixes::lods::add,
        is_worthwhile: |saves, frame| saves.triangles >= (frame.triangles as i64 / 10).max(1000),
    },
];

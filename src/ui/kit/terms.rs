//! The words that the inspector uses, each with its meaning and Unreal's name for it.

use egui::{Response, RichText, Ui};

use super::theme;
use crate::{config::Path, draw::Pass};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    pub meaning: &'static str,
    /// Empty where Unreal has none.
    pub unreal: &'static str,
}

macro_rules! terms {
    ($($name:ident $unreal:literal $meaning:literal;)+) => {
        $(pub const $name: Term = Term { meaning: $meaning, unreal: $unreal };)+
    };
}

terms! {
    OBJECT "FPrimitiveSceneInfo" "One mesh node in the scene. Views cull whole objects.";
    BATCH "FMeshBatch" "A vertex factory, a material and index ranges: one for each glTF primitive and LOD.";
    COMMAND "FMeshDrawCommand" "All that one draw in one pass needs: pipeline, bindings, streams and range.";
    FACTORY "FVertexFactory" "How this kind of mesh feeds the vertex shader. It decides whether commands can be cached and merged.";
    BUCKET "CachedMeshDrawCommandStateBuckets" "Equal cached commands share a state bucket. Those that a view sees become one instanced draw.";
    PIPELINE "FGraphicsMinimalPipelineStateId" "The shaders and fixed state of a draw.";
    MATERIAL "FMaterialRenderProxy" "The values and images that a command binds. Equal materials are one binding, whatever their names.";
    GEOMETRY "" "The vertex streams and index range that a command draws.";
    RELEVANCE "FPrimitiveViewRelevance" "The passes that an object is in, and whether its batches are static or dynamic.";
    SORT_KEY "FMeshDrawCommandSortKey" "Commands are ordered by these 64 bits, and then by bucket.";
    VIEW "FViewInfo" "A camera and its viewport. Its shadow cascades are charged to it.";
    VISIBLE "" "Objects that the camera sees, without those that only cast a shadow into the view.";
    CULLED "" "Objects left out by the frustum or by distance.";
    REUSED "FVisibleMeshDrawCommand" "Visible commands that came from the cache.";
    REBUILT "" "Commands built in this frame for this view alone, and thrown away after it.";
    REBUILT_TOTAL "" "Commands rebuilt over all views and passes since the totals were reset.";
    DRAWS "Mesh draw calls" "Draws after merging, before any occlusion culling on the GPU.";
    SAVED "Dynamic instancing" "Visible commands that merged into another's draw, over all views.";
    MEMBERS "" "Batches whose cached command this is, seen or not.";
    INSTANCES "" "Copies of the geometry that one draw makes.";
    STATE_CHANGES "FMeshDrawCommandStateCache" "Changes of pipeline, material, vertex streams or index buffer.";
    TRIANGLES "" "Triangles submitted. Occlusion culling on the GPU may draw fewer.";
    CPU "" "Time that this renderer spent on the CPU. It is no measure of Unreal's.";
    GPU "" "Time between timestamps on the GPU, where the adapter has them. It arrives some frames late.";
    LOD "" "Level of detail: 0 is the finest. Each view chooses by screen size.";
    SCREEN_SIZE "ComputeBoundsScreenSize" "The bounding sphere's diameter as a share of the view.";
    REASONS "" "The caching conditions that fail.";
    INVALIDATION "MarkRenderStateDirty" "A change to what commands bind, which makes the scene rebuild the cached ones.";
    LEVEL "ULevel" "One glTF file in the world. The first stays; the others are streamed.";
}

pub fn of_path(path: Path) -> Term {
    let (unreal, meaning) = match path {
        Path::Cached => ("Cached mesh draw commands", "The command is built once and shared by all views."),
        Path::PerView => (
            "Static relevance, not cached",
            "The batch is kept, but its command is rebuilt for each view that sees it, each frame.",
        ),
        Path::Dynamic => (
            "GetDynamicMeshElements",
            "The batch is gathered again each frame, and its command rebuilt for each view that sees it.",
        ),
    };
    Term { meaning, unreal }
}

pub fn of_pass(pass: Pass) -> Term {
    let (unreal, meaning) = match pass {
        Pass::Shadow => ("EMeshPass::CSMShadowDepth", "Depth as the sun sees it, once for each cascade of each view."),
        Pass::Depth => ("EMeshPass::DepthPass", "Depth first, so that the base pass shades each pixel once."),
        Pass::Base => ("EMeshPass::BasePass", "Opaque and masked surfaces, lit."),
        Pass::Translucent => ("EMeshPass::TranslucencyAll", "Blended and transmissive surfaces, from back to front."),
    };
    Term { meaning, unreal }
}

impl Term {
    pub const fn plain(meaning: &'static str) -> Self {
        Self { meaning, unreal: "" }
    }

    fn show(self, ui: &mut Ui) {
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.label(self.meaning);
        if !self.unreal.is_empty() {
            ui.label(RichText::new(format!("In Unreal: {}", self.unreal)).color(theme::colors(ui).accent));
        }
    }
}

pub trait Explained {
    /// Adds a term's tooltip.
    fn explained(self, term: Term) -> Self;
}

impl Explained for Response {
    fn explained(self, term: Term) -> Self {
        if term.meaning.is_empty() { self } else { self.on_hover_ui(|ui| term.show(ui)) }
    }
}

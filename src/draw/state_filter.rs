//! Drops state that is already set. It needs no device, so `report` counts what a GPU would be sent.

use super::{Attributes, BindingId, DrawCommand, IndexPageId, PipelineId, VertexPageId};

bitflags::bitflags! {
    /// What a draw has to set. Each flag counts as one state change.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct StateChanges: u8 {
        const PIPELINE = 1;
        const MATERIAL = 1 << 1;
        const VERTEX_STREAMS = 1 << 2;
        const INDEX_BUFFER = 1 << 3;
    }
}

impl StateChanges {
    pub fn count(self) -> u32 {
        self.bits().count_ones()
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let names = ["pipeline", "material", "vertex streams", "index buffer"];
        Self::all().iter().zip(names).filter(move |(flag, _)| self.contains(*flag)).map(|(_, name)| name)
    }
}

/// The state that is set. The default has none, as at the start of each list.
#[derive(Clone, Copy, Debug, Default)]
pub struct StateFilter {
    pipeline: Option<PipelineId>,
    material: Option<BindingId>,
    streams: Option<(VertexPageId, Attributes)>,
    indices: Option<IndexPageId>,
}

impl StateFilter {
    /// Sets what `command` needs, and returns what of it was not set before.
    #[inline]
    pub fn set(&mut self, command: &DrawCommand) -> StateChanges {
        fn changes<T: Copy + PartialEq>(state: &mut Option<T>, wanted: T) -> bool {
            state.replace(wanted) != Some(wanted)
        }
        let mut changed = StateChanges::empty();
        changed.set(StateChanges::PIPELINE, changes(&mut self.pipeline, command.pipeline));
        changed.set(
            StateChanges::MATERIAL,
            command.material.is_some_and(|material| changes(&mut self.material, material.id)),
        );
        changed.set(
            StateChanges::VERTEX_STREAMS,
            changes(&mut self.streams, (command.geometry.vertex_page, command.pipeline.attributes)),
        );
        changed.set(StateChanges::INDEX_BUFFER, changes(&mut self.indices, command.geometry.index_page));
        changed
    }
}

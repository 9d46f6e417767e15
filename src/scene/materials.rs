//! Turns materials into bindings, by content, so that equal ones share.

use std::{ops::Range, sync::Arc};

use glam::{Mat2, Vec4};

use super::{
    Upload, Uploads,
    uploads::{Word, word},
};
use crate::{
    base::{Interner, SharedColumn},
    draw::{Address, BindingId, DrawMaterial, MaterialBinding, MaterialState, TextureSetId},
    import::{Factors, Image, Material, Sampler, ShadingModel, Slot},
    world::MaterialId,
};

/// The words of a binding that hold its factors. Two for each texture follow.
pub const FACTOR_WORDS: u32 = Factors::LEN.div_ceil(4) as u32;

type TextureKey = Vec<(Slot, Arc<Image>, Sampler)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct BindingKey {
    model: ShadingModel,
    words: Arc<[Word]>,
    textures: TextureSetId,
    /// Set for a material that must equal no other.
    owner: Option<MaterialId>,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub binding: MaterialBinding,
    words: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Materials {
    materials: SharedColumn<MaterialId, DrawMaterial>,
    bindings: Interner<BindingKey, BindingId, Binding>,
    /// Each material is a user of its set.
    texture_sets: Interner<TextureKey, TextureSetId, ()>,
}

impl Materials {
    pub fn table(&self) -> &SharedColumn<MaterialId, DrawMaterial> {
        &self.materials
    }

    pub fn bindings(&self) -> &SharedColumn<BindingId, Binding> {
        &self.bindings
    }

    pub fn has_texture_set(&self, id: TextureSetId) -> bool {
        self.texture_sets.get(id).is_some()
    }

    /// Adds or changes a material. Returns whether commands built from the old one are now stale.
    pub fn set(
        &mut self,
        id: MaterialId,
        source: Arc<Material>,
        animated: bool,
        merge_equal: bool,
        uploads: &mut Uploads,
    ) -> bool {
        let texture_key =
            source.textures.iter().map(|texture| (texture.slot, texture.image.clone(), texture.sampler)).collect();
        let textures = self
            .texture_sets
            .acquire(texture_key, |set| uploads.resources.push(Upload::Textures(set, source.textures.clone())));
        let words = words_of(&source);
        let key = BindingKey {
            model: source.model,
            words: words.clone(),
            textures,
            owner: (animated || !merge_equal).then_some(id),
        };

        // A binding that nothing else uses, and that would equal no other, changes in place.
        let old = self.materials.get(id).map(|old| old.state);
        let own = old.map(|old| old.binding).filter(|old| old.textures == textures && self.bindings.users(old.id) == 1);
        if let Some(own) = own.filter(|_| self.bindings.find(&key).is_none()) {
            self.bindings.rekey(own.id, key.clone());
            uploads.data.write(own.address, words.iter().copied());
        }
        let binding = self.bindings.acquire(key, |id| {
            let words = uploads.store_data(words.len(), words.iter().copied());
            Binding { binding: MaterialBinding { id, textures, address: Address(words.start) }, words }
        });
        let state = MaterialState::new(&source, self.bindings[binding].binding);
        self.remove(id, uploads);
        self.materials.insert(id, DrawMaterial { state, source, animated });
        old.is_some_and(|old| old != state)
    }

    pub fn remove(&mut self, id: MaterialId, uploads: &mut Uploads) {
        let Some(MaterialBinding { id, textures, .. }) = self.materials.remove(id).map(|old| old.state.binding) else {
            return;
        };
        if let Some(binding) = self.bindings.release(id) {
            uploads.free_data(binding.words);
        }
        if self.texture_sets.release(textures).is_some() {
            uploads.resources.push(Upload::DropTextures(textures));
        }
    }
}

/// The factors; then for each texture the columns of its UV matrix, and its offset and UV set.
fn words_of(material: &Material) -> Arc<[Word]> {
    let factors = material
        .factors
        .as_slice()
        .chunks(4)
        .map(|chunk| std::array::from_fn(|i| chunk.get(i).copied().unwrap_or(0.0)));
    let transforms = material.textures.iter().flat_map(|texture| {
        let transform = texture.transform;
        // V points down the image, so glTF's anticlockwise turn is a clockwise one in these coordinates.
        let matrix = Mat2::from_angle(-transform.rotation_radians) * Mat2::from_diagonal(transform.scale);
        [matrix.to_cols_array(), [transform.offset.x, transform.offset.y, texture.uv_set.into(), 0.0]]
    });
    // Adding zero turns -0 into 0, so that the two compare equal as bits.
    factors.chain(transforms).map(|floats| word(Vec4::from_array(floats) + 0.0)).collect()
}

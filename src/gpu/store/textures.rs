//! What each texture set binds. Sets whose images are layers of the same textures share a bind group.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::images::{Images, Layer, key_of};
use crate::{
    base::{IdVec, Interner, define_id},
    draw::TextureSetId,
    gpu::{Device, layouts::Layouts},
    import::{Filter, Mipmaps, Sampler, Texture, Wrap},
    scene::Upload,
};

/// A draw's record picks the layer of this many textures. Any further one is bound as an array of one layer.
pub const PICKED_LAYERS: usize = 4;

define_id! {
    /// A bind group of textures and samplers.
    TextureGroupId;
}

/// Where a set's textures are.
#[derive(Clone, Copy, Debug)]
pub struct TexturePlace {
    pub group: TextureGroupId,
    pub layers: [u8; PICKED_LAYERS],
}

/// With the layers that it keeps in [`Textures::images`].
type BoundSet = (TexturePlace, Vec<Arc<Layer>>);

#[derive(Debug, Default)]
pub struct Textures {
    images: Images,
    samplers: FxHashMap<Sampler, wgpu::Sampler>,
    groups: Interner<Vec<(wgpu::TextureView, wgpu::Sampler)>, TextureGroupId, wgpu::BindGroup>,
    sets: IdVec<TextureSetId, Option<BoundSet>>,
}

impl Textures {
    /// What had to be scaled down or left out goes to `notes`.
    pub fn upload(&mut self, gpu: &Device, layouts: &Layouts, uploads: &[Upload], notes: &mut Vec<String>) {
        let wanted = uploads
            .iter()
            .filter_map(|upload| if let Upload::Textures(_, textures) = upload { Some(textures) } else { None });
        let wanted = wanted.flat_map(|textures| textures.iter().take(layouts.most_textures()));
        let found = self.images.layers_of(gpu, wanted, notes);
        for upload in uploads {
            match upload {
                Upload::Textures(id, textures) => {
                    let (bound, dropped) = textures.split_at(textures.len().min(layouts.most_textures()));
                    notes.extend(dropped.iter().map(|texture| {
                        format!(
                            "the {} texture {:?} is left out: this adapter binds at most {} to a material",
                            texture.slot,
                            texture.image.name,
                            bound.len()
                        )
                    }));
                    let layers = Vec::from_iter(bound.iter().map(|texture| found[&key_of(texture)].clone()));
                    *self.sets.entry(*id) = Some((self.bind(gpu, layouts, bound, &layers), layers));
                }
                Upload::DropTextures(id) => {
                    self.sets[*id].take().into_iter().for_each(|(place, _)| _ = self.groups.release(place.group))
                }
                _ => {}
            }
        }
    }

    #[inline]
    pub fn place_of(&self, set: TextureSetId) -> TexturePlace {
        self.sets[set].as_ref().expect("a command's textures are alive").0
    }

    pub fn bind_group(&self, group: TextureGroupId) -> &wgpu::BindGroup {
        &self.groups[group]
    }

    fn bind(&mut self, gpu: &Device, layouts: &Layouts, textures: &[Texture], layers: &[Arc<Layer>]) -> TexturePlace {
        let pair = |(index, (texture, layer)): (usize, (&Texture, &Arc<Layer>))| {
            (
                if index < PICKED_LAYERS { layer.array.clone() } else { layer.alone() },
                self.sampler(gpu, texture.sampler),
            )
        };
        let pairs = Vec::from_iter(textures.iter().zip(layers).enumerate().map(pair));
        let group = self.groups.acquire(pairs.clone(), |_| {
            let resources = pairs.iter().flat_map(|(image, sampler)| {
                [wgpu::BindingResource::TextureView(image), wgpu::BindingResource::Sampler(sampler)]
            });
            gpu.bind_group("textures", &layouts.textures[pairs.len()], resources)
        });
        TexturePlace { group, layers: std::array::from_fn(|index| layers.get(index).map_or(0, |layer| layer.index)) }
    }

    fn sampler(&mut self, gpu: &Device, sampler: Sampler) -> wgpu::Sampler {
        let make = || {
            let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            });
            let filter =
                |filter| if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
            let is_trilinear = sampler == Sampler { wrap: sampler.wrap, ..Sampler::default() };
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("material"),
                address_mode_u,
                address_mode_v,
                mag_filter: filter(sampler.magnify),
                min_filter: filter(sampler.minify),
                mipmap_filter: if sampler.mipmaps == Mipmaps::Linear {
                    wgpu::MipmapFilterMode::Linear
                } else {
                    wgpu::MipmapFilterMode::Nearest
                },
                // Not zero, which would stop the minifying filter from ever being chosen.
                lod_max_clamp: if sampler.mipmaps == Mipmaps::None { 0.25 } else { 32.0 },
                anisotropy_clamp: if is_trilinear && !gpu.is_software() { 8 } else { 1 },
                ..Default::default()
            })
        };
        self.samplers.entry(sampler).or_insert_with(make).clone()
    }
}

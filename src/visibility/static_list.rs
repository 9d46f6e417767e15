//! The older pipeline's static draw list for one pass: every static mesh, grouped by drawing policy.

use std::ops::Range;

use crate::{
    base::IdVec,
    draw::{BucketId, Pass, RankedBucket},
    scene::Scene,
    world::ObjectId,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct StaticMesh {
    pub object: ObjectId,
    /// Its place in a view's visibility bit array.
    pub bit: u32,
}

/// A drawing policy is all the state that meshes can share, so the state buckets serve as policies.
#[derive(Debug, Default)]
pub(super) struct StaticList {
    meshes: Vec<StaticMesh>,
    /// The meshes of each policy, in the order of the pass's ranked buckets.
    policies: Vec<Range<usize>>,
    /// Each object's bits, and each bit's policy.
    object_bits: IdVec<ObjectId, Range<u32>>,
    bit_policies: Vec<BucketId>,
}

impl StaticList {
    pub fn new(scene: &Scene, pass: Pass) -> Self {
        let (mut list, mut ranked_meshes) = (Self::default(), Vec::new());
        for (id, object) in scene.objects.iter() {
            let first = list.bit_policies.len() as u32;
            let batches = object
                .batch_ids()
                .map(|batch| &scene.batches[batch])
                .filter(|batch| batch.mesh.factory.has_id_stream());
            for bucket in batches.filter_map(|batch| batch.bucket(pass)) {
                ranked_meshes.push((
                    scene.buckets.ranks()[bucket],
                    StaticMesh { object: id, bit: list.bit_policies.len() as u32 },
                ));
                list.bit_policies.push(bucket);
            }
            *list.object_bits.entry(id) = first..list.bit_policies.len() as u32;
        }
        ranked_meshes.sort_by_key(|(rank, _)| *rank);
        list.policies.resize(scene.buckets.ranked(pass).len(), 0..0);
        for run in ranked_meshes.chunk_by(|a, b| a.0 == b.0) {
            list.policies[run[0].0 as usize] = list.meshes.len()..list.meshes.len() + run.len();
            list.meshes.extend(run.iter().map(|(_, mesh)| mesh));
        }
        list
    }

    pub fn bit_count(&self) -> usize {
        self.bit_policies.len()
    }

    /// Sets the bit of a visible mesh. An object with several meshes of one policy is marked once for each.
    #[inline]
    pub fn mark(&self, object: ObjectId, policy: BucketId, visible_bits: &mut [u64]) {
        let mut bits = self.object_bits[object].clone();
        let is_only = bits.len() == 1;
        let is_wanted =
            |bit: &u32| is_only || self.bit_policies[*bit as usize] == policy && !is_set(visible_bits, *bit);
        let bit = bits.find(is_wanted).expect("the list holds every static mesh");
        visible_bits[bit as usize / 64] |= 1 << (bit % 64);
    }

    pub fn policies<'a>(
        &'a self,
        scene: &'a Scene,
        pass: Pass,
    ) -> impl Iterator<Item = (&'a RankedBucket, &'a [StaticMesh])> {
        scene
            .buckets
            .ranked(pass)
            .iter()
            .zip(&self.policies)
            .map(|(policy, meshes)| (policy, &self.meshes[meshes.clone()]))
    }
}

#[inline]
pub(super) fn is_set(bits: &[u64], bit: u32) -> bool {
    bits[bit as usize / 64] >> (bit % 64) & 1 == 1
}

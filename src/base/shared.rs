//! A column that other threads can keep a snapshot of without stopping its writer.

use std::{marker::PhantomData, ops::Index, sync::Arc};

use super::Id;

const CHUNK: usize = 512;

/// A column with holes, in copy-on-write chunks. A clone costs one count a chunk, and a write after it one chunk.
#[derive(Debug)]
pub struct SharedColumn<I, T> {
    chunks: Vec<Arc<[Option<T>; CHUNK]>>,
    len: usize,
    id: PhantomData<fn(I)>,
}

impl<I: Id, T: Clone> SharedColumn<I, T> {
    /// How many entries are filled.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// One past the highest id that could be filled.
    pub fn id_limit(&self) -> usize {
        self.chunks.len() * CHUNK
    }

    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.chunks.get(id.index() / CHUNK)?[id.index() % CHUNK].as_ref()
    }

    /// Panics if the entry is empty.
    #[inline]
    pub fn edit(&mut self, id: I) -> &mut T {
        self.slot(id).as_mut().expect("the entry is filled")
    }

    pub fn insert(&mut self, id: I, value: T) -> Option<T> {
        let old = self.slot(id).replace(value);
        self.len += usize::from(old.is_none());
        old
    }

    pub fn remove(&mut self, id: I) -> Option<T> {
        let old = self.slot(id).take();
        self.len -= usize::from(old.is_some());
        old
    }

    /// The filled entries, by rising id.
    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        let slots = self.chunks.iter().flat_map(|chunk| chunk.iter());
        slots.enumerate().filter_map(|(index, slot)| Some((I::from_index(index), slot.as_ref()?)))
    }

    #[inline]
    fn slot(&mut self, id: I) -> &mut Option<T> {
        while id.index() >= self.id_limit() {
            self.chunks.push(Arc::new([const { None }; CHUNK]));
        }
        &mut Arc::make_mut(&mut self.chunks[id.index() / CHUNK])[id.index() % CHUNK]
    }
}

impl<I, T> Default for SharedColumn<I, T> {
    fn default() -> Self {
        Self { chunks: Vec::new(), len: 0, id: PhantomData }
    }
}

impl<I, T> Clone for SharedColumn<I, T> {
    fn clone(&self) -> Self {
        Self { chunks: self.chunks.clone(), len: self.len, id: PhantomData }
    }
}

impl<I: Id, T: Clone> Index<I> for SharedColumn<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        self.get(id).expect("the entry is filled")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::base::define_id! { Row; }

    #[test]
    fn a_snapshot_keeps_its_values() {
        let mut column = SharedColumn::default();
        column.insert(Row(3), "a");
        column.insert(Row(2000), "b");
        let snapshot = column.clone();
        *column.edit(Row(3)) = "c";
        column.remove(Row(2000));
        assert_eq!(Vec::from_iter(snapshot.iter()), [(Row(3), &"a"), (Row(2000), &"b")]);
        assert_eq!(Vec::from_iter(column.iter()), [(Row(3), &"c")]);
        assert_eq!((snapshot.len(), column.len()), (2, 1));
    }
}

//! Equal things kept once, under a small id, for as long as something uses them.

use std::{hash::Hash, ops::Deref};

use rustc_hash::FxHashMap;

use super::{Id, IdVec, SharedColumn};

/// Reference-counted values, found by key. It reads as its [`SharedColumn`] of values.
#[derive(Debug)]
pub struct Interner<K, I, V> {
    values: SharedColumn<I, V>,
    /// Each id's key and number of users; `None` marks a free id.
    uses: IdVec<I, Option<(K, u32)>>,
    by_key: FxHashMap<K, I>,
    free: Vec<I>,
}

impl<K: Clone + Eq + Hash, I: Id, V: Clone> Interner<K, I, V> {
    pub fn find(&self, key: &K) -> Option<I> {
        self.by_key.get(key).copied()
    }

    /// Adds a user to the value under `key`, which `make` supplies if it is the first.
    #[inline]
    pub fn acquire(&mut self, key: K, make: impl FnOnce(I) -> V) -> I {
        if let Some(id) = self.find(&key) {
            self.uses_mut(id).1 += 1;
            return id;
        }
        let id = self.free.pop().unwrap_or_else(|| self.uses.push(None));
        self.values.insert(id, make(id));
        self.uses[id] = Some((key.clone(), 1));
        self.by_key.insert(key, id);
        id
    }

    /// Takes a user away, and gives the value back if it was the last.
    pub fn release(&mut self, id: I) -> Option<V> {
        let users = &mut self.uses_mut(id).1;
        *users -= 1;
        if *users > 0 {
            return None;
        }
        let (key, _) = self.uses[id].take()?;
        self.by_key.remove(&key);
        self.free.push(id);
        self.values.remove(id)
    }

    pub fn users(&self, id: I) -> u32 {
        self.uses[id].as_ref().map_or(0, |(_, users)| *users)
    }

    /// Files the value under a key that nothing else has.
    pub fn rekey(&mut self, id: I, key: K) {
        let old = std::mem::replace(&mut self.uses_mut(id).0, key.clone());
        self.by_key.remove(&old);
        let taken = self.by_key.insert(key, id);
        assert!(taken.is_none(), "two values under one key");
    }

    pub fn edit(&mut self, id: I) -> &mut V {
        self.values.edit(id)
    }

    fn uses_mut(&mut self, id: I) -> &mut (K, u32) {
        self.uses[id].as_mut().expect("the id is in use")
    }
}

impl<K, I, V> Default for Interner<K, I, V> {
    fn default() -> Self {
        Self { values: SharedColumn::default(), uses: IdVec::default(), by_key: FxHashMap::default(), free: Vec::new() }
    }
}

impl<K, I, V> Deref for Interner<K, I, V> {
    type Target = SharedColumn<I, V>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.values
    }
}

/// A key that compares by which allocation it is, and keeps that allocation alive.
#[derive(Debug)]
pub struct ByAddress<T: ?Sized>(pub std::sync::Arc<T>);

impl<T: ?Sized> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        std::sync::Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Eq for ByAddress<T> {}

impl<T: ?Sized> Hash for ByAddress<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::sync::Arc::as_ptr(&self.0).addr().hash(state);
    }
}

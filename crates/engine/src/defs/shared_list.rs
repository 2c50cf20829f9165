//! A list of definitions by id, whose items several versions of one content can share.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use crate::id::Id;

/// Like [`List`](crate::id::List), but a copy shares each item until it is written to (copy on write).
#[derive(Clone, Debug)]
pub struct SharedList<I, T>(Vec<Arc<T>>, PhantomData<I>);

impl<I: Id, T> SharedList<I, T> {
    /// Appends an item, and returns its id.
    pub fn push(&mut self, item: T) -> I {
        self.0.push(Arc::new(item));
        I::at(self.0.len() - 1)
    }

    /// The item at `index`.
    pub fn get(&self, index: usize) -> Option<&T> {
        self.0.get(index).map(|item| &**item)
    }

    /// Every item, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.0.iter().map(|item| &**item)
    }

    /// Every id, in order.
    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::at)
    }

    /// Whether `id` is in range for this list.
    pub fn has(&self, id: I) -> bool {
        id.index() < self.0.len()
    }

    /// Shares the memory of each item of `other` that equals the one with the same id here.
    pub(super) fn share_with(&mut self, other: &Self)
    where
        T: PartialEq,
    {
        let same = self.0.iter_mut().zip(&other.0).filter(|(own, other)| own == other);
        same.for_each(|(own, other)| *own = other.clone());
    }
}

impl<I, T> Default for SharedList<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for SharedList<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        // Collecting in place would keep the far larger buffer that the items came in.
        let mut list = Self::default();
        list.0.extend(items.into_iter().map(Arc::new));
        list
    }
}

impl<I: Id, T> Index<I> for SharedList<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T: Clone> IndexMut<I> for SharedList<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        Arc::make_mut(&mut self.0[id.index()])
    }
}

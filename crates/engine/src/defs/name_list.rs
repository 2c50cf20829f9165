//! A list of names by id, which also finds the id of a name in constant time.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, Index};
use std::sync::Arc;

use hashbrown::HashTable;
use twox_hash::XxHash64;

use crate::id::Id;

/// The names of one type of id. Copies share them until one is changed.
///
/// An id that reloaded content no longer defines keeps its place, with an empty name.
#[derive(Clone)]
pub struct NameList<I>(Arc<Table>, PhantomData<I>);

#[derive(Clone, Default)]
struct Table {
    names: Vec<String>,
    /// The index of each name. It is never iterated over, so its order cannot affect a fight.
    indices: HashTable<u32>,
}

fn hash(name: &str) -> u64 {
    XxHash64::oneshot(0, name.as_bytes())
}

impl<I: Id> NameList<I> {
    /// Appends a name, and returns its id.
    pub fn push(&mut self, name: String) -> I {
        Arc::make_mut(&mut self.0).names.push(String::new());
        let id = I::at(self.len() - 1);
        self.fill(id, name);
        id
    }

    /// Gives a name to an id that has none. If another id has that name too, the other is the one found.
    pub fn fill(&mut self, id: I, name: String) {
        let is_new = !name.is_empty() && self.find(&name).is_none();
        let Table { names, indices } = Arc::make_mut(&mut self.0);
        if is_new {
            indices.insert_unique(hash(&name), id.index() as u32, |&it| hash(&names[it as usize]));
        }
        names[id.index()] = name;
    }

    /// Returns the id of `name`.
    pub fn find(&self, name: &str) -> Option<I> {
        let Table { names, indices } = &*self.0;
        indices.find(hash(name), |&it| names[it as usize] == name).map(|&it| I::at(it as usize))
    }

    /// Whether `id` has a name.
    pub fn defines(&self, id: I) -> bool {
        self.get(id.index()).is_some_and(|name| !name.is_empty())
    }

    /// Every id, in order.
    pub fn ids(&self) -> impl Iterator<Item = I> + use<I> {
        (0..self.len()).map(I::at)
    }

    /// Shares the memory of `other`, if that has the same names.
    pub(super) fn share_with(&mut self, other: &Self) {
        if self.0.names == other.0.names {
            self.0 = other.0.clone();
        }
    }
}

impl<I> Default for NameList<I> {
    fn default() -> Self {
        Self(Arc::default(), PhantomData)
    }
}

impl<I> fmt::Debug for NameList<I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.names.fmt(f)
    }
}

impl<I: Id> FromIterator<String> for NameList<I> {
    fn from_iter<Names: IntoIterator<Item = String>>(names: Names) -> Self {
        let mut list = Self::default();
        names.into_iter().for_each(|name| _ = list.push(name));
        list
    }
}

impl<I> Deref for NameList<I> {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0.names
    }
}

impl<I: Id> Index<I> for NameList<I> {
    type Output = String;

    fn index(&self, id: I) -> &String {
        &self.0.names[id.index()]
    }
}

//! The entries of one section, and typed indices into them.

use std::{fmt, hash, marker::PhantomData, ops};

use crate::Span;

/// The position of an entry in its [`List`].
pub struct Id<T>(u32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    /// The entry at this position.
    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    /// The position, counted from 0.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

// Derives would ask the same of `T`.
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> hash::Hash for Id<T> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A named entry of a section. It dereferences to its content.
#[derive(Clone, Debug)]
pub struct Entry<T> {
    /// Letters of any script, digits and `_`, not starting with a digit. The names of the parts, the joint or the
    /// vector that it belongs to come first, each with a dot.
    pub name: String,
    /// Where the name is written.
    pub span: Span,
    /// The content.
    pub item: T,
}

impl<T> ops::Deref for Entry<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.item
    }
}

/// The entries of a section, in the order written.
#[derive(Clone, Debug)]
pub struct List<T>(pub(crate) Vec<Entry<T>>);

impl<T> List<T> {
    /// How many entries there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each entry with its index.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &Entry<T>)> + ExactSizeIterator + Clone {
        self.0.iter().enumerate().map(|(index, entry)| (Id::new(index), entry))
    }

    /// The entries alone.
    pub fn entries(&self) -> &[Entry<T>] {
        &self.0
    }

    pub(crate) fn items_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|entry| &mut entry.item)
    }

    pub(crate) fn push(&mut self, entry: Entry<T>) -> Id<T> {
        self.0.push(entry);
        Id::new(self.0.len() - 1)
    }

    pub(crate) fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }

    /// The entry of this name, by linear search.
    pub fn find(&self, name: &str) -> Option<Id<T>> {
        self.0.iter().position(|entry| entry.name == name).map(Id::new)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ops::Index<Id<T>> for List<T> {
    type Output = Entry<T>;

    fn index(&self, id: Id<T>) -> &Entry<T> {
        &self.0[id.index()]
    }
}

//! The colours of elements and of parts.

use dalembert_pictures::{Colour, colour};

fn entry(index: usize) -> Colour {
    colour::series(index, 10)
}

pub(crate) fn spring() -> Colour {
    entry(6)
}

pub(crate) fn cable() -> Colour {
    entry(7)
}

pub(crate) fn slack() -> Colour {
    entry(4)
}

pub(super) fn bushing() -> Colour {
    entry(3)
}

/// As CSS writes it.
pub(crate) fn hex(colour: Colour) -> String {
    format!("#{:02x}{:02x}{:02x}", colour.0, colour.1, colour.2)
}

/// Without end. They leave out those of the elements.
pub(super) fn parts() -> impl Iterator<Item = Colour> {
    [0, 1, 2, 5, 8].into_iter().cycle().map(entry)
}

//! Makes URDF's names, which may be any text, into those of a model.

use std::collections::{HashMap, HashSet};

use crate::syntax::{RESERVED, continues_name, is_name};

/// In characters; YAML limits the length of a key.
const LONGEST: usize = 120;

/// One set of names, in which none comes twice.
#[derive(Default)]
pub(super) struct Namer {
    taken: HashSet<String>,
    copies: HashMap<String, usize>,
}

impl Namer {
    /// A name for each of `written`, which all differ. Those that are usable as they are keep theirs.
    pub(super) fn all(&mut self, written: &[&str], kind: &str) -> Vec<String> {
        let is_usable = |name: &str| is_name(name) && !RESERVED.contains(&name) && name.chars().count() <= LONGEST;
        self.taken.extend(written.iter().filter(|name| is_usable(name)).map(|&name| name.to_owned()));
        written.iter().map(|&name| if is_usable(name) { name.to_owned() } else { self.fresh(name, kind) }).collect()
    }

    /// A new name, as like `wanted` as can be. `kind` is added to one that is reserved or starts with a digit.
    pub(super) fn fresh(&mut self, wanted: &str, kind: &str) -> String {
        let words: Vec<&str> = wanted.split(|c| !continues_name(c)).filter(|word| !word.is_empty()).collect();
        let stem = match words.join("_").chars().take(LONGEST).collect::<String>() {
            stem if RESERVED.contains(&stem.as_str()) => format!("{stem}_{kind}"),
            stem if !is_name(&stem) => format!("{kind}_{stem}"),
            stem => stem,
        };
        let copy = self.copies.entry(stem.clone()).or_default();
        loop {
            *copy += 1;
            let name = if *copy == 1 { stem.clone() } else { format!("{stem}_{copy}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

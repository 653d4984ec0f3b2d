//! Repeated keys and merge keys.

use std::collections::{HashMap, HashSet};

use super::{Pair, Value, Yaml};
use crate::text::{Report, quoted};

const MERGE: &str = "<<";

/// In every mapping under `node`, drops repeated keys, which are errors, and expands `<<` in its place.
pub(super) fn settle(node: &mut Yaml, report: &mut Report) {
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| settle(item, report)),
        Value::Map(pairs) => {
            pairs.iter_mut().for_each(|pair| settle(&mut pair.value, report));
            let is_first = firsts(pairs, report);
            retain(pairs, is_first);
            if pairs.iter().any(|pair| pair.key == MERGE) {
                *pairs = merged(std::mem::take(pairs), report);
            }
        }
        Value::Empty | Value::Scalar { .. } => {}
    }
}

fn retain<T>(items: &mut Vec<T>, is_kept: Vec<bool>) {
    let mut is_kept = is_kept.into_iter();
    items.retain(|_| is_kept.next() == Some(true));
}

fn firsts(pairs: &[Pair], report: &mut Report) -> Vec<bool> {
    let mut seen = HashMap::with_capacity(pairs.len());
    let is_first = |(index, pair): (usize, &Pair)| {
        let first = *seen.entry(&*pairs[index].key).or_insert(index);
        let is_repeat = first != index && pair.key != MERGE;
        if is_repeat && !report.is_full() {
            let remedy =
                format!("the first is on line {}; remove or rename one", report.source.place(pairs[first].span).line);
            report.error(pair.span, format!("the key {} is repeated", quoted(&pair.key)), remedy);
        }
        !is_repeat
    };
    pairs.iter().enumerate().map(is_first).collect()
}

/// A mapping's own keys win over merged ones, and earlier merged ones over later.
fn merged<'a>(own: Vec<Pair<'a>>, report: &mut Report) -> Vec<Pair<'a>> {
    let mut seen: HashSet<_> = own.iter().map(|pair| pair.key.clone()).collect();
    let mut pairs = Vec::new();
    for pair in own {
        if pair.key != MERGE {
            pairs.push(pair);
            continue;
        }
        for map in if let Value::List(maps) = pair.value.value { maps } else { vec![pair.value] } {
            match map.value {
                Value::Map(inherited) => {
                    pairs.extend(inherited.into_iter().filter(|pair| seen.insert(pair.key.clone())))
                }
                _ => report.error(
                    pair.span,
                    "`<<` merges mappings only",
                    "write `<<: *name`, with the anchor of a mapping",
                ),
            }
        }
    }
    pairs
}

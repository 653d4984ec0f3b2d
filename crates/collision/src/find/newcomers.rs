//! Which new features of a compliant contact get a spring. One that is already sunk would bring energy from nowhere.

use smallvec::SmallVec;

use super::search::{Search, TIE};
use crate::{feature::Feature, margin::Measure};

/// A newcomer is needed once it is this many times as deep as any point that has a spring.
const NEEDED: f64 = 1.1;

/// Leaves out the sunk features that are not `known`, unless they take over from one that is, or are needed to bear
/// the load. Those wait until they have surfaced.
pub(crate) fn admit(search: &mut Search, known: &[Feature]) {
    if known.is_empty() || !search.is_compliant() {
        return;
    }
    let (at, tie) = (search.at, TIE * search.slack);
    let is_among = |feature: &Feature, all: &[Feature]| all.iter().any(|other| other.key() == feature.key());
    let new = search.features.iter().filter(|feature| !is_among(feature, known));
    let mut waiting: SmallVec<[_; 4]> = new.map(|it| (*it, at.touch(it))).filter(|it| it.1.gap < -tie).collect();
    if waiting.is_empty() {
        return;
    }
    let ended = known.iter().filter(|feature| !is_among(feature, &search.features)).map(|feature| at.touch(feature));
    for old in ended.filter(|old| old.gap < 0.0) {
        let distance = |index: &usize| (waiting[*index].1.point - old.point).length();
        if let Some(heir) = (0..waiting.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            waiting.swap_remove(heir);
        }
    }
    let sprung = search.features.iter().filter(|feature| waiting.iter().all(|it| it.0.key() != feature.key()));
    let gaps = sprung.map(|feature| (*feature, at.touch(feature).gap));
    let Some((deepest, lowest)) = gaps.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    for (feature, touch) in waiting.into_iter().filter(|it| it.1.gap >= NEEDED * lowest) {
        search.features.retain(|other| other.key() != feature.key());
        // It is looked at again when it surfaces, or when either has moved far enough for it to be needed.
        let (own, other) = (Measure::Gap(feature), Measure::Gap(deepest));
        search.watch([
            own.below(0.0),
            own.above(NEEDED * NEEDED * touch.gap),
            other.below(touch.gap / NEEDED / NEEDED),
        ]);
    }
}

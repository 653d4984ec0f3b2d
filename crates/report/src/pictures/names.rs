//! Which names a picture has room for.

use std::collections::BTreeMap;

use dalembert_pictures::Point;

/// More than this are a crowd.
pub(super) const MOST: usize = 24;

pub(super) struct Name<'a> {
    pub text: &'a str,
    pub at: Point,
    /// The frame whose axes are drawn with it.
    pub axes: Option<usize>,
    /// Whether it is among the first to go.
    pub is_minor: bool,
}

/// In a crowd the minor names go, and then the names within parts give way to the parts' own, innermost first. Then
/// a numbered series keeps only its ends. Also says whether all are kept.
pub(super) fn thin_out<'a>(mut names: Vec<Name<'a>>) -> (Vec<Name<'a>>, bool) {
    let count = names.len();
    names.retain(|name| count <= MOST || !name.is_minor);
    let deepest = names.iter().map(|name| name.text.matches('.').count()).max().unwrap_or(0);
    for depth in (0..deepest).rev() {
        if names.len() <= MOST {
            break;
        }
        let mut parts: BTreeMap<&str, Vec<Point>> = BTreeMap::new();
        names.retain(|name| {
            let end = name.text.match_indices('.').nth(depth);
            end.map(|(end, _)| parts.entry(&name.text[..end]).or_default().push(name.at)).is_none()
        });
        let part = |(text, points): (_, Vec<Point>)| Name { text, at: median(&points), axes: None, is_minor: false };
        names.extend(parts.into_iter().map(part));
    }
    if names.len() > MOST {
        let stem = |text: &'a str| text.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
        let mut ends: BTreeMap<&str, [&str; 2]> = BTreeMap::new();
        names.iter().for_each(|name| ends.entry(stem(name.text)).or_insert([name.text; 2])[1] = name.text);
        names.retain(|name| ends[stem(name.text)].contains(&name.text));
    }
    let is_complete = names.len() == count;
    (names, is_complete)
}

/// Unlike the mean, it is not drawn away by a part's frame that stays on the ground.
fn median(points: &[Point]) -> Point {
    [0, 1, 2].map(|i| {
        let mut values = Vec::from_iter(points.iter().map(|point| point[i]));
        *values.select_nth_unstable_by(points.len() / 2, f64::total_cmp).1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_keeps_the_names_of_its_parts() {
        let texts: Vec<String> = (0..40).map(|index| format!("corner{}.arm.link{index}", index % 4)).collect();
        let name = |text| Name { text, at: [0.0; 3], axes: None, is_minor: false };
        let (kept, is_complete) = thin_out(texts.iter().map(String::as_str).chain(["chassis"]).map(name).collect());
        let kept: Vec<&str> = kept.iter().map(|name| name.text).collect();
        assert!(!is_complete && kept == ["chassis", "corner0.arm", "corner1.arm", "corner2.arm", "corner3.arm"]);
    }

    #[test]
    fn a_crowd_keeps_the_ends_of_a_series() {
        let texts: Vec<String> = (1..=40).map(|index| format!("ball{index}_1")).collect();
        let name = |text| Name { text, at: [0.0; 3], axes: None, is_minor: false };
        let (kept, _) = thin_out(texts.iter().map(String::as_str).chain(["bin"]).map(name).collect());
        assert_eq!(Vec::from_iter(kept.iter().map(|name| name.text)), ["ball1_1", "ball40_1", "bin"]);
    }
}

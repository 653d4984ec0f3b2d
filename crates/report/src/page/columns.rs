//! The columns and the first charts of a page, as `web/src/types.js` describes them.

use dalembert_system::{Column, Layout, Role};
use serde_json::{Value, json};

use super::packed::doubles;
use crate::Motion;
use crate::pictures::angles::orientations;
use crate::solids::settled;

/// The dots of all plots together.
const MOST_DOTS: usize = 40_000;
/// A chart that the model has not asked for begins with at most so many columns.
const MOST_LINES: usize = 8;

pub(super) fn columns(motion: &Motion) -> Value {
    let column = |(index, column): (usize, &Column)| {
        let values = settled(motion.keys().iter().map(|key| [key.columns[index]]).collect(), 0.0);
        let outline = (!motion.is_whole()).then(|| doubles(motion.extremes.of(index).flatten()));
        json!({
            "name": column.name,
            "label": column.title(),
            "unit": column.unit,
            "values": doubles(values.into_iter().flatten()),
            "outline": outline.filter(|_| index != Layout::TIME),
        })
    };
    motion.columns.all.iter().enumerate().map(column).collect()
}

/// The model's own; or else one of its positions, or failing those of its states.
pub(super) fn plots(motion: &Motion) -> Value {
    let description = &motion.system.description;
    let (columns, plots) = (&description.columns, &description.plots);
    let names = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| &columns[index].name));
    if plots.is_empty() {
        let (title, role) =
            if description.layout.positions > 0 { ("positions", Role::Position) } else { ("states", Role::State) };
        let is_quaternion = |name: &str| {
            orientations(description).any(|(_, first)| columns[first..first + 4].iter().any(|part| part.name == name))
        };
        let shown = motion.columns.all.iter().filter(|column| column.role == role && !is_quaternion(&column.name));
        let y = Vec::from_iter(shown.take(MOST_LINES).map(|column| &column.name));
        return json!([{"title": title, "x": "t", "y": y, "dots": null}]);
    }
    let most = MOST_DOTS / plots.iter().filter(|plot| plot.at.is_some()).map(|plot| plot.y.len()).sum::<usize>().max(1);
    let each = plots.iter().enumerate().map(|(index, plot)| {
        let all = Vec::from_iter(plot.y.iter().map(|&y| motion.dots.of(index, y).0));
        let mut title = plot.title.clone().unwrap_or_else(|| plot.name.replace('_', " "));
        if all.iter().any(|dots| dots.len() > most) {
            title += &format!(" (the first {most} dots)");
        }
        let dots = Vec::from_iter(all.iter().map(|dots| doubles(dots.iter().take(most).flatten().copied())));
        json!({"title": title, "x": columns[plot.x].name, "y": names(&plot.y), "dots": plot.at.as_ref().map(|_| dots)})
    });
    each.collect()
}

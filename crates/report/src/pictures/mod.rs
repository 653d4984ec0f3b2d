//! What the pictures need of a run, gathered in bounded memory, and the pictures themselves.

pub(crate) mod angles;
mod bode;
mod bushings;
mod charts;
mod diagram;
mod dots;
mod enclosure;
mod film;
mod fit;
mod names;
mod notation;
mod paths;
pub mod questions;
mod sweep;

use std::collections::HashSet;

use dalembert_pictures::{Chart, Picture};
use dalembert_runtime::{BushingUse, EventRecord, Sample, SampleKind};
use dalembert_system::{Diagnostic, System};
use rayon::prelude::*;

use super::folder::file_stem;
use super::{Folder, Wanted};
use crate::mechanism::Mechanism;
use crate::mechanism::pose::Pose;
pub use bode::bode_picture;
pub use charts::Charts;
pub use dots::Dots;
use film::Film;
pub use fit::fit_picture;
use paths::Paths;
pub use sweep::SweepPictures;

/// The stem of a picture's file, and the work of drawing it.
type Job<'a> = (String, Box<dyn Fn() -> Picture + Send + Sync + 'a>);

pub(super) struct Recording<'a> {
    system: &'a System,
    wanted: Wanted,
    /// The first pose and the latest.
    poses: Option<[Pose<'a>; 2]>,
    /// The paths begin with the first pose.
    plots: Option<(Charts<'a>, Option<Paths>)>,
    film: Option<Film>,
}

impl<'a> Recording<'a> {
    pub(super) fn new(system: &'a System, wanted: Wanted) -> Self {
        let description = &system.description;
        Self {
            system,
            wanted,
            poses: None,
            plots: (wanted.plots || wanted.svg).then(|| (Charts::new(description), None)),
            film: wanted.animation.then(|| Film::new(&description.view)),
        }
    }

    pub(super) fn wants_detail(&self) -> bool {
        self.plots.is_some()
    }

    pub(super) fn sample(&mut self, sample: &Sample) {
        if !self.wants_detail() && self.film.is_none() {
            return;
        }
        let first = || [(); 2].map(|()| Pose::new(self.system, sample.inputs, sample.constants));
        let [_, pose] = self.poses.get_or_insert_with(first);
        pose.move_to(sample.inputs);
        if let Some((charts, paths)) = &mut self.plots {
            charts.add(sample.columns);
            charts.dots.sample(sample.columns);
            paths.get_or_insert_with(|| Paths::new(pose)).add(pose);
        }
        if let Some(film) = self.film.as_mut().filter(|_| sample.kind == SampleKind::Row) {
            film.add(sample.inputs);
        }
    }

    pub(super) fn event(&mut self, event: &EventRecord) {
        if let Some((charts, _)) = &mut self.plots {
            charts.mark(event.kind.name(), event.t);
            charts.dots.event(event);
        }
    }

    pub(super) fn warning(&self) -> Option<Diagnostic> {
        let still = self.film.is_some() && !self.has_frames();
        still.then(|| Diagnostic::warning("there is nothing to animate").remedy("give the model `frames`"))
    }

    fn has_frames(&self) -> bool {
        self.system.description.frames.len() > 1
    }

    /// Draws every picture, on all cores, and gives each file's name and bytes.
    pub(super) fn draw(&self, folder: &Folder, bushings: &BushingUse) -> Vec<(String, Vec<u8>)> {
        let Some([start, end]) = &self.poses else { return Vec::new() };
        let mechanism = &Mechanism::new(start, end);
        let mut taken = HashSet::new();
        let jobs: Vec<Job> = self
            .jobs(mechanism, start, bushings)
            .into_iter()
            .map(|(stem, job)| (free_stem(&stem, &mut taken), job))
            .collect();
        let encode = |(stem, draw): Job| {
            let (picture, [png, svg]) = (draw(), ["png", "svg"].map(|ending| format!("{stem}.{ending}")));
            let pixels = self.wanted.plots.then(|| picture.png(&folder.stamp(&png)));
            let vectors = self.wanted.svg.then(|| picture.svg(&folder.stamp(&svg))).flatten();
            [(png, pixels), (svg, vectors)].into_iter().filter_map(|(name, bytes)| Some((name, bytes?)))
        };
        let mut files: Vec<_> = jobs.into_par_iter().with_max_len(1).flat_map_iter(encode).collect();
        if let Some(film) = self.film.as_ref().filter(|_| self.has_frames()) {
            files.push(("animation.gif".into(), film.gif(mechanism, start, &folder.stamp("animation.gif"))));
        }
        files
    }

    /// The model's own plots come first, so that they keep their names.
    fn jobs<'b>(&'b self, mechanism: &'b Mechanism, start: &'b Pose, bushings: &BushingUse) -> Vec<Job<'b>> {
        let Some((charts, paths)) = &self.plots else { return Vec::new() };
        let mut jobs: Vec<Job> = Vec::new();
        for (index, stem) in charts.names().enumerate() {
            jobs.push((stem.to_owned(), Box::new(move || charts.draw(index))));
        }
        jobs.push(("frames".into(), Box::new(|| diagram::scene(mechanism, start).draw())));
        if let Some(paths) = paths.as_ref().filter(|paths| !paths.is_empty()) {
            jobs.push(("paths".into(), Box::new(|| paths.scene(mechanism, start).draw())));
        }
        for (name, charts) in bushings::charts(&self.system.description, bushings) {
            let title = format!("{}: the curves of bushing {name}", self.system.description.name);
            jobs.push((format!("bushing_{name}"), Box::new(move || Chart::draw_sheet(&title, &charts, 2))));
        }
        jobs
    }
}

/// A file's stem that differs from those taken, even where letter case does not count.
fn free_stem(name: &str, taken: &mut HashSet<String>) -> String {
    let stem = file_stem(name);
    let mut candidates = (1..).map(|copy| if copy == 1 { stem.clone() } else { format!("{stem}_{copy}") });
    candidates.find(|name| taken.insert(name.to_lowercase())).expect("there is no end of candidates")
}

/// At most `most` of the items, evenly spaced from the first to the last.
pub(crate) fn some_of<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|index| items[index * (items.len() - 1) / (count - 1).max(1)].clone()).collect()
}

//! `animation.gif`: evenly spaced rows of the run.

use dalembert_pictures::{Animation, Item, Key, Point, Scene, Style, colour};
use dalembert_system::{Layout, View};

use super::some_of;
use crate::mechanism::Mechanism;
use crate::mechanism::pose::Pose;

const MOST_FRAMES: usize = 320;
/// For trails, so many rows are kept to a frame, or a fast curve would be drawn as a polygon. A power of two.
const ROWS_OF_A_TRAIL: usize = 8;
const MOST_TRAILS: usize = 24;
/// The shortest and the longest time, in seconds, that the animation plays for. In between it is in real time.
const PLAYING_TIME: [f64; 2] = [4.0, 15.0];

#[derive(Default)]
pub(super) struct Film {
    /// The inputs at one row in every 2^`halvings`.
    kept: Vec<Vec<f64>>,
    most_kept: usize,
    halvings: u32,
    rows: u64,
    /// The latest row, if it is not among those kept.
    last: Vec<f64>,
}

impl Film {
    pub(super) fn new(view: &View) -> Self {
        Self { most_kept: MOST_FRAMES * if view.trail.is_empty() { 1 } else { ROWS_OF_A_TRAIL }, ..Self::default() }
    }

    pub(super) fn add(&mut self, inputs: &[f64]) {
        if self.kept.len() == self.most_kept {
            self.kept = self.kept.drain(..).step_by(2).collect();
            self.halvings += 1;
        }
        self.last.clear();
        if self.rows.is_multiple_of(1 << self.halvings) {
            self.kept.push(inputs.to_vec());
        } else {
            self.last.extend_from_slice(inputs);
        }
        self.rows += 1;
    }

    pub(super) fn gif(&self, mechanism: &Mechanism, start: &Pose, comment: &str) -> Vec<u8> {
        let description = start.description();
        let rows: Vec<&Vec<f64>> = self.kept.iter().chain([&self.last]).filter(|row| !row.is_empty()).collect();
        let stride = self.kept.len().div_ceil(MOST_FRAMES).next_power_of_two();
        let shown = Vec::from_iter((0..rows.len()).filter(|row| row % stride == 0 || row + 1 == rows.len()));
        let pose_at = |row: usize| {
            let mut pose = start.clone();
            pose.move_to(rows[row]);
            pose
        };
        let place = |frame: usize, row: usize| mechanism.linkage.anchor(&pose_at(row), frame);
        let trailed = some_of(&description.view.trail, MOST_TRAILS);
        let trails: Vec<Vec<Point>> =
            trailed.iter().map(|&frame| (0..rows.len()).map(|row| place(frame, row)).collect()).collect();
        // The links have the first colours.
        let trail_colour = |index: usize| colour::series((index + 3) % trailed.len().max(10), trailed.len());
        let items = |index: usize| {
            let (row, pose) = (shown[index], pose_at(shown[index]));
            let trails = trails.iter().enumerate();
            let trails =
                trails.map(|(index, trail)| Item::Path { points: trail[..=row].into(), colour: trail_colour(index) });
            trails.chain(mechanism.items(&pose)).chain(mechanism.spin(&pose)).collect::<Vec<_>>()
        };
        let ends = [0, shown.len() / 2, shown.len().saturating_sub(1)].into_iter().filter(|&index| index < shown.len());
        let (title, items_at_ends) = (description.name.clone(), ends.flat_map(items).collect());
        let mut scene =
            Scene { title, items: items_at_ends, up: start.up(), from: start.viewpoint(), ..Scene::default() };
        scene.keys = mechanism.keys(scene.line_of_sight().is_some());
        scene.keys.extend(trailed.iter().enumerate().map(|(index, &frame)| Key {
            label: format!("trail of {}", description.frames[frame].name),
            colour: trail_colour(index),
            style: Style::Line,
        }));
        let followed =
            description.view.follow.iter().flat_map(|&frame| shown.iter().map(move |&row| place(frame, row)));
        let times: Vec<f64> = shown.iter().map(|&row| rows[row][Layout::TIME]).collect();
        Animation { scene, frames: captions_and_delays(&times), items: &items, followed: followed.collect() }
            .gif(comment)
    }
}

fn captions_and_delays(times: &[f64]) -> Vec<(String, u16)> {
    let span = times.last().zip(times.first()).map_or(0.0, |(last, first)| last - first);
    let interval = span / (times.len().max(2) - 1) as f64;
    let hundredths = 100.0 * span.clamp(PLAYING_TIME[0], PLAYING_TIME[1]) / times.len() as f64;
    let decimals = (-interval.log10()).ceil().clamp(0.0, 12.0) as usize;
    // Viewers slow down any frame shorter than two hundredths. The last one lingers, to show where the loop ends.
    let delay = |index: usize| if index + 1 == times.len() { 100 } else { hundredths.round().max(2.0) as u16 };
    times.iter().enumerate().map(|(index, t)| (format!("t = {t:.decimals$} s"), delay(index))).collect()
}

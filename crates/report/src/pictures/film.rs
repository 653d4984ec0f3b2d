//! `animation.gif`: evenly spaced rows of the run.

use dalembert_pictures::{Animation, Scene};
use dalembert_system::Layout;

use super::viewpoint;
use crate::mechanism::Mechanism;
use crate::mechanism::pose::Pose;

const MOST_FRAMES: usize = 320;
/// The shortest and the longest time, in seconds, that the animation plays for. In between it is in real time.
const PLAYING_TIME: [f64; 2] = [4.0, 15.0];

#[derive(Default)]
pub(super) struct Film {
    /// The inputs at one row in every 2^`halvings`.
    frames: Vec<Vec<f64>>,
    halvings: u32,
    rows: u64,
    /// The latest row, if it is not among the frames.
    last: Vec<f64>,
}

impl Film {
    pub(super) fn add(&mut self, inputs: &[f64]) {
        if self.frames.len() == MOST_FRAMES {
            self.frames = self.frames.drain(..).step_by(2).collect();
            self.halvings += 1;
        }
        self.last.clear();
        if self.rows.is_multiple_of(1 << self.halvings) {
            self.frames.push(inputs.to_vec());
        } else {
            self.last.extend_from_slice(inputs);
        }
        self.rows += 1;
    }

    pub(super) fn gif(&self, mechanism: &Mechanism, start: &Pose, comment: &str) -> Vec<u8> {
        let rows: Vec<&Vec<f64>> = self.frames.iter().chain([&self.last]).filter(|row| !row.is_empty()).collect();
        let times: Vec<f64> = rows.iter().map(|row| row[Layout::TIME]).collect();
        let items = |index: usize| {
            let mut pose = start.clone();
            pose.move_to(rows[index]);
            [mechanism.items(&pose), mechanism.spin(&pose)].concat()
        };
        let title = start.description().name.clone();
        let ends = [0, rows.len() / 2, rows.len().saturating_sub(1)].into_iter().filter(|&index| index < rows.len());
        let is_flat = Scene { items: ends.flat_map(items).collect(), ..Scene::default() }.line_of_sight().is_some();
        let scene = Scene {
            title,
            keys: mechanism.keys(start, is_flat),
            up: start.up(),
            from: viewpoint(start),
            items: Vec::new(),
        };
        Animation { scene, frames: captions_and_delays(&times), items: &items }.gif(comment)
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

//! Ranges, round ticks, and the frame of a plot.

use crate::canvas::{Align, Canvas, Pen};
use crate::colour::{GREY, GRID, INK};
use crate::geometry::{Pixel, Rect};
use crate::text::{fitted, text_width};

/// The height of ordinary text, in pixels.
pub(crate) const TEXT: f64 = 27.0;
/// The room that a title takes.
pub(crate) const TITLE: f64 = 76.0;
/// The room that the ticks and the label of a horizontal axis take.
pub(crate) const FOOT: f64 = 96.0;

/// A range of values with its ticks.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<(f64, String)>,
    /// What the ticks' labels leave out, such as "×10⁻⁹".
    note: String,
}

impl Axis {
    /// Covers the range and a margin, as a fraction of it, with at most about `ticks` ticks.
    pub(crate) fn new(range: Option<[f64; 2]>, margin: f64, ticks: f64) -> Self {
        let [low, high] = widened(range.unwrap_or([0.0, 1.0]));
        let (low, high) = (low - margin * (high - low), high + margin * (high - low));
        let (digit, power) = round_step((high - low) / ticks.max(5.0));
        let step = digit * 10f64.powi(power);
        let size = low.abs().max(high.abs());
        // A narrow range far from zero is labelled from a round value inside it.
        let narrow = size > 2e5 * step;
        let origin = if narrow { roundest(low, high) } else { 0.0 };
        let exponent = match (low - origin).abs().max((high - origin).abs()).log10().floor() as i32 {
            -3..=4 => 0,
            exponent => exponent,
        };
        let decimals = (exponent - power).max(0) as usize;
        let (first, last) =
            (((low - origin) / step - 1e-9).ceil() as i64, ((high - origin) / step + 1e-9).floor() as i64);
        let label = |count: i64| signed(format!("{:.decimals$}", count as f64 * digit * 10f64.powi(power - exponent)));
        let ticks = (first..=last).map(|count| (origin + count as f64 * step, label(count))).collect();
        let scale = if exponent == 0 { String::new() } else { format!(" ×10{}", superscript(exponent)) };
        let shift = match origin {
            0.0 => String::new(),
            _ => format!(" {} {}", if origin < 0.0 { '−' } else { '+' }, short(origin.abs())),
        };
        Self { low, high, ticks, note: (scale + &shift).trim_start().to_owned() }
    }

    /// The same range, whose values are logarithms to the base 10, with ticks at the round numbers that they stand for.
    pub(crate) fn logarithmic(self, ticks: f64) -> Self {
        let (Self { low, high, .. }, ticks) = (self, ticks.max(5.0));
        if high - low < 1.0 {
            let plain = Self::new(Some([low, high].map(|end| 10f64.powf(end))), 0.0, ticks);
            let ticks = plain.ticks.into_iter().map(|(value, label)| (value.log10(), label)).collect();
            return Self { low, high, ticks, note: plain.note };
        }
        let digits: &[i32] = if 3.0 * (high - low) <= ticks + 1.0 { &[1, 2, 5] } else { &[1] };
        let (stride, is_plain) = (((high - low) / ticks).ceil() as i32, low > -5.0 && high < 5.0);
        let tick = |power: i32, digit: i32| {
            let label = match digit {
                _ if is_plain => format!("{:.*}", (-power).max(0) as usize, f64::from(digit) * 10f64.powi(power)),
                1 => format!("10{}", superscript(power)),
                _ => format!("{digit}×10{}", superscript(power)),
            };
            (f64::from(power) + f64::from(digit).log10(), label)
        };
        let powers = (low.floor() as i32..=high.ceil() as i32).filter(|power| power % stride == 0);
        let all = powers.flat_map(|power| digits.iter().map(move |&digit| tick(power, digit)));
        Self {
            low,
            high,
            ticks: all.filter(|it| (low - 1e-9..=high + 1e-9).contains(&it.0)).collect(),
            note: String::new(),
        }
    }

    /// From 0 at the low end to 1 at the high end.
    pub(crate) fn fraction(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    pub(crate) fn labelled(&self, label: &str, size: f64, room: f64) -> String {
        let note = if self.note.is_empty() { String::new() } else { format!("  {}", self.note) };
        fitted(label, size, room - text_width(&note, size)) + &note
    }

    pub(crate) fn note(&self) -> &str {
        &self.note
    }

    /// The width of the widest tick label.
    pub(crate) fn width(&self, size: f64) -> f64 {
        self.ticks.iter().map(|(_, label)| text_width(label, size)).fold(0.0, f64::max)
    }
}

/// A range that has a width: data that differ only by rounding count as constant.
fn widened(range: [f64; 2]) -> [f64; 2] {
    let [low, high] = range.map(|value| value.clamp(-1e307, 1e307));
    let size = low.abs().max(high.abs());
    match size {
        ..1e-290 => [-1.0, 1.0],
        _ if high - low <= 1e-12 * size => [low - 0.1 * size, high + 0.1 * size],
        _ => [low, high],
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
fn round_step(least: f64) -> (f64, i32) {
    let power = least.log10().floor() as i32;
    let digit = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * 10f64.powi(power) >= least * (1.0 - 1e-9));
    digit.map_or((1.0, power + 1), |digit| (digit, power))
}

/// The number with the fewest digits in the range.
fn roundest(low: f64, high: f64) -> f64 {
    let rounded = |digits: usize| format!("{:.digits$e}", low.midpoint(high)).parse().ok();
    (0..17).filter_map(rounded).find(|value| (low..=high).contains(value)).unwrap_or(low)
}

fn short(value: f64) -> String {
    if (1e-4..1e9).contains(&value) { value.to_string() } else { signed(format!("{value:e}")) }
}

fn signed(number: String) -> String {
    number.replace('-', "−")
}

fn superscript(exponent: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    exponent.to_string().chars().map(|sign| sign.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize])).collect()
}

/// Two axes on a rectangle of a picture.
pub(crate) struct Plot {
    pub rect: Rect,
    pub x: Axis,
    pub y: Axis,
    /// The height of its text.
    pub text: f64,
}

impl Plot {
    pub(crate) fn pixel(&self, [x, y]: [f64; 2]) -> Pixel {
        let Rect { left, bottom, .. } = self.rect;
        [left + self.x.fraction(x) * self.rect.width(), bottom - self.y.fraction(y) * self.rect.height()]
    }

    /// Widens one axis so that both have one scale, if they differ by no more than a factor of ten.
    pub(crate) fn equalise(&mut self) {
        let sides = [self.rect.width(), self.rect.height()];
        let scales = [(self.x.high - self.x.low) / sides[0], (self.y.high - self.y.low) / sides[1]];
        if (0.1..=10.0).contains(&(scales[0] / scales[1])) {
            for (axis, side) in [&mut self.x, &mut self.y].into_iter().zip(sides) {
                let (middle, half) = (axis.low.midpoint(axis.high), scales[0].max(scales[1]) * side / 2.0);
                *axis = Axis::new(Some([middle - half, middle + half]), 0.0, side / (4.2 * self.text));
            }
        }
    }

    fn columns(&self) -> impl Iterator<Item = (f64, &str)> {
        self.x.ticks.iter().map(|(x, label)| (self.pixel([*x, 0.0])[0].floor() + 0.5, label.as_str()))
    }

    fn rows(&self) -> impl Iterator<Item = (f64, &str)> {
        self.y.ticks.iter().map(|(y, label)| (self.pixel([0.0, *y])[1].floor() + 0.5, label.as_str()))
    }

    pub(crate) fn grid(&self, canvas: &mut Canvas) {
        let Rect { left, top, right, bottom } = self.rect;
        self.columns().for_each(|(x, _)| canvas.fill(Rect::new(x - 0.5, top, x + 0.5, bottom), GRID));
        self.rows().for_each(|(y, _)| canvas.fill(Rect::new(left, y - 0.5, right, y + 0.5), GRID));
    }

    /// Draws the border, and the vertical axis with its label at `label_x`.
    pub(crate) fn side(&self, canvas: &mut Canvas, label: &str, label_x: f64) {
        let (pen, Rect { left, top, .. }) = (Pen::solid(GREY, 1.5), self.rect);
        canvas.outline(self.rect, pen);
        for (y, tick) in self.rows() {
            canvas.line(&[[left - 0.25 * self.text, y], [left, y]], pen);
            canvas.text(tick, [left - 0.45 * self.text, y], 0.9 * self.text, Align::Right, INK);
        }
        let label = fitted(label, self.text, self.rect.height() + self.text);
        canvas.upright_text(&label, [label_x, self.rect.centre()[1]], self.text, INK);
        canvas.text(self.y.note(), [left, top - 0.55 * self.text], 0.85 * self.text, Align::Left, INK);
    }

    /// Draws the horizontal axis.
    pub(crate) fn foot(&self, canvas: &mut Canvas, label: &str) {
        let bottom = self.rect.bottom;
        for (x, tick) in self.columns() {
            canvas.line(&[[x, bottom], [x, bottom + 0.25 * self.text]], Pen::solid(GREY, 1.5));
            canvas.text(tick, [x, bottom + 0.9 * self.text], 0.9 * self.text, Align::Centre, INK);
        }
        let label = self.x.labelled(label, self.text, self.rect.width());
        canvas.text(&label, [self.rect.centre()[0], bottom + 2.3 * self.text], self.text, Align::Centre, INK);
    }
}

/// Writes a title across the top of `area`.
pub(crate) fn title(canvas: &mut Canvas, title: &str, area: Rect, text: f64) {
    let size = 1.25 * text;
    let title = fitted(title, size, area.width() - text);
    canvas.text(&title, [area.centre()[0], area.top + 1.3 * text], size, Align::Centre, INK);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(low: f64, high: f64) -> (Vec<String>, String) {
        let axis = Axis::new(Some([low, high]), 0.0, 5.0);
        (axis.ticks.into_iter().map(|tick| tick.1).collect(), axis.note)
    }

    #[test]
    fn ticks_are_round_and_short() {
        assert_eq!(labels(-0.1, 0.3).0, ["−0.1", "0.0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(0.0, 3e-12), (["0", "1", "2", "3"].map(String::from).into(), "×10⁻¹²".into()));
        assert_eq!(labels(9.81 - 2.1e-9, 9.81 + 2.1e-9).1, "×10⁻⁹ + 9.81");
    }

    #[test]
    fn logarithmic_ticks_are_round_numbers() {
        let labels = |low: f64, high: f64| {
            let axis = Axis::new(Some([low.log10(), high.log10()]), 0.0, 5.0).logarithmic(5.0);
            Vec::from_iter(axis.ticks.into_iter().map(|tick| tick.1)).join(" ")
        };
        assert_eq!(labels(0.1, 10.0), "0.1 0.2 0.5 1 2 5 10");
        assert_eq!(labels(1e-9, 1.0), "10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰");
        assert_eq!(labels(1.9, 6.1), "2 3 4 5 6");
    }

    #[test]
    fn any_range_gets_a_few_distinct_ticks_inside_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let low = (random.f64() - 0.5) * 10f64.powi(random.i32(-320..308));
            let high = low + low.abs() * random.f64() * 10f64.powi(random.i32(-18..2));
            let axis = Axis::new(Some([low, high]), 0.05, 6.0);
            assert!((2..=8).contains(&axis.ticks.len()), "{axis:?}");
            assert!(axis.ticks.windows(2).all(|pair| pair[0].1 != pair[1].1 && pair[0].1.len() < 14), "{axis:?}");
            assert!(axis.ticks.iter().all(|tick| (-0.01..1.01).contains(&axis.fraction(tick.0))), "{axis:?}");
        }
    }
}

//! Long lists of numbers, as the Base64 of their little-endian bytes. A browser reads that far faster than decimals.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

pub(super) fn doubles(values: impl IntoIterator<Item = f64>) -> String {
    BASE64_STANDARD.encode(Vec::from_iter(values.into_iter().map(f64::to_le_bytes)).as_flattened())
}

/// What single precision cannot hold becomes zero.
pub(super) fn floats(values: impl IntoIterator<Item = f64>) -> String {
    let rounded = values.into_iter().map(|value| Some(value as f32).filter(|it| it.is_finite()).unwrap_or_default());
    BASE64_STANDARD.encode(Vec::from_iter(rounded.map(f32::to_le_bytes)).as_flattened())
}

pub(super) fn indices(values: impl IntoIterator<Item = usize>) -> String {
    BASE64_STANDARD.encode(Vec::from_iter(values.into_iter().map(|it| (it as u32).to_le_bytes())).as_flattened())
}

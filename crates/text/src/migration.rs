//! Files that model format 1 allows, but that the Encoding Standard does not know. Users have stored them, so they must
//! still open. Add nothing here.

use std::borrow::Cow;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Rewrites UTF-32, UTF-16 with no byte-order mark, and UTF-8 mixed with Windows-1252, as UTF-8.
pub(crate) fn upgrade(bytes: &[u8]) -> Cow<'_, [u8]> {
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        String::from_iter(bytes.as_chunks().0.iter().map(|&four| char::from_u32(unit(four)).unwrap_or('\u{fffd}')))
    };
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => utf32(u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=255, ..] => utf32(u32::from_be_bytes),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return bytes.into(),
        [1..=255, 0, ..] => UTF_16LE.decode(bytes).0.into(),
        [0, 1..=255, ..] => UTF_16BE.decode(bytes).0.into(),
        _ if str::from_utf8(bytes).is_ok() || bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) => {
            return bytes.into();
        }
        _ => bytes
            .utf8_chunks()
            .flat_map(|chunk| [chunk.valid().into(), WINDOWS_1252.decode(chunk.invalid()).0])
            .collect(),
    };
    text.into_bytes().into()
}

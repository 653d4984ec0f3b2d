//! The encodings that model format 1 allows besides UTF-8 and marked UTF-16. Users have stored such files, so they must
//! open with the same text as ever, which a statistical detector cannot promise. Add nothing here.

use std::borrow::Cow;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Rewrites UTF-32, UTF-16 with no byte-order mark, and Windows-1252 alone or within UTF-8, as UTF-8.
pub(crate) fn upgrade(bytes: &[u8]) -> Cow<'_, [u8]> {
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        String::from_iter(bytes.as_chunks().0.iter().map(|&four| char::from_u32(unit(four)).unwrap_or('\u{fffd}')))
    };
    // Five bytes have no letter, and YAML refuses the control characters that they decode to, even in a comment.
    let western = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0.replace(char::is_control, "\u{fffd}");
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => utf32(u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=255, ..] => utf32(u32::from_be_bytes),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return bytes.into(),
        [1..=255, 0, ..] => UTF_16LE.decode(bytes).0.into(),
        [0, 1..=255, ..] => UTF_16BE.decode(bytes).0.into(),
        _ if str::from_utf8(bytes).is_ok() => return bytes.into(),
        _ => bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &western(chunk.invalid())).collect(),
    };
    text.into_bytes().into()
}

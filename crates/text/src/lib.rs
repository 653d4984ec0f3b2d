//! Plain text from the files that editors, Windows and spreadsheets save.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

mod migration;

/// The [tidy] text of a file in UTF-8, or in any other encoding that model format 1 allows.
pub fn decode(bytes: &[u8]) -> String {
    tidy(&encoding_rs::UTF_8.decode(&migration::upgrade(bytes)).0)
}

/// Lines end in `\n`, every kind of space is a plain one, and invisible marks are gone.
pub fn tidy(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    // DOS ends a file with Ctrl-Z, and some loggers pad it with zeros.
    let mut characters = text.trim_end_matches(['\u{1a}', '\0']).chars().peekable();
    while let Some(c) = characters.next() {
        match c {
            '\r' => {
                // Text mode on Windows makes `\r\r\n` of `\r\n`.
                if characters.peek() == Some(&'\r') && characters.clone().nth(1) == Some('\n') {
                    characters.next();
                }
                characters.next_if_eq(&'\n');
                tidy.push('\n');
            }
            '\u{85}' | '\u{2028}' | '\u{2029}' => tidy.push('\n'),
            '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{ad}' => {}
            '\t' | '\n' => tidy.push(c),
            _ if c.is_whitespace() => tidy.push(' '),
            _ => tidy.push(c),
        }
    }
    tidy
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_that_a_release_has_read_still_opens() {
        for text in
            ["a: 60°\n", "µ: 1\n", "é: 1\n", "x: 2·l² # Länge, größer – “so” €\n", "t,côté,Ø,år\n1,2,3,4\n", "ñ"]
        {
            let mut ways = vec![text.into(), encoding_rs::WINDOWS_1252.encode(text).0.into_owned()];
            for text in [format!("\u{feff}{text}"), text.into()] {
                ways.extend(
                    [u16::to_le_bytes, u16::to_be_bytes].map(|unit| text.encode_utf16().flat_map(unit).collect()),
                );
                ways.extend(
                    [u32::to_le_bytes, u32::to_be_bytes]
                        .map(|unit| text.chars().map(u32::from).flat_map(unit).collect()),
                );
                ways.push(text.into());
            }
            ways.iter().for_each(|bytes| assert_eq!(decode(bytes), text, "{bytes:x?}"));
        }
        assert_eq!(decode(&["θ: 60".as_bytes(), b"\xb0"].concat()), "θ: 60°");
        assert_eq!(decode(b"# \x8f\x81\n"), "# \u{fffd}\u{fffd}\n");
    }

    /// A statistical detector takes each of these for Chinese.
    #[test]
    fn units_are_not_taken_for_another_alphabet() {
        for text in ["5 µs: µm\n", "# N·m°C\n"] {
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(text).0), text);
        }
    }
}

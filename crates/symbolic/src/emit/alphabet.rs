//! Spells letters of any script in ASCII.

const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "omicron", "pi", "rho", "varsigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];
/// The Greek capitals that look like no Latin one.
const CAPITALS: [&str; 11] =
    ["Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega"];
const CYRILLIC: [&str; 32] = [
    "a", "b", "v", "g", "d", "e", "zh", "z", "i", "j", "k", "l", "m", "n", "o", "p", "r", "s", "t", "u", "f", "kh",
    "ts", "ch", "sh", "shch", "", "y", "", "e", "yu", "ya",
];
/// For each of TeX's accents, the letters that carry it, and the same without it.
const ACCENTS: [(&str, &str, &str); 8] = [
    ("`", "àèìòù", "aeiou"),
    ("'", "áćéíĺńóŕśúýź", "aceilnorsuyz"),
    ("^", "âêîôû", "aeiou"),
    ("\"", "äëïöüÿ", "aeiouy"),
    ("~", "ãñõ", "ano"),
    ("v", "čďěňřšťž", "cdenrstz"),
    ("c", "çşţ", "cst"),
    ("r", "åů", "au"),
];

fn lower(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

/// TeX's accent on a Latin letter, and the bare letter.
pub(super) fn accented(letter: char) -> Option<(&'static str, char)> {
    ACCENTS.iter().find_map(|&(accent, marked, bare)| {
        let (_, bare) = marked.chars().zip(bare.chars()).find(|pair| pair.0 == lower(letter))?;
        Some((accent, if letter.is_uppercase() { bare.to_ascii_uppercase() } else { bare }))
    })
}

/// Letters or digits for a character, if it has a usual spelling.
pub(super) fn spelled(letter: char) -> Option<String> {
    let from = |first: char| (lower(letter) as u32 - first as u32) as usize;
    let word = match lower(letter) {
        _ if letter.is_ascii() => return Some(letter.into()),
        'α'..='ω' => GREEK[from('α')].to_owned(),
        'а'..='я' => CYRILLIC[from('а')].to_owned(),
        '₀'..='₉' => from('₀').to_string(),
        'µ' => "mu".to_owned(),
        'ϕ' => "phi".to_owned(),
        'ϑ' => "theta".to_owned(),
        'ℓ' | 'ł' => "l".to_owned(),
        'ß' => "ss".to_owned(),
        'ø' => "o".to_owned(),
        'æ' => "ae".to_owned(),
        'ё' => "yo".to_owned(),
        _ => accented(letter)?.1.to_string(),
    };
    let capital = |(i, c): (usize, char)| if i == 0 && letter.is_uppercase() { c.to_ascii_uppercase() } else { c };
    Some(word.chars().enumerate().map(capital).collect())
}

/// ASCII letters, digits and underscores for a name. A letter with no spelling becomes its code point.
pub(super) fn ascii(name: &str) -> String {
    let spelled = name.chars().map(|letter| spelled(letter).unwrap_or_else(|| format!("u{:04x}", letter as u32)));
    spelled.collect::<String>().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// Whether TeX has a Greek letter of this name.
pub(super) fn is_greek(word: &str) -> bool {
    (GREEK.contains(&word) && word != "omicron")
        || CAPITALS.contains(&word)
        || ["varphi", "vartheta", "varepsilon", "varrho"].contains(&word)
}

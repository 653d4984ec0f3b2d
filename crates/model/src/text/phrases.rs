//! Pieces of messages: the user's text, lists of choices, and suggestions.

/// The user's text in backticks, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(60).map(|c| if c == '\n' { ' ' } else { c }).collect();
    format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
}

/// "`a`, `b` or `c`", cut short if there are many.
pub(crate) fn one_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 24;
    let mut words: Vec<String> = words.into_iter().take(MOST + 1).map(quoted).collect();
    if words.len() > MOST {
        words[MOST] = "others".to_owned();
    }
    match words.pop() {
        Some(last) if words.is_empty() => last,
        Some(last) => format!("{} or {last}", words.join(", ")),
        None => "none".to_owned(),
    }
}

/// The candidate that `word` is most likely a slip for, if any is close. Ties go to the shorter.
pub(crate) fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 200;
    const MOST_CANDIDATES: usize = 30_000;
    let (lower, length) = (word.to_lowercase(), word.chars().count());
    let allowed = if length < 2 { 0 } else { (length / 3).clamp(1, 3) };
    let similar = |candidate: &&str| length < LONGEST && candidate.len().abs_diff(word.len()) <= 2 * allowed + 1;
    let candidates = candidates.into_iter().take(MOST_CANDIDATES).filter(similar);
    let scored = candidates
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate.len(), candidate));
    scored.min().filter(|&(distance, ..)| distance <= allowed).map(|(.., candidate)| candidate)
}

/// "did you mean …?" if a candidate is close, and otherwise `lead` and all of them.
pub(crate) fn suggest<'a>(word: &str, lead: &str, candidates: impl Iterator<Item = &'a str> + Clone) -> String {
    match closest(word, candidates.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("{lead} {}", one_of(candidates)),
    }
}

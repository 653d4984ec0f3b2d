//! Names and units as a paper would print them.

use dalembert_pictures::subscript;
use dalembert_system::Column;

const GREEK: &str = "alpha α beta β gamma γ delta δ epsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν xi ξ \
    rho ρ sigma σ tau τ upsilon υ phi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Sigma Σ Phi Φ Psi Ψ Omega Ω";

/// What a picture calls a column: the user's label as it is written, or else its name.
pub(super) fn title(column: &Column) -> String {
    column.label.clone().unwrap_or_else(|| typeset(&column.name))
}

/// What an axis calls a column.
pub fn label(column: &Column) -> String {
    with_unit(&title(column), &column.unit)
}

pub(super) fn with_unit(name: &str, unit: &str) -> String {
    if unit.is_empty() {
        return name.into();
    }
    let is_plain =
        |power: &str| !unit.split(power).skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '.'));
    let powers = [("^2", "²"), ("^3", "³")].into_iter().filter(|(power, _)| is_plain(power));
    format!("{name} ({})", powers.fold(unit.replace('*', "·"), |unit, (power, raised)| unit.replace(power, raised)))
}

/// `theta1` as θ₁, `der(x)` as ẋ. A name that is a word stays as it is.
pub(super) fn typeset(name: &str) -> String {
    let (mut path, mut order) = (name, 0);
    while let Some(inner) = path.strip_prefix("der(").and_then(|inner| inner.strip_suffix(')')).filter(|_| order < 2) {
        (path, order) = (inner, order + 1);
    }
    let (owner, last) = path.split_at(path.rfind('.').map_or(0, |dot| dot + 1));
    match (symbol(last, !owner.is_empty()).filter(|_| !path.contains(['(', '@'])), order) {
        (Some((letter, index)), _) => format!("{owner}{letter}{}{index}", ["", "\u{307}", "\u{308}"][order]),
        (None, 0) => path.into(),
        (None, 1) => format!("d({path})/dt"),
        (None, _) => format!("d²({path})/dt²"),
    }
}

/// The letter and the subscript of a name that is one letter, perhaps with a number or with words after a `_`.
fn symbol(name: &str, is_member: bool) -> Option<(&str, String)> {
    // The components of an element's channels, such as `wx` and `Fz`.
    if let [letter @ (b'w' | b'q' | b'f' | b'F' | b'M'), b'w'..=b'z'] = name.as_bytes()
        && is_member
    {
        return Some((if *letter == b'w' { "ω" } else { &name[..1] }, subscript(&name[1..])));
    }
    let (stem, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit() || c == '_').unwrap_or(name.len()));
    let mut greek = GREEK.split(' ').skip_while(|&word| word != stem || !stem.is_ascii()).skip(1);
    let letter = greek.next().or((stem.chars().count() == 1).then_some(stem))?;
    let index = rest.strip_prefix('_').unwrap_or(rest);
    if !rest.is_empty() && index.split('_').any(str::is_empty) {
        return None;
    }
    let digits: Option<String> = index.chars().map(|digit| char::from_u32('₀' as u32 + digit.to_digit(10)?)).collect();
    Some((letter, digits.unwrap_or_else(|| subscript(&index.replace('_', ",")))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_are_typeset_and_words_are_kept() {
        for (name, shown) in [
            ("theta12", "θ₁₂".to_owned()),
            ("der(x)", "x\u{307}".into()),
            ("der(der(arm.phi_2))", "arm.φ\u{308}₂".into()),
            ("x_box", format!("x{}", subscript("box"))),
            ("der(θ_left_1)", format!("θ\u{307}{}", subscript("left,1"))),
            ("R.wz", format!("R.ω{}", subscript("z"))),
            ("der(lean)", "d(lean)/dt".into()),
        ] {
            assert_eq!(typeset(name), shown);
        }
        for name in ["box_mass", "wz", "x_", "_x", "thetas", "energy.total", "distance(a,b.x1)", "tip.x@arm.b1", ""] {
            assert_eq!(typeset(name), name);
        }
    }

    #[test]
    fn units_get_dots_and_powers() {
        assert_eq!(with_unit("J", "kg*m^2"), "J (kg·m²)");
        assert_eq!(with_unit("k", "N/m^2.5"), "k (N/m^2.5)");
    }
}

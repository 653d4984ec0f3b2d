//! Plain text: comments, and one `name = expression` a line.

use super::algebra::Callee;
use super::number::{Irrational, Number};
use super::page::{Factor, Page, Term};
use super::sheet::{Entry, Word};

pub(super) fn write(page: &Page) -> String {
    let mut out = comment(&format!("The equations of {}, derived by dalembert.", page.name));
    out.extend(page.summary.lines().map(comment));
    let mut headings = 0;
    for entry in &page.entries {
        match entry {
            Entry::Heading(title) => {
                headings += 1;
                if headings == 2 {
                    let renamed =
                        page.symbols.iter().filter_map(|symbol| Some((&symbol.text, symbol.text_replaces.as_ref()?)));
                    out.extend(renamed.map(|(text, meaning)| comment(&format!("{text} is {meaning}"))));
                }
                out += &format!("\n# == {title} ==\n");
            }
            Entry::Note(words) => {
                let words = words.iter().map(|word| match word {
                    Word::Text(text) => text.as_str(),
                    Word::Math(text, _) => text,
                    Word::Symbol(symbol) => &page.symbols[*symbol].text,
                });
                out += &comment(&words.collect::<String>());
            }
            Entry::Line(symbol, _, value) => out += &(line(page, *symbol, value) + "\n"),
            _ => unreachable!("only a typeset sheet has other entries"),
        }
    }
    out
}

/// The equations alone.
pub(super) fn lines(page: &Page) -> Vec<String> {
    let equation = |entry: &Entry<Vec<Term>>| match entry {
        Entry::Line(symbol, _, value) => Some(line(page, *symbol, value)),
        _ => None,
    };
    page.entries.iter().filter_map(equation).collect()
}

fn line(page: &Page, symbol: usize, value: &[Term]) -> String {
    format!("{} = {}", page.symbols[symbol].text, sum(page, value))
}

/// Nothing in the text can end the comment.
fn comment(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || c.is_whitespace(), " ");
    format!("{}\n", format!("# {text}").trim_end_matches([' ', '\\']))
}

fn sum(page: &Page, terms: &[Term]) -> String {
    let signed = terms.iter().enumerate().map(|(index, part)| {
        let signs = if index == 0 { ["", "-"] } else { [" + ", " - "] };
        signs[usize::from(part.scale < 0.0)].to_owned() + &term(page, part, terms.len())
    });
    signed.collect()
}

/// One `of` the terms of a sum, without its sign.
fn term(page: &Page, term: &Term, of: usize) -> String {
    let number = Number::new(term.scale, of > 1 || !term.factors.is_empty());
    let mut above = Vec::from_iter((number.above != "1").then_some(number.above));
    above.extend(number.irrational.map(|irrational| match irrational {
        Irrational::Pi => "pi".to_owned(),
        Irrational::Root(square) => format!("sqrt({square})"),
    }));
    let mut below = Vec::from_iter((number.below != 1).then(|| number.below.to_string()));
    for (base, power) in &term.factors {
        let written = match (base, power.abs()) {
            (_, 1) => factor(page, base),
            (Factor::Call(Callee::Power, _), power) => format!("({})**{power}", factor(page, base)),
            (_, power) => format!("{}**{power}", factor(page, base)),
        };
        if *power > 0 { &mut above } else { &mut below }.push(written);
    }
    let above = if above.is_empty() { "1".to_owned() } else { above.join("*") };
    match &below[..] {
        [] => above,
        [only] => format!("{above}/{only}"),
        _ => format!("{above}/({})", below.join("*")),
    }
}

fn factor(page: &Page, factor: &Factor) -> String {
    match factor {
        Factor::Symbol(symbol) => page.symbols[*symbol].text.clone(),
        Factor::Bracket(terms) => format!("({})", sum(page, terms)),
        Factor::Call(callee, arguments) => {
            let arguments = arguments.iter().map(|argument| sum(page, argument));
            let name = match callee {
                Callee::Named(name) => *name,
                Callee::Table(symbol) => &page.symbols[*symbol].text,
                Callee::Power => return arguments.map(operand).collect::<Vec<_>>().join("**"),
            };
            format!("{name}({})", arguments.collect::<Vec<_>>().join(", "))
        }
    }
}

/// In brackets, unless it is one name or number.
fn operand(text: String) -> String {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)) { text } else { format!("({text})") }
}

//! The parser's complaints, in the user's terms.

use dalembert_diagnostic::Diagnostic;

use crate::{Span, limits, text::Report};

/// Reports why the parser stopped; `refusal` is our own reason, if we stopped it.
pub(super) fn explain(error: &serde_yaml::Error, refusal: Option<Diagnostic>, report: &mut Report) {
    let text = report.source.text();
    let complaint = error.to_string();
    let control = || text.find(|c: char| c.is_control() && !c.is_whitespace() || matches!(c, '\u{fffe}' | '\u{ffff}'));
    let at = error.location().map_or(0, |location| location.index());
    let at = if complaint.contains("control characters") { control().unwrap_or(at) } else { at };
    let at = text.floor_char_boundary(at.min(text.trim_end().len().saturating_sub(1)));
    let (at, diagnostic) = refusal.map_or_else(|| diagnose(&complaint, text, at), |refusal| (at, refusal));
    report.add(Span::new(at, at + 1), diagnostic);
}

pub(super) fn second_document(report: &mut Report) {
    let text = report.source.text();
    let at = text.rfind("\n---").map_or(0, |at| at + 1);
    report.error(
        Span::new(at, at + 3),
        "the file holds more than one YAML document",
        "keep one model in a file: remove this `---`",
    );
}

/// The position that "…, while parsing X at line L column C" ends in.
fn start_of_context(complaint: &str, text: &str) -> Option<usize> {
    let (line, column) = complaint.split_once(", while ")?.1.rsplit_once(" at line ")?.1.split_once(" column ")?;
    let (line, column): (usize, usize) = (line.parse().ok()?, column.parse().ok()?);
    let start: usize = text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
    Some(start + text[start..].char_indices().nth(column.checked_sub(1)?)?.0)
}

fn diagnose(complaint: &str, text: &str, at: usize) -> (usize, Diagnostic) {
    let line_start = text[..at].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let indentation = &line[..line.len() - line.trim_start().len()];
    let context = start_of_context(complaint, text).unwrap_or(at);
    let says = |words| complaint.contains(words);
    let unclosed = |bracket| {
        let line = 1 + text[..at].matches('\n').count();
        (context, format!("this `{bracket}` is not closed, or a comma is missing, by line {line}"))
    };

    let ((at, cause), remedy) = if let Some(tab) = indentation.find('\t') {
        (
            (line_start + tab, "a tab indents this line, and YAML cannot tell how wide it is".into()),
            "indent with spaces",
        )
    } else if line.starts_with("```") {
        ((line_start, "a Markdown code fence was pasted with the model".into()), "remove the lines of backticks")
    } else if says("repetition limit") {
        let cause = format!(
            "aliases repeat the file over 100 times, towards the limit of {} YAML nodes",
            limits::YAML_NODES.most
        );
        ((text.rfind('*').unwrap_or(at), cause), "use fewer aliases of aliases")
    } else if says("expected ',' or ']'") {
        (unclosed('['), "write a list as `[a, b]`")
    } else if says("expected ',' or '}'") {
        (unclosed('{'), "write a mapping as `{a: 1, b: 2}`")
    } else if says("quoted scalar") && says("escape") {
        ((at, "`\\` starts an escape inside double quotes".into()), "use single quotes, or `/` in paths")
    } else if says("quoted scalar") {
        ((context, "this quote is not closed".into()), "close it, or remove it")
    } else if says("unknown anchor") || says("scanning an alias") {
        ((at, "`*` starts an alias here, but no such anchor comes before".into()), "put `&name` before its first use")
    } else if says("comment or line break") {
        (
            (context, "a value that starts with `|` or `>` is a block of text".into()),
            "for an absolute value, write `abs(x)`",
        )
    } else if says("control characters") {
        ((at, "a control character".into()), "remove it")
    } else if says("mapping values are not allowed") {
        (
            (at, "unexpected `:`, where YAML allows no key".into()),
            "check the indentation, and that the line above has `: ` after its key; quote text that has `: ` in it",
        )
    } else if says("could not find expected ':'") {
        (
            (context, "this is not `key: value`".into()),
            "put a colon and a space after the key; a comment starts with `#`",
        )
    } else if says("block sequence entries") || text[at..].starts_with("- ") && says("flow node") {
        ((at, "`- ` starts a list item here".into()), "write a minus sign with no space after it")
    } else if says("expected key") || says("expected '-'") {
        (
            (at, "this does not line up with the entries above, or follows a complete value".into()),
            "indent the entries of one section alike, and match the brackets",
        )
    } else {
        let cause = complaint.split(" at line ").next().unwrap_or(complaint);
        ((at, format!("not valid YAML: {cause}")), "check the punctuation here; quote text that starts with a symbol")
    };
    (at, Diagnostic::error(cause).remedy(remedy))
}

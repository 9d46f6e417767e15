//! Numbers, lists and names as they stand in a sentence or a cell.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const WIDEST_NAME: usize = 40;
const WIDEST_LINE: usize = 110;

/// Text from a file, made safe to print: it cannot move the cursor, change colours or reorder its line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A name, printable and cut to the width of a column.
pub fn shortened(name: &str) -> String {
    let (name, mut width) = (printable(name), 0);
    if name.width() <= WIDEST_NAME {
        return name.into();
    }
    let fits = |c: &char| {
        width += c.width().unwrap_or(0);
        width < WIDEST_NAME
    };
    name.chars().take_while(fits).chain(['…']).collect()
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Into<u64>) -> String {
    let digits = number.into().to_string();
    let with_comma =
        |(i, digit): (usize, char)| (i > 0 && (digits.len() - i) % 3 == 0).then_some(',').into_iter().chain([digit]);
    digits.chars().enumerate().flat_map(with_comma).collect()
}

/// `1 draw`, `2,000 draws`.
pub fn counted(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    let ending = if number == 1 {
        ""
    } else if noun.ends_with("sh") || noun.ends_with("ch") {
        "es"
    } else {
        "s"
    };
    format!("{} {noun}{ending}", grouped(number))
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[impl std::borrow::Borrow<str>]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {}", rest.join(", "), last.borrow()),
        _ => items.concat(),
    }
}

/// `+1,200`, `-3`, `0`.
pub fn signed(number: i64) -> String {
    format!("{}{}", ["-", "", "+"][(number.signum() + 1) as usize], grouped(number.unsigned_abs()))
}

/// Whole lines: the first starts with `lead`, and the others line up with it.
pub fn wrapped(lead: &str, text: &str) -> String {
    let (mut lines, mut line) = (String::new(), lead.to_owned());
    for word in printable(text).split(' ') {
        if line.width() > lead.width() && line.width() + word.width() > WIDEST_LINE {
            lines.extend([line.trim_end(), "\n"]);
            line = " ".repeat(lead.width());
        }
        line.extend([word, " "]);
    }
    lines + line.trim_end() + "\n"
}

//! Text in both directions: values as people type them, and figures as people read them.

pub mod duration;
pub mod list;
pub mod number;
pub mod readable;
mod refusal;

pub use refusal::Refusal;

/// The most characters that one value may have.
pub const MAX_VALUE_CHARS: usize = 200;

/// Takes off what comes along when a value is pasted from code, a config or a document: a comment,
/// closing punctuation, quotes, and typographic forms of digits, signs and spaces. Lower-cases it.
pub fn tidy(text: &str) -> String {
    let plain: String = text.chars().filter_map(plain_char).collect();
    let value = without_comment(&plain).trim().trim_end_matches([',', ';']);
    let unquoted = ['"', '\'', '`']
        .iter()
        .find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
    unquoted.unwrap_or(value).trim().to_owned()
}

/// [`tidy`] text that is neither empty nor too long.
pub fn value(text: &str) -> Result<String, Refusal> {
    let value = tidy(text);
    if value.is_empty() {
        Err(Refusal::Missing)
    } else if value.chars().count() > MAX_VALUE_CHARS {
        Err(Refusal::TooLong(MAX_VALUE_CHARS))
    } else {
        Ok(value)
    }
}

/// Whether the text is empty or one of the ways to write "there is none".
pub fn means_none(text: &str) -> bool {
    const WORDS: [&str; 14] = [
        "",
        "none",
        "no",
        "no cap",
        "no limit",
        "off",
        "never",
        "null",
        "nil",
        "undefined",
        "unlimited",
        "uncapped",
        "unbounded",
        "n/a",
    ];
    let word = tidy(text);
    WORDS.contains(&word.as_str()) || number::is_infinity(&word)
}

fn without_comment(text: &str) -> &str {
    let end = [text.find('#'), text.find("//")]
        .into_iter()
        .flatten()
        .min();
    &text[..end.unwrap_or(text.len())]
}

fn plain_char(c: char) -> Option<char> {
    const FULL_WIDTH_OFFSET: u32 = 0xFEE0;
    let plain = match c {
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => return None,
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET)?,
        '−' | '–' | '—' => '-',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        'µ' | 'μ' | 'Μ' => 'u',
        '×' => 'x',
        c if c.is_whitespace() => ' ',
        c => c,
    };
    Some(plain.to_ascii_lowercase())
}

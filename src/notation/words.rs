//! Splitting the lines of UCI and of personality files, which share `setoption`.

/// The first word, and the rest with its inner spacing kept.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// What comes before and after the first word that is `keyword`.
pub fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return (text[..text.len() - rest.len()].trim(), after.trim());
        }
        rest = after;
    }
    (text.trim(), "")
}

/// The name and the value in the arguments of `setoption`.
pub fn name_and_value(arguments: &str) -> (&str, &str) {
    let (name, value) = split_at_keyword(arguments, "value");
    let (first, rest) = split_word(name);
    (if first.eq_ignore_ascii_case("name") { rest } else { name }, value)
}

/// Whether two names differ at most in case and spaces.
pub fn is_same_name(first: &str, second: &str) -> bool {
    let plain = |name| {
        str::chars(name).filter(|letter| !letter.is_whitespace()).map(|letter| letter.to_ascii_lowercase())
    };
    plain(first).eq(plain(second))
}

//! The `Stipulation` tag of a problem, such as `#2` or `h#3`.

/// The other kinds of problem by how their stipulations begin, in symbols and in words. The first that fits counts.
const OTHER_KINDS: [(&str, &[&str]); 7] = [
    ("series-mover", &["ser"]),
    ("help-selfmate", &["hs#"]),
    ("helpmate", &["h#", "helpmate"]),
    ("selfmate", &["s#", "selfmate"]),
    ("reflexmate", &["r#", "reflexmate", "semir#"]),
    ("stalemate problem", &["h=", "s=", "r=", "hs=", "=1", "=2", "=3", "=4", "=5", "=6", "=7", "=8", "=9"]),
    ("proof game", &["pg", "spg", "proofgame"]),
];

/// The moves of a directmate. `given` overrules the stipulation, but cannot make a directmate of another kind.
pub fn moves(stipulation: &str, given: Option<u32>) -> Result<u32, String> {
    let plain = stipulation.to_lowercase().replace([' ', '-'], "").replace(['‡', '≠'], "#");
    let other_kind =
        OTHER_KINDS.iter().find(|(_, starts)| starts.iter().any(|start| plain.starts_with(start)));
    if let Some((kind, _)) = other_kind {
        return Err(format!("{stipulation:?} is a {kind}, and solve checks only directmates"));
    }
    // A star promises set play, and each v a try.
    let plain = plain.trim_end_matches(['*', 'v', '.']);
    let number = plain.strip_prefix('#').or(plain.strip_prefix("matein")).or(plain.strip_suffix('#'));
    given.or(number.and_then(|number| number.parse().ok())).ok_or_else(|| {
        format!("{stipulation:?} is not a directmate such as \"#2\", and solve checks only those; give --mate to look for one")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directmate_is_read_in_any_spelling_and_other_kinds_are_named() {
        for text in ["#2", " # 2", "2#", "‡2", "#2*", "#2vv", "Mate in 2"] {
            assert_eq!((moves(text, None), moves(text, Some(3))), (Ok(2), Ok(3)), "{text}");
        }
        for (text, kind) in
            [("H#2.5", "helpmate"), ("s#3", "selfmate"), ("ser-h#9", "series-mover"), ("=2", "stalemate")]
        {
            assert!(moves(text, Some(2)).unwrap_err().contains(&format!("is a {kind}")), "{text}");
        }
        assert!(
            moves("+", None).unwrap_err().contains("is not a directmate") && moves("+", Some(5)) == Ok(5)
        );
    }
}

use super::*;
use crate::notation::fen;

const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/R5K1 w - -";

fn read_text(text: &str) -> Result<Vec<Entry>, FileError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    read(file.path())
}

#[test]
fn operations_are_understood() {
    let entry: Entry = format!("{BACK_RANK} BM Ra8#, Ra7 #1; am a1b1; c0 x; id \"a; b\"").parse().unwrap();
    let names = |moves: &[Move]| moves.iter().map(|&m| san::format(&entry.position, m)).collect::<Vec<_>>();
    assert_eq!(names(&entry.best_moves), ["Ra8#", "Ra7"]);
    assert_eq!(names(&entry.avoid_moves), ["Rb1"]);
    assert_eq!((entry.mate, entry.id.as_deref()), (Some(1), Some("a; b")));
}

#[test]
fn a_spare_dash_or_a_nul_hides_no_operation() {
    for tail in ["- bm Ra8#; id x", "- - bm Ra8#; id x;\0", "- 0 1 bm Ra8#\0; id x\0"] {
        let entry: Entry = format!("{BACK_RANK} {tail}").parse().unwrap();
        assert_eq!((entry.best_moves.len(), entry.id.as_deref()), (1, Some("x")), "{tail}");
        assert_eq!(fen(&entry.position), format!("{BACK_RANK} 0 1"));
    }
}

#[test]
fn escapes_in_strings_are_undone() {
    for (written, id) in
        [(r#"the \"quiet\" move"#, r#"the "quiet" move"#), (r"a\\b", r"a\b"), (r"C:\", r"C:\")]
    {
        let entry: Entry = format!("{BACK_RANK} id \"{written}\"; c0 x;").parse().unwrap();
        assert_eq!(entry.operations, [("id".into(), id.into()), ("c0".into(), "x".into())]);
    }
}

#[test]
fn counters_come_from_fields_or_operations() {
    for tail in ["12 40", "12 40 ;D1 17", "hmvc 12; fmvn 40;", "- 12 40", "- - hmvc 12; fmvn 40;", "12 40\0"]
    {
        let entry: Entry = format!("{BACK_RANK} {tail}").parse().unwrap();
        assert_eq!(fen(&entry.position), format!("{BACK_RANK} 12 40"));
    }
}

#[test]
fn a_file_saved_on_another_system_reads_the_same() {
    for end in ["\n", "\r\n", "\r", "\0\n", " -\0\r\n\0"] {
        let shouted = BACK_RANK.replace(" w ", "\tW  ");
        let entries =
            read_text(&format!("\u{feff}# Mates{end}Set of 1/2/2026{end} {shouted} {end}{BACK_RANK}\x1a"))
                .unwrap();
        let found: Vec<_> = entries.iter().map(|entry| (entry.line, fen(&entry.position))).collect();
        assert_eq!(found, [3, 4].map(|line| (line, format!("{BACK_RANK} 0 1"))));
    }
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    for (line, cause) in [
        ("My openings".to_owned(), "expected board"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -".to_owned(), "opposite check"),
        ("QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - -".to_owned(), "more than 16 men"),
        (format!("{BACK_RANK} bm Qh5;"), "`Qh5` is not a legal move"),
        ("6k1/8/8/8/8/8/4K3/R6R w - - bm Rd1;".to_owned(), "`Rd1` is ambiguous (Rad1 or Rhd1)"),
        (format!("{BACK_RANK} bm #0;"), "not a mate distance"),
        (format!("{BACK_RANK} id \"open"), "not closed"),
        ("8".repeat(MAX_LINE_BYTES + 1), "longer than 4096"),
    ] {
        let message = read_text(&format!("{BACK_RANK}\n{line}\n")).unwrap_err().to_string();
        assert!(message.contains("line 2: ") && message.contains(cause), "{message}");
    }
    assert!(matches!(read_text("# nothing\n"), Err(FileError::Empty { .. })));
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn public_collections_are_read_whole() {
    let folder = PathBuf::from(std::env::var_os("ROOKERY_TEST_DATA").unwrap());
    for (file, positions) in [
        ("openings/unbalanced.epd", 5035),
        ("perft/chess960.epd", 240),
        ("mates/matetrack-sample.epd", 547),
        ("tactics/win-at-chess.epd", 300),
    ] {
        assert_eq!(read(&folder.join(file)).unwrap().len(), positions, "{file}");
    }
}

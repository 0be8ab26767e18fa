use crate::lab::Lab;

#[test]
fn tuning_learns_the_values_of_a_labeller_that_counts_material() {
    let lab = Lab::new();
    lab.run("datagen --output data --concurrency 1 --engine MOCK --positions 8000");
    lab.run("tune --data data --output tuned.rs --from-zero --result-share 0 --epochs 300 --rate 8 --shrinkage 1e-6");
    let source = lab.read("tuned.rs");
    assert!(source.contains("labelled by Mock"), "{source}");
    let values = source.lines().skip_while(|line| !line.contains("PIECE_VALUE")).nth(1).unwrap();
    let numbers: Vec<i32> =
        values.split(['(', ')', ',']).filter_map(|word| word.trim().parse().ok()).collect();
    let [pawn, knight, _, rook, queen] = [0, 2, 4, 6, 8].map(|kind| (numbers[kind] + numbers[kind + 1]) / 2);
    assert!((70..130).contains(&pawn) && pawn < knight && knight < rook && rook < queen, "{values}");
}

#[test]
fn without_positions_nothing_is_written() {
    let lab = Lab::new();
    lab.assert_fails("tune --data . --output tuned.rs", "too few positions");
    assert!(!lab.path("tuned.rs").exists());
}

#[test]
fn no_tool_overwrites_a_file_that_is_not_its_own() {
    let lab = Lab::new();
    lab.write("mine", "1. e4 *");
    for command in [
        "tune --data . --output",
        "scaling --engine MOCK --svg",
        "calibrate --engine MOCK --openings x --output",
    ] {
        lab.assert_fails(&format!("{command} mine"), "mine is not overwritten");
    }
    assert_eq!(lab.read("mine"), "1. e4 *");
}

use crate::lab::Lab;

#[test]
fn engines_take_turns_and_get_a_row_for_each_thread_count() {
    let lab = Lab::new();
    let run = lab.run(
        "scaling --engine MOCK name=<b>&co depth=3 --engine MOCK name=Peer --each option.Log=commands \
         --threads 3 --depth 5 --repeats 2 --svg plot.svg",
    );
    assert_eq!(run.rows("Peer").iter().map(|row| row[0]).collect::<Vec<_>>(), ["1", "2", "3"]);
    assert_eq!(run.rows("<b>&co")[0][2..4], ["1.00 ± 0.00"; 2]);

    let log = lab.read("commands");
    let depths: String = log.lines().filter_map(|line| Some(line.split_once(" go depth ")?.1)).collect();
    let (positions, thread_counts, repeats) = (8, 3, 2);
    assert_eq!(depths, "35".repeat(positions * thread_counts * repeats));
    assert_eq!(log.matches("setoption name Threads value 3").count(), 2 * repeats);

    let svg = lab.read("plot.svg");
    assert!(svg.contains("&lt;b&gt;&amp;co") && !svg.contains("<b>"));
}

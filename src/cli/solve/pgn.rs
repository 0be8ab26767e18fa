//! A solution as a PGN game: the first key is the main line, and cooks, duals and tries are variations.

use super::Report;
use super::text::threat_text;
use crate::chess::{Color, Move, Position};
use crate::notation::movetext::Movetext;
use crate::notation::nag;
use crate::notation::tags::Tags;
use crate::problem::{Attack, Try};

struct Node {
    mv: Move,
    nag: Option<u8>,
    comments: Vec<String>,
    /// The first continues the line.
    children: Vec<Node>,
}

pub fn write(report: &Report) -> Vec<u8> {
    let (entry, solution) = (&report.entry, &report.solution);
    let root = &entry.problem.position;
    let result = match (solution.keys.is_empty(), root.turn()) {
        (true, _) => "*",
        (false, Color::White) => "1-0",
        (false, Color::Black) => "0-1",
    };
    let mut tags = Tags::default();
    tags.set("Event", entry.id.as_deref().unwrap_or("?"));
    tags.set("Result", result);
    tags.set_start(root, entry.variant);
    tags.set("Stipulation", &format!("#{}", entry.problem.moves));

    let mut first_moves = attack_nodes(root, &solution.keys, "cook");
    first_moves.iter_mut().for_each(|key| key.nag = Some(nag::GOOD));
    first_moves.extend(solution.tries.iter().map(|tried| try_node(root, tried)));
    let mut text = Movetext::default();
    text.comment(report.verdict());
    write_alternatives(&mut text, root, &first_moves);
    [tags.finish(), text.finish(result)].concat()
}

/// Each attack but the first gets the comment `alternative`.
fn attack_nodes(position: &Position, attacks: &[Attack], alternative: &str) -> Vec<Node> {
    let mut nodes: Vec<_> = attacks.iter().map(|attack| attack_node(position, attack)).collect();
    nodes.iter_mut().skip(1).for_each(|node| node.comments.insert(0, alternative.into()));
    nodes
}

fn attack_node(position: &Position, attack: &Attack) -> Node {
    let after = position.after(attack.mv);
    let defences = attack.defences.iter().map(|defence| Node {
        children: attack_nodes(&after.after(defence.mv), &defence.continuations, "dual"),
        ..Node::of(defence.mv)
    });
    let mut children: Vec<_> = defences.collect();
    // The longest defence may be one that does not parry the threat, and so is not listed.
    if children.iter().all(|child| Some(&child.mv) != attack.line.first()) {
        children.splice(0..0, line_nodes(&attack.line));
    }
    let threats: Vec<_> = attack.threats.iter().map(|threat| threat.mv).collect();
    let is_zugzwang = !attack.defences.is_empty() && !after.in_check();
    let idea = threat_comment(position, &after, &threats).or_else(|| is_zugzwang.then(|| "zugzwang".into()));
    Node { comments: Vec::from_iter(idea), children, ..Node::of(attack.mv) }
}

fn try_node(root: &Position, tried: &Try) -> Node {
    let refutations = tried.refutations.iter().map(|&mv| Node { nag: Some(nag::GOOD), ..Node::of(mv) });
    let threat = threat_comment(root, &root.after(tried.mv), &tried.threats);
    let comments = ["try".into()].into_iter().chain(threat).collect();
    Node { mv: tried.mv, nag: Some(nag::MISTAKE), comments, children: refutations.collect() }
}

fn threat_comment(before: &Position, after: &Position, threats: &[Move]) -> Option<String> {
    threat_text(after, threats, usize::from(before.fullmove_number()) + 1)
}

fn line_nodes(moves: &[Move]) -> Vec<Node> {
    moves.iter().rfold(Vec::new(), |children, &mv| vec![Node { children, ..Node::of(mv) }])
}

/// Writes the first node's move, then the others as variations, and then the first one's continuation.
fn write_alternatives(text: &mut Movetext, position: &Position, nodes: &[Node]) {
    let Some((main, others)) = nodes.split_first() else { return };
    text.play(position, Some(main.mv));
    main.nag.into_iter().for_each(|nag| text.nag(nag));
    if !main.comments.is_empty() {
        text.comment(main.comments.join(", "));
    }
    for other in others {
        text.start_variation();
        write_alternatives(text, position, std::slice::from_ref(other));
        text.end_variation();
    }
    write_alternatives(text, &position.after(main.mv), &main.children);
}

impl Node {
    fn of(mv: Move) -> Self {
        Self { mv, nag: None, comments: Vec::new(), children: Vec::new() }
    }
}

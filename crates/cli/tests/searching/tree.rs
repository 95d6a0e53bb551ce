use plyscale_engine::Registry;

use crate::support::stdout_of;
use crate::{assert_refused, command};

const POSITION: &str = "--fen '7k/8/6pp/8/8/8/PP6/K7 b - - 0 1'";

fn svg(flags: &str) -> String {
    stdout_of(&mut command(&format!("tree --out - {flags}")))
}

/// The words of each element of a class.
fn texts<'a>(svg: &'a str, class: &str) -> Vec<&'a str> {
    let of_class = svg.lines().filter(|line| line.starts_with(&format!("<text class=\"{class}\"")));
    of_class.map(|line| line.split(['>', '<']).nth(2).unwrap()).collect()
}

#[test]
fn it_draws_the_nodes_of_the_last_iteration() {
    for flags in [
        "--algorithm minimax",
        "--algorithm alphabeta",
        "--algorithm alphabeta --set order=reversed",
        "--algorithm alphabeta --variant loop --workers 3",
        "--algorithm alphabeta --variant mpi-split --workers 20",
    ] {
        let search = format!("search --json --simulate bridges2 --depth 3 {POSITION} {flags}");
        let outcome: serde_json::Value =
            serde_json::from_str(&stdout_of(&mut command(&search))).unwrap();
        let picture = svg(&format!("{POSITION} {flags}"));
        assert_eq!(outcome["iterations"][2]["nodes"], texts(&picture, "move").len(), "{flags}");
        let root_score = texts(&picture, "score").pop().unwrap().replace('−', "-");
        assert_eq!(outcome["score"], root_score.parse::<i32>().unwrap(), "{flags}");
    }
}

#[test]
fn cutoffs_leave_branches_unvisited_and_a_bad_order_leaves_fewer() {
    let (all, best, reversed) = (svg("--algorithm minimax"), svg(""), svg("--set order=reversed"));
    assert!(texts(&all, "cutoff").is_empty() && texts(&all, "skipped").is_empty());
    assert!(
        texts(&best, "cutoff").contains(&"α cutoff")
            && texts(&best, "cutoff").contains(&"β cutoff")
    );
    assert!(!texts(&best, "skipped").is_empty());
    assert!(
        [&best, &reversed, &all]
            .map(|picture| texts(picture, "move").len())
            .is_sorted_by(|a, b| a < b)
    );
}

#[test]
fn every_variant_is_drawn_and_labelled_simulated() {
    let registry = Registry::standard();
    for variant in registry.variants().iter().filter(|v| v.simulates && v.name != "serial") {
        for algorithm in ["pvs", "selective"] {
            let picture = svg(&format!(
                "--algorithm {algorithm} --variant {} --workers 2 --depth 5",
                variant.name
            ));
            assert!(picture.contains("Who took which subtree is simulated"), "{}", variant.name);
            assert!(picture.contains(">thread 1<") || picture.contains(">rank 1<"));
        }
    }
}

#[test]
fn moves_alone_are_played_from_the_start() {
    let picture = svg("--moves f3 e5 g4 --depth 2");
    assert!(picture.contains("best line Qh4#") && texts(&picture, "score").contains(&"#1"));
    assert!(svg("--moves f3 e5 g4 Qh4").contains("no legal move"));
}

#[test]
fn it_writes_a_file_unless_the_tree_is_too_large() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("tree.svg");
    for depth in [3, 100] {
        let line =
            format!("tree --moves e4 --algorithm minimax --depth {depth} --out {}", path.display());
        assert_refused(&line, "too large to draw");
    }
    assert!(!path.exists());
    assert!(stdout_of(command("tree").current_dir(&scratch)).starts_with("tree.svg: score"));
    assert_eq!(std::fs::read_to_string(path).unwrap(), svg(""));
}

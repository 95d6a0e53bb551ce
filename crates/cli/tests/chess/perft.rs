use plyscale_notation::Suite;

use crate::scratch_file;
use crate::support::{data, plyscale, stderr_of_failing, stdout_of};

#[test]
fn divide_adds_up_and_castles_as_uci_does() {
    assert_eq!(stdout_of(plyscale().args(["perft", "--depth", "4"])), "197281\n");
    let fen = "4k3/8/8/8/8/8/8/4K2R w K -";
    let output = stdout_of(plyscale().args(["perft", "--divide", "--depth", "2", "--fen", fen]));
    let counts: Vec<u64> =
        output.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect();
    assert_eq!((counts.len(), counts[..15].iter().sum(), counts[15]), (16, 66, 66));
    assert!(output.contains("e1g1: 3\n"), "{output}");
}

#[test]
fn a_wrong_count_fails_and_bad_input_is_refused() {
    let (_folder, path) = scratch_file("counts.epd", "k7/8/8/8/8/8/8/7K w - - ;D2 9 ;D3 1\n");
    let check = |depth| {
        let mut command = plyscale();
        command.args(["perft", "--depth", depth, "--suite"]).arg(&path);
        command
    };
    assert!(stdout_of(&mut check("2")).contains("1 counts checked, 0 wrong, 1 deeper"));
    assert!(stderr_of_failing(&mut check("3"), 1).contains("1 of 2 counts differ"));
    assert!(stderr_of_failing(&mut check("1"), 2).contains("deeper than --depth 1"));
    let kings_touch = ["perft", "--depth", "1", "--fen", "8/8/8/3kK3/8/8/8/8 w - -"];
    assert_eq!(stderr_of_failing(plyscale().args(kings_touch), 2).lines().count(), 1);
}

#[test]
fn published_counts_match() {
    const NODE_BUDGET: u64 = 5_000_000;
    for (file, at_least) in [("suites/perftsuite.epd", 600), ("suites/perft-sedlak.epd", 28)] {
        let Some(path) = data(file) else { return };
        let mut checked = 0;
        for entry in Suite::read(path, false).unwrap().entries {
            for (&depth, &stated) in entry.perft.iter().filter(|(_, count)| **count <= NODE_BUDGET)
            {
                let counted = plyscale_search::perft(&entry.game.boards()[0], depth);
                assert_eq!(counted, stated, "{file}:{} at depth {depth}", entry.line);
                checked += 1;
            }
        }
        assert!(checked >= at_least, "{file}: {checked}");
    }
}

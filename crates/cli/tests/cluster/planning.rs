//! Dry runs, on a machine with no SLURM.

use std::process::Command;

use crate::desk::{Desk, QUICK, assert_has, number_after};
use crate::support::{program, stdout_of};

const DRY: &str = "submit --dry-run --out out --site bridges2";

/// What Bridges-2 would charge if every job of the script ran to its limit.
fn most_su(script: &str) -> f64 {
    let time = script.split_once("--time=").unwrap().1;
    let hours = number_after(time, "") + number_after(time, ":") / 60.0;
    let jobs =
        if script.contains("--array") { 1.0 + number_after(script, "--array=0-") } else { 1.0 };
    jobs * hours * number_after(script, "--nodes=") * number_after(script, "--ntasks-per-node=")
}

#[test]
fn the_printed_cost_is_that_of_the_scripts() {
    let desk = Desk::without_slurm();
    let printed = desk.succeeds(&format!(
        "{DRY} --account 'a b' --variant loop,fork-join --depth 5 --repeats 4 --timeout 30m"
    ));
    let scripts = desk.scripts(1);
    let total: f64 = scripts.iter().map(|script| most_su(script)).sum();
    assert!((number_after(&printed, "at most ") - total).abs() < 0.1, "{total}: {printed}");
    // `auto` counts to the site's 128 cores, and two series share one baseline.
    assert_eq!(
        printed.lines().filter(|line| line.contains("timeout")).count(),
        2 * 8 + 1,
        "{printed}"
    );
    assert!(total > 17.0 * 4.0 * 64.0 && total < 17.0 * 4.0 * 64.0 * 1.1, "{total}");
    assert_eq!(scripts.len(), 3);
    for line in ["--exclusive", "--partition=RM\n", "--account=\"a b\"", "module load openmpi/"] {
        assert_has(&scripts[1], line);
    }
    assert_has(
        &scripts[2],
        "--partition=RM-shared\n#SBATCH --nodes=1\n#SBATCH --ntasks-per-node=1\n",
    );

    let Some(shellcheck) = program("shellcheck") else { return };
    let files = ["submit.sh", "1-check.sbatch", "2-measure.sbatch"];
    // SC2016 remarks on the `$` that the folder's name holds as text.
    stdout_of(
        Command::new(shellcheck)
            .current_dir(desk.dir.join("out/slurm/1"))
            .arg("--exclude=SC2016")
            .args(files),
    );
}

#[test]
#[cfg(feature = "mpi")]
fn ranks_take_the_nodes_they_need_and_the_first_repeat_goes_first() {
    let desk = Desk::without_slurm();
    desk.succeeds(&format!(
        "{DRY} --variant mpi-split --workers 128,129,512 --depth 5 --repeats 3 --timeout 1m"
    ));
    let nodes: Vec<_> =
        desk.scripts(1).iter().map(|script| number_after(script, "--nodes=")).collect();
    assert_eq!(nodes, [2.0, 1.0, 2.0, 4.0, 1.0, 2.0, 4.0, 1.0]);
    let sending = desk.read("out/slurm/1/submit.sh");
    let stages: Vec<_> =
        sending.split("earlier=").skip(1).map(|stage| stage.matches("send ").count()).collect();
    assert_eq!(stages, [3, 3]);

    desk.write("small.toml", "[[partitions]]\ncores_per_node = 8\nmax_nodes = 2");
    let refusal = desk
        .fails("submit --dry-run --site small.toml --variant mpi-split --workers 17 --depth 5", 2);
    assert_has(&refusal, "takes 3 nodes");
}

#[test]
fn a_request_over_a_limit_is_refused_and_leaves_nothing() {
    let desk = Desk::without_slurm();
    desk.write("few.toml", "max_jobs = 3\n[[partitions]]\ncores_per_node = 8\nmax_time = '2h'");
    desk.write("typo.toml", "[[partitions]]\ncores_per_nod = 8");
    for (flags, cause) in [
        ("--site bridges2 --workers 129", "threads cannot span nodes"),
        ("--site bridges2 --workers 65 --shared", "at most 64 cores"),
        ("--site bridges2 --shared --workers 2 --max-su 0.01", "one whole repeat could cost"),
        ("--site bridges2 --timeout 73h", "at most 72:00:00"),
        ("--site bridges2 --partition rm", "did you mean `RM`?"),
        ("--site bridges", "did you mean `bridges2`?"),
        ("--site few.toml", "queues at most 3"),
        ("--site few.toml --shared", "no such shared partition"),
        ("--site typo.toml", "typo.toml:2: unknown key `cores_per_nod`"),
    ] {
        assert_has(
            &desk.fails(&format!("submit --dry-run --out out --variant loop --depth 5 {flags}"), 2),
            cause,
        );
        assert!(!desk.has("out"), "{flags}");
    }
    assert_has(
        &desk.fails(&format!("submit --site bridges2 --dry-run {QUICK} --out 'a\\b'"), 2),
        "backslash",
    );
    assert_has(
        &desk.fails(&format!("submit --site bridges2 --out out {QUICK}"), 1),
        "sbatch is not installed",
    );
    assert!(!desk.has("out"));
}

#[test]
fn a_cap_keeps_whole_repeats() {
    let desk = Desk::without_slurm();
    let printed = desk.succeeds(&format!(
        "{DRY} --variant loop --workers 2,4 --depth 5 --repeats 9 --timeout 10m --max-su 300"
    ));
    // A repeat is three tasks of ten minutes on 128 cores: 64 SU.
    let measuring = &desk.scripts(1)[1];
    assert_eq!(number_after(measuring, "Tasks: "), 12.0);
    assert!(number_after(&printed, "at most ") <= 300.0);
    assert_has(measuring, "--no-requeue");
}

#[test]
fn ten_thousand_tasks_fit_the_limits_on_arrays_and_jobs() {
    let desk = Desk::without_slurm();
    desk.succeeds(&format!("{DRY} --variant loop --workers 1..99 --depth 5 --repeats 100"));
    let scripts = desk.scripts(1);
    assert_eq!((scripts.len(), number_after(&scripts[1], "Tasks: ")), (3, 10_000.0));
    assert!(
        number_after(&scripts[1], "--array=0-") < 500.0
            && number_after(&scripts[1], "--time=") < 72.0
    );
}

#[test]
fn a_large_table_takes_more_cores_of_a_shared_node() {
    let desk = Desk::without_slurm();
    desk.succeeds(&format!(
        "{DRY} --shared --algorithm pvs --variant serial --depth 5 --set hash=6000"
    ));
    assert_eq!(number_after(&desk.scripts(1)[1], "--ntasks-per-node="), 4.0);
}

#[test]
fn a_dry_run_replaces_a_draft_and_leaves_results_alone() {
    let desk = Desk::without_slurm();
    desk.succeeds(&format!("{DRY} --variant fork-join --depth 9"));
    desk.succeeds(&format!("{DRY} {QUICK} --repeats 1"));
    assert!(!desk.read("out/manifest.json").contains("fork-join") && !desk.has("out/slurm/2"));
    assert_has(&desk.succeeds("status out"), "0 of 2 tasks done");

    desk.succeeds(&format!("run --out out {QUICK} --repeats 1 --oversubscribe"));
    let results = || ["out/manifest.json", "out/runs.csv"].map(|file| desk.read(file));
    let before = results();
    assert_has(&desk.succeeds(&format!("{DRY} {QUICK} --repeats 2")), "earlier rows");
    desk.succeeds(&format!("{DRY} {QUICK} --redo loop"));
    assert_eq!(results(), before);
    assert_has(&desk.read("out/slurm/1/submit.sh"), "submit without --dry-run");
}

#[test]
fn a_profile_saved_on_windows_gives_the_same_jobs() {
    let desk = Desk::without_slurm();
    let text = format!("\u{feff}{}", desk.succeeds("sites bridges2").replace('\n', "\r\n"));
    desk.write("site.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let jobs =
        |site: &str| desk.succeeds(&format!("submit --dry-run --out out {QUICK} --site {site}"));
    assert_eq!(jobs("site.toml"), jobs("bridges2"));
    assert_has(&jobs("generic"), "1 x 128 exclusive");
}

#[test]
#[cfg(feature = "mpi")]
fn a_game_with_ranks_must_leave_its_opponent_a_core() {
    let desk = Desk::without_slurm();
    let submit = "submit games.toml --site bridges2 --dry-run --out out";
    let pit = |player: &str, opponent: &str| {
        let table =
            format!("[[match]]\nplayer = '{player}'\nopponent = '{opponent}'\nmovetime = 10");
        desk.write("games.toml", table);
    };
    for (player, opponent, cause) in [
        ("mpi-split workers=128", "serial", "take 128 cores of a node and the opponent 1 more"),
        ("mpi-split workers=256", "serial", "take 128 cores of a node and the opponent 1 more"),
        ("mpi-split workers=2", "ybwc workers=128", "the opponent 128 more"),
        ("serial", "mpi-split workers=2", "only the player may"),
    ] {
        pit(player, opponent);
        assert_has(&desk.fails(submit, 2), cause);
    }
    pit("mpi-split workers=127,254", "serial");
    desk.succeeds(submit);
}

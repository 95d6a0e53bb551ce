use crate::bench::{Bench, assert_mentions};
use crate::support::{plyscale, stderr_of_failing, stdout_of};

/// The lines of the plan's table, with single spaces.
fn plan_of(bench: &Bench, file: impl AsRef<[u8]>, flags: &str) -> Vec<String> {
    bench.write("e.toml", file);
    let table = bench.finish(&format!("e.toml --dry-run {flags}"));
    assert!(!bench.path("out").exists());
    let lines = table.lines().skip(1).take_while(|line| !line.is_empty());
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

const STUDY: &str = r#"suite = "suite.epd"
positions = 2
repeats = 1

full = { repeats = 4 }
measure = { repeats = 5 }

[[series]]
algorithm = "alphabeta"
variant = ["loop", "mpi-split"]
workers = [1, "20..23"]
depth = 3
full_depth = 5
measured_depth = 8
simulate = "bridges2"
options = { schedule = ["dynamic", "static"] }
"#;

#[test]
fn lists_multiply_and_like_series_share_a_baseline() {
    let baseline = "alphabeta-serial-d3-sim-bridges2";
    assert_eq!(
        plan_of(&Bench::new(), STUDY, ""),
        [
            format!("{baseline} simulated 1 depth 3 2 1 itself"),
            format!("alphabeta-loop-d3-sim-bridges2 simulated 1,20..23 depth 3 2 1 {baseline}"),
            format!(
                "alphabeta-loop-d3-schedule=static-sim-bridges2 simulated 1,20..23 depth 3 2 1 {baseline}"
            ),
            format!(
                "alphabeta-mpi-split-d3-sim-bridges2 simulated 1,20..23 depth 3 2 1 {baseline}"
            ),
        ]
    );
}

#[test]
fn flags_override_the_file() {
    let bench = Bench::new();
    let second = |flags| plan_of(&bench, STUDY, flags).remove(1);
    assert_mentions(&second("--full"), &["simulated 1,20..23 depth 5 3 4"]);
    assert_mentions(&second("--full --repeats 2 --positions open"), &["depth 5 1 2"]);
    assert_mentions(&second("--nodes 500 --workers 7"), &["simulated 7 500 nodes 2 1"]);
    assert_eq!(
        second("--measure --variant loop --max-workers 20"),
        "alphabeta-loop-d8 measured 1,20 depth 8 2 5 alphabeta-serial-d8"
    );
}

#[test]
fn weak_scaling_has_a_baseline_for_each_depth() {
    let file = "suite = 'suite.epd'\n[[series]]\nalgorithm = 'pvs'\nvariant = 'loop'\ndepth = { 1 = 4, 2 = 5 }";
    assert_eq!(
        plan_of(&Bench::new(), file, "")[2..],
        [
            "pvs-loop-weak measured 1 depth 4 3 3 pvs-serial-d4",
            "pvs-loop-weak measured 2 depth 5 3 3 pvs-serial-d5"
        ]
    );
}

#[test]
fn a_file_saved_on_windows_gives_the_same_plan() {
    let (bench, text) = (Bench::new(), format!("\u{feff}{}", STUDY.replace('\n', "\r\n")));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = plan_of(&bench, STUDY, "");
    assert_eq!(plan_of(&bench, &text, ""), clean);
    assert_eq!(plan_of(&bench, utf16, ""), clean);
}

#[test]
fn a_fault_is_refused_with_its_place_and_the_nearest_name() {
    let bench = Bench::new();
    for (old, new, expected) in [
        ("repeats = 1", "repeets = 1", &["e.toml:3:", "`repeats`"][..]),
        ("depth = 3", "dept = 3", &["e.toml:12:", "`depth`"]),
        ("depth = 3", "depth = 0", &["e.toml:12:", "1 to 100"]),
        ("depth = 3", "", &["e.toml:8:", "depth, nodes or movetime"]),
        ("depth = 3", "depth = { 1 = 3 }", &["no entry for 20 workers"]),
        ("measured_depth = 8", "measured_depth = 'deep'", &["e.toml:14:", "deep"]),
        ("\"alphabeta\"", "\"alphabta\"", &["e.toml:9:", "alphabeta"]),
        ("\"mpi-split\"", "\"mpi-splt\"", &["e.toml:10:", "mpi-split"]),
        ("\"mpi-split\"", "\"fork-join\"", &["e.toml:15:", "fork-join"]),
        ("schedule", "shedule", &["e.toml:", "schedule"]),
        ("\"static\"", "\"statc\"", &["e.toml:", "static"]),
        ("bridges2", "bridges3", &["e.toml:", "bridges2"]),
        ("20..23", "23..20", &["e.toml:11:", "backwards"]),
        ("positions = 2", "positions = ['opem']", &["e.toml:2:", "`open`"]),
        ("suite.epd", "gone.epd", &["e.toml:1:", "gone.epd"]),
        ("repeats = 1", "repeats = 50000", &["limit of 100000 tasks"]),
        ("depth = 3", "depth = '1..100'\nnodes = '1..100'", &["limit of 1000 series"]),
        ("[[series]]", "[[series]", &["e.toml:8:"]),
    ] {
        bench.write("e.toml", STUDY.replacen(old, new, 1));
        assert_mentions(&stderr_of_failing(&mut bench.run("e.toml"), 2), expected);
        assert!(!bench.path("out").exists());
    }
    assert_mentions(
        &stderr_of_failing(&mut bench.run("--depth 3 --workers two"), 2),
        &["--workers", "two"],
    );
}

#[test]
fn mangled_experiments_are_planned_or_refused() {
    let (bench, mut random) = (Bench::new(), fastrand::Rng::with_seed(1));
    for _ in 0..60 {
        let mut bytes = STUDY.as_bytes().to_vec();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..bytes.len());
            bytes[at] = random.choice(*b"09.-[]{}\"=, \n\xff").unwrap();
        }
        bench.write("e.toml", &bytes);
        let status = bench.run("e.toml --dry-run").output().unwrap().status;
        assert!(matches!(status.code(), Some(0 | 2)), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn every_shipped_experiment_can_be_planned() {
    let (bench, listing) = (Bench::new(), stdout_of(plyscale().arg("experiments")));
    assert_mentions(&listing, &["builtin:quick"]);
    for name in listing.lines().filter_map(|line| line.split_whitespace().next()) {
        assert_mentions(&bench.finish(&format!("{name} --dry-run")), &["of them to run"]);
        assert_mentions(&bench.finish(&format!("{name} --dry-run --full")), &["of them to run"]);
    }
    bench.write("mine.toml", stdout_of(plyscale().args(["experiments", "quick"])));
    assert_eq!(bench.finish("mine.toml --dry-run"), bench.finish("builtin:quick --dry-run"));
    assert_mentions(&stderr_of_failing(&mut bench.run("builtin:quik"), 2), &["`quick`"]);
}

use crate::support::stdout_of;
use crate::{assert_refused, command};

#[test]
fn it_says_what_passed() {
    let text =
        stdout_of(&mut command("check --variant loop --schedules 12 --soak 3 --first-seed 40"));
    assert!(text.contains("12 simulated schedules passed (seeds 40 to 51"), "{text}");
    assert!(text.contains("3 searches on real workers passed"), "{text}");
}

#[test]
fn it_says_what_it_left_out() {
    let output = command("check --variant fork-join --soak 2").output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("simulated schedules are left out"));
    assert!(!String::from_utf8_lossy(&output.stdout).contains("simulated"));
}

#[test]
fn a_seed_names_one_schedule() {
    let replay =
        |seed| stdout_of(&mut command(&format!("check --variant mpi-split --seed {seed}")));
    assert!(replay(7).ends_with("seed 7 passed\n"));
    assert_eq!(replay(7), replay(7));
    assert_ne!(replay(7).lines().next(), replay(8).lines().next());
}

#[test]
fn it_never_passes_what_it_did_not_check() {
    assert_refused("check --variant lop", "`loop`");
    assert_refused("check --variant uci", "no serial score");
    assert_refused("check --variant loop --schedules 0 --soak 0", "nothing was checked");
    assert_refused("check --variant fork-join --seed 1", "not simulated");
}

#[test]
#[cfg(feature = "mpi")]
fn a_failure_gives_its_seed_and_how_to_replay_it() {
    let mut check = command("check --variant mpi-split --schedules 0 --first-seed 9");
    let stderr = crate::support::stderr_of_failing(check.env("PLYSCALE_LAUNCHER", "false"), 1);
    assert!(stderr.starts_with("error: seed 9 failed: the MPI job ended early"), "{stderr}");
    assert!(stderr.contains("`check --variant mpi-split --seed 9 --real`"), "{stderr}");
}

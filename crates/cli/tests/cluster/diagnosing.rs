//! `doctor`.

use crate::desk::{Desk, assert_has};
use crate::slurm::Slurm;

fn doctor(desk: &Desk, flags: &str) -> (String, bool) {
    let output = desk.plyscale(&format!("doctor {flags}")).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let faults =
        text.lines().filter(|line| line.starts_with("note") || line.starts_with("PROBLEM"));
    assert_eq!(faults.count(), text.matches("-> ").count(), "each needs its remedy:\n{text}");
    (text, output.status.success())
}

#[test]
fn a_working_login_node_passes_and_a_wrong_profile_does_not() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    let (text, passed) = doctor(&desk, "--site generic");
    assert!(passed, "{text}");
    assert_has(&text, "RM (128 cores a node)");
    assert_has(&text, if cfg!(feature = "mpi") { "started two ranks" } else { "--features mpi" });

    desk.write("site.toml", "[[partitions]]\nname = 'RM'\ncores_per_node = 64\nmax_time = '96h'\n[[partitions]]\nname = 'GPU'");
    let (text, passed) = doctor(&desk, "--site site.toml");
    assert!(!passed);
    for fault in ["128 cores a node, not 64", "up to 72:00:00, not 96:00:00", "lacks partition GPU"]
    {
        assert_has(&text, fault);
    }
}

#[test]
fn absent_slurm_is_a_note_and_an_absent_launcher_a_problem() {
    let (text, passed) = doctor(&Desk::without_slurm(), "");
    assert_has(&text, "note     SLURM      sinfo is not installed");
    assert_eq!(
        (passed, text.contains("cannot start the launcher")),
        (!cfg!(feature = "mpi"), cfg!(feature = "mpi")),
        "{text}"
    );
}

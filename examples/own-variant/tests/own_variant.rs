//! The variant gets the checks, the curves and the pictures that the standard ones do.

use std::fs;
use std::process::Command;

fn run(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_own-variant")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn it_passes_the_check() {
    let said = run(&["check", "--variant", "eldest-first", "--schedules", "100", "--soak", "10"]);
    assert_eq!(said.matches("passed").count(), 2, "{said}");
}

#[test]
fn it_gets_its_curves_beside_ybwc() {
    let out = concat!(env!("CARGO_TARGET_TMPDIR"), "/beside-ybwc");
    fs::remove_dir_all(out).ok();
    run(&[
        "run",
        "beside-ybwc.toml",
        "--positions",
        "2",
        "--repeats",
        "1",
        "--depth",
        "5",
        "--out",
        out,
    ]);

    let summary = fs::read_to_string(format!("{out}/summary.csv")).unwrap();
    let page = fs::read_to_string(format!("{out}/report.html")).unwrap();
    for variant in ["eldest-first", "ybwc"] {
        assert!(summary.contains(&format!(",{variant},measured,1,")), "{summary}");
        assert!(summary.contains(&format!(",{variant},simulated,128,")), "{summary}");
        assert!(page.contains(variant));
    }
}

//! How the commands behave in pipes, terminals and shells.

use std::io;
use std::process::{Command, Stdio};

use crate::bench::{Bench, SMALL, SUITE};
use crate::support::{plyscale, program, stdout_of};

const ESCAPE: char = '\x1b';

#[test]
fn closed_pipes_change_no_exit_status_and_lose_no_work() {
    let bench = Bench::new();
    bench.write("bad.epd", format!("8/8/8/8 w - -\n{SUITE}"));
    let run =
        format!("run {SMALL} --skip-bad --repeats 1 --out out").replace("suite.epd", "bad.epd");
    for (line, status) in [
        (run.as_str(), 0),
        ("run builtin:quick --dry-run", 0),
        ("report out", 0),
        ("compare out out", 0),
        ("submit builtin:quick --site bridges2 --dry-run --out planned", 0),
        ("status planned", 0),
        ("search --depth 2 --variant loop --workers 99", 0),
        ("search --fen nonsense", 2),
        ("check --variant loop --schedules 1 --soak 1", 0),
        ("tree --depth 1 --out tree.svg", 0),
        ("perft --depth 2 --divide", 0),
        ("suite bad.epd --skip-bad", 0),
        ("match pvs alphabeta --depth 1 --games 2", 0),
        ("train --out nets --generations 2 --games 8 --nodes 100 --epochs 1", 0),
        ("bench", 0),
        ("variants", 0),
        ("experiments", 0),
        ("sites", 0),
        ("play", 0),
        ("completions bash", 0),
        ("--help", 0),
        ("no-such-command", 2),
    ] {
        let closed = || io::pipe().unwrap().1;
        let mut command = plyscale();
        command.current_dir(bench.path("")).args(line.split_whitespace()).env("PATH", "");
        let ended = command.stdin(Stdio::null()).stdout(closed()).stderr(closed()).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{line}");
    }
    bench.assert_complete(2 * 3);
    assert!(
        bench.path("out/report.html").exists() && bench.path("nets/generation-02.nnue").exists()
    );
}

#[test]
fn a_pipe_gets_no_progress_bar() {
    let bench = Bench::new();
    let output = bench.run(&format!("{SMALL} --repeats 1")).env("TERM", "xterm").output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && !text.contains([ESCAPE, '\r']), "{text:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let Some(script) = program("script") else { return };
    for arguments in ["--help", "play </dev/null"] {
        let has_colour = |no_color: &str| {
            let mut terminal = Command::new(&script);
            terminal.args(["-qc", &format!("\"$BINARY\" {arguments}"), "/dev/null"]).env_clear();
            terminal.env("BINARY", env!("CARGO_BIN_EXE_plyscale"));
            stdout_of(terminal.env("TERM", "xterm").env("NO_COLOR", no_color)).contains(ESCAPE)
        };
        assert!(has_colour("") && !has_colour("1"), "{arguments}");
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let Some(bash) = program("bash") else { return };
    let script = stdout_of(plyscale().args(["completions", "bash"]));
    let bench = Bench::new();
    bench.write("plyscale.bash", script);
    let offers = |words: &str| {
        let ask = "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _plyscale plyscale \"${COMP_WORDS[COMP_CWORD]}\"";
        let line = format!(
            ". ./plyscale.bash; COMP_WORDS=(plyscale {words}); {ask}; echo \"${{COMPREPLY[@]}}\""
        );
        stdout_of(Command::new(&bash).current_dir(bench.path("")).args(["-c", &line]))
    };
    assert_eq!(offers("ru"), "run\n");
    assert_eq!(offers("search --algo"), "--algorithm\n");
}

use plyscale_results::Status;

use crate::bench::{Bench, SMALL, assert_mentions};
use crate::support::stderr_of_failing;

#[test]
fn a_score_unlike_the_serial_one_fails_the_run_until_the_series_is_redone() {
    let (bench, arguments) = (Bench::new(), format!("{SMALL} --repeats 1"));
    bench.finish(&arguments);
    bench.edit_rows(|row| {
        row.score =
            row.score.map(|score| score + i32::from(row.workers == 2 && row.position == "open"))
    });
    for _ in 0..2 {
        let stderr = stderr_of_failing(&mut bench.run(&arguments), 1);
        assert_mentions(
            &stderr,
            &["alphabeta-loop-d3 at 2 workers, repeat 1, position open", "1 row failed"],
        );
        assert_eq!(bench.rows().iter().filter(|row| row.status == Status::Mismatch).count(), 1);
    }
    bench.finish(&format!("{arguments} --redo loop"));
    bench.assert_complete(6);
}

#[test]
fn searches_that_end_at_different_depths_are_compared_where_both_finished() {
    let (bench, arguments) = (Bench::new(), format!("{SMALL} --repeats 1 --positions 1"));
    bench.finish(&arguments);
    let deepen = |shift: i32| {
        bench.edit_rows(|row| {
            if row.workers == 2 {
                (row.depth, row.score) = (Some(4), Some(12_345));
                row.iteration_scores[2] += shift;
            }
        });
    };
    deepen(0);
    bench.finish(&arguments);
    deepen(1);
    assert_mentions(&stderr_of_failing(&mut bench.run(&arguments), 1), &["at depth 3"]);
}

//! What can go wrong with someone else's engine.

use std::io;
use std::time::Duration;

/// How an outside engine failed. Each message continues "the engine X ...".
#[derive(Debug, thiserror::Error)]
pub enum UciError {
    #[error("could not be started: {0}")]
    Start(io::Error),
    #[error("{how} before it answered `{command}`{}", quote_last_words(.last_words))]
    Ended { command: String, how: String, last_words: String },
    #[error("did not answer `{command}` within {:.1} s (if it is merely slow, raise the option `{option}`)", .waited.as_secs_f64())]
    Hung { command: String, waited: Duration, option: &'static str },
    #[error("flooded its output after `{command}`")]
    Flooded { command: String },
    #[error("answered with the move {answer:?}, which is not legal in {fen}")]
    IllegalMove { answer: String, fen: String },
    #[error("has no option {name:?}; {advice}")]
    NoSuchOption { name: String, advice: String },
    #[error("does not take {value:?} for {name}, which must be {expected}")]
    BadValue { name: String, value: String, expected: String },
    #[error(
        "ignores node limits: it reported {reported} nodes when given {limit}; limit depth or time instead"
    )]
    IgnoresNodeLimit { limit: u64, reported: u64 },
    #[error("reported no {0}, so there is nothing to measure (is it playing from its own book?)")]
    Unreported(&'static str),
}

fn quote_last_words(words: &str) -> String {
    if words.is_empty() { String::new() } else { format!("; its last words were {words:?}") }
}

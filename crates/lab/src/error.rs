use std::fmt::Display;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request is at fault, and nothing has run.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Storage(#[from] plyscale_results::Error),
    #[error("interrupted")]
    Interrupted,
    /// The work could not go on.
    #[error("{0}")]
    Failed(String),
}

impl Error {
    pub fn refused(cause: impl Display) -> Self {
        Self::Refused(cause.to_string())
    }
}

/// Ends a message about an unknown `word`: the nearest valid name, or else the first few.
pub(crate) fn suggest(word: &str, valid: &[&str]) -> String {
    const MOST_LISTED: usize = 20;
    match plyscale_engine::nearest(word, valid.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if valid.len() > MOST_LISTED => {
            format!("choose from {}, ...", valid[..MOST_LISTED].join(", "))
        }
        None => format!("choose from {}", valid.join(", ")),
    }
}

/// A configuration that can't run.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ConfigError {
    /// The field of [`Config`](crate::Config), or the option, that is at fault.
    pub key: String,
    pub message: String,
}

impl ConfigError {
    pub(crate) fn new(key: &str, message: impl Into<String>) -> ConfigError {
        ConfigError { key: key.to_owned(), message: message.into() }
    }

    /// `word` is not among the `known` names of `what`.
    pub(crate) fn unknown(key: &str, what: &str, word: &str, known: &[&str]) -> ConfigError {
        let advice = match nearest(word, known.iter().copied()) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("choose from {}", known.join(", ")),
        };
        Self::new(key, format!("unknown {what} `{}`; {advice}", word.escape_debug()))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input is at fault.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The run went wrong.
    #[error("{0}")]
    Failed(String),
}

impl Error {
    pub(crate) fn failed(cause: impl ToString) -> Error {
        Error::Failed(cause.to_string())
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let likeness = |candidate: &'a str| {
        (strsim::normalized_damerau_levenshtein(&word, &candidate.to_lowercase()), candidate)
    };
    let best = candidates.into_iter().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|&(likeness, _)| likeness >= 0.5).map(|(_, candidate)| candidate)
}

//! Opening books and endgame tables, which a search uses only when asked to.

use std::sync::Arc;

use plyscale_runtime::Setting;
use plyscale_search::Tablebase;

use crate::session::Backend;
use crate::{Checked, ConfigError, Error};

pub(crate) const SETTINGS: [Setting; 0] = [];

pub(crate) fn check(_checked: &Checked) -> Result<(), ConfigError> {
    Ok(())
}

/// The tables for `selective` to probe inside its tree.
pub(crate) fn tablebase(_checked: &Checked) -> Result<Option<Arc<dyn Tablebase>>, Error> {
    Ok(None)
}

/// Puts the book and the tables in front of a backend.
pub(crate) fn wrap(
    _checked: &Checked,
    backend: Box<dyn Backend>,
) -> Result<Box<dyn Backend>, Error> {
    Ok(backend)
}

//! The `uci` variant: another program, driven over UCI.

use plyscale_runtime::{Family, Kind, SERIAL, Setting, Variant};

use crate::session::Backend;
use crate::{Checked, ConfigError, Error};

pub(crate) const UCI: Variant = Variant {
    name: "uci",
    about: "any UCI engine, with its Threads option set to the worker count",
    family: Family::Outside,
    simulates: false,
    settings: &[Setting { name: "engine", about: "the engine's program", kind: Kind::Path }],
    search: |_| unreachable!("an outside engine searches for itself"),
    ..SERIAL
};

pub(crate) fn check(_checked: &Checked) -> Result<(), ConfigError> {
    Err(ConfigError::new("variant", "outside engines are not supported yet"))
}

pub(crate) fn open(_checked: &Checked) -> Result<Box<dyn Backend>, Error> {
    Err(Error::failed("outside engines are not supported yet"))
}
